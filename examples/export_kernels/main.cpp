// Writes the kernels as source, with a kernels.json that says how to bind each.
//
//     export_kernels hlsl|metal FOLDER [PACK...]
//
// A kernel depends on how its planner and its view were made, so make planner_desc and view_descs
// say what your back end does.
#include "translate.hpp"

#include <nlohmann/json.hpp>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>
#include <utility>

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

brume_planner_desc planner_desc() {
    static brume_caps caps = brume_default_caps();
    caps.max_shared_bytes = 32 << 10;
    caps.max_storage_buffers = caps.max_sampled_images = 28;
    caps.stores_rg16f = 1;
    brume_planner_desc desc = brume_default_planner_desc();
    desc.features |= BRUME_FEATURE_SELF_SHADOW | BRUME_FEATURE_COOKIES;
    desc.caps = &caps;
    return desc;
}

std::vector<brume_view_desc> view_descs() {
    std::vector<brume_view_desc> descs;
    for (const brume_quality quality :
         {BRUME_QUALITY_LOW, BRUME_QUALITY_MEDIUM, BRUME_QUALITY_HIGH}) {
        for (const std::uint32_t samples : {1U, 4U}) {
            brume_view_desc& desc = descs.emplace_back(brume_default_view_desc());
            desc.max_extent = {1920, 1080};
            desc.quality = quality;
            desc.output = BRUME_OUTPUT_DRAW;
            desc.depth_samples = samples;
            desc.lookup_texture = BRUME_LOOKUP_TEXTURE_OWN;
        }
    }
    return descs;
}

brume_error error;

void must(brume_result result) {
    if (result != BRUME_SUCCESS) {
        throw std::runtime_error(error.message);
    }
}

Json to_json(const Register& place) {
    return {{"table", place.table}, {"index", place.index}};
}

class Exporter {
public:
    Exporter(Language language, fs::path folder) : language_(language), folder_(std::move(folder)) {
        fs::create_directories(folder_);
    }

    // `pack` is empty for the planner's own kernels and its views'.
    void add(brume_kernel_list list, const std::string& pack = {}) {
        for (brume_kernel* kernel : std::span(list.kernels, list.count)) {
            if (std::exchange(kernel->user, this) == nullptr) { // Views share some.
                add(*kernel, pack);
            }
        }
    }

    void finish() const { write("kernels.json", kernels_.dump(1) + '\n'); }

private:
    void add(const brume_kernel& kernel, const std::string& pack) {
        const Translation translation = translate(kernel, language_);
        Json entry{{"pack", pack}, {"name", kernel.name}, {"variant", kernel.variant}};
        const auto add_stage = [&](const std::string& stage, const std::string& source) {
            const std::string file = std::to_string(kernels_.size()) + '_' + kernel.name + '.' +
                                     stage + (language_ == Language::hlsl ? ".hlsl" : ".metal");
            write(file, source);
            entry[stage] = file;
        };
        if (kernel.vertex_spirv != nullptr) {
            add_stage("vertex", translation.vertex_source);
            add_stage("fragment", translation.source);
        } else {
            add_stage("compute", translation.source);
            entry["group_size"] = translation.group_size;
        }
        if (translation.group_counts) {
            entry["group_counts"] = to_json(*translation.group_counts);
        }
        entry["slots"] = Json::array();
        for (std::size_t i = 0; i < kernel.slot_count; ++i) {
            entry["slots"].emplace_back(to_json(translation.registers[i]))["name"] =
                kernel.slots[i].name;
        }
        kernels_.push_back(std::move(entry));
    }

    void write(const std::string& name, const std::string& text) const {
        if (!(std::ofstream(folder_ / name, std::ios::binary) << text << std::flush)) {
            throw std::runtime_error("cannot write " + (folder_ / name).string());
        }
    }

    Language language_;
    fs::path folder_;
    Json kernels_ = Json::array();
};

void export_all(Exporter& exporter, std::span<char*> pack_paths) {
    const brume_planner_desc desc = planner_desc();
    brume_planner* planner = nullptr;
    must(brume_create_planner(&desc, &planner, &error));
    exporter.add(brume_get_planner_kernels(planner));
    for (const brume_view_desc& view_desc : view_descs()) {
        brume_planner_view* view = nullptr;
        must(brume_create_planner_view(planner, &view_desc, &view, &error));
        exporter.add(brume_get_view_kernels(view));
        exporter.add(brume_get_view_draw_kernels(view));
        brume_destroy_planner_view(view);
    }
    for (const char* path : pack_paths) {
        std::string bytes(fs::file_size(path), '\0');
        std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
        brume_pack* pack = nullptr;
        must(brume_load_pack(planner, bytes.data(), bytes.size(), &pack, &error));
        exporter.add(brume_get_pack_kernels(pack), fs::path(path).filename().string());
        brume_unload_pack(pack);
    }
    brume_destroy_planner(planner);
    exporter.finish();
}

} // namespace

int main(int argc, char** argv) {
    const std::string language = argc >= 3 ? argv[1] : "";
    if (language != "hlsl" && language != "metal") {
        std::fputs("usage: export_kernels hlsl|metal FOLDER [PACK...]\n", stderr);
        return 2;
    }
    try {
        Exporter exporter(language == "hlsl" ? Language::hlsl : Language::metal, argv[2]);
        export_all(exporter, {argv + 3, argv + argc});
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "export_kernels: %s\n", failure.what());
        return 1;
    }
}
