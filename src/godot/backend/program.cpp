#include "godot/backend/program.hpp"

#include "godot/backend/spirv.hpp"

#include <atomic>
#include <future>

namespace brume::godot {
namespace {

template <typename Owner, typename Function, typename... Arguments>
Owner create(Function function, Arguments... arguments) {
    typename Owner::pointer made = nullptr;
    ask(function, arguments..., &made);
    return Owner(made);
}

PackOwner load(const PlannerOwner& planner, std::span<const std::byte> bytes) {
    return create<PackOwner>(brume_load_pack, planner.get(), bytes.data(), bytes.size());
}

} // namespace

Pack::Pack(std::span<const std::byte> given_bytes, std::vector<std::string> keys)
    : bytes(given_bytes.begin(), given_bytes.end()), keys_(std::move(keys)) {
    brume_planner_desc desc = brume_default_planner_desc();
    desc.features = BRUME_FEATURE_MARCH; // With no volumes, it prepares none of the pack's kernels.
    describer_ = create<PlannerOwner>(brume_create_planner, &desc);
    described_ = load(describer_, bytes);
    const auto count = static_cast<std::uint32_t>(keys_.size());
    if (count == 0 || shader(count - 1) == nullptr) {
        throw std::runtime_error("the pack lacks some of its shaders");
    }
}

std::uint32_t Pack::index_of(std::string_view key) const {
    const auto found = std::ranges::find(keys_, key);
    return found != keys_.end() ? static_cast<std::uint32_t>(found - keys_.begin())
                                : BRUME_BUILT_IN_MATERIAL;
}

bool Needs::has_textures_of(const Needs& other) const {
    return std::ranges::equal(textures, other.textures, std::greater_equal{});
}

bool Needs::covers(const Needs& other) const {
    return has(other.features) && cookies >= other.cookies && has_textures_of(other) &&
           (other.pack == nullptr || pack == other.pack);
}

void Needs::grow_to(const Needs& other) {
    features |= other.features;
    cookies = std::max(cookies, other.cookies);
    for (std::size_t kind = 0; kind < textures.size(); ++kind) {
        textures[kind] = std::max(textures[kind], other.textures[kind]);
    }
    pack = other.pack != nullptr ? other.pack : pack;
}

Program::Program(Device& device, Needs wanted, std::span<const brume_view_desc> views)
    : needs(std::move(wanted)), device_(device) {
    brume_planner_desc desc = brume_default_planner_desc();
    desc.features = needs.features;
    desc.caps = &device.caps();
    desc.tables = {.depth_2d = 2, // Godot's two atlases.
                   .cookie = needs.cookies,
                   .texture_2d = needs.textures[0],
                   .texture_3d = needs.textures[1],
                   .texture_array = needs.textures[2],
                   .texture_cube = needs.textures[3]};
    planner_ = create<PlannerOwner>(brume_create_planner, &desc);
    std::vector<brume_kernel*> kernels;
    const auto add = [&](brume_kernel_list list) {
        kernels.insert(kernels.end(), list.kernels, list.kernels + list.count);
    };
    add(brume_get_planner_kernels(planner_.get()));
    if (needs.pack != nullptr) {
        pack_ = load(planner_, needs.pack->bytes);
        add(brume_get_pack_kernels(pack_.get()));
    }
    for (const brume_view_desc& view : views) {
        add(brume_get_view_kernels(
            create<ViewOwner>(brume_create_planner_view, planner_.get(), &view).get()));
    }
    build({kernels.data(), static_cast<std::uint32_t>(kernels.size())});
}

void Program::build(brume_kernel_list kernels) {
    std::vector<brume_kernel*> unbuilt;
    for (brume_kernel* kernel : std::span(kernels.kernels, kernels.count)) {
        if (kernel->user == nullptr) {
            kernel->user = &pipelines_.emplace_back();
            unbuilt.push_back(kernel);
        }
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < unbuilt.size(); i = next++) {
            *static_cast<ComputePipeline*>(unbuilt[i]->user) =
                device_.make_pipeline(unbuilt[i]->name, with_writable_images(*unbuilt[i]));
        }
    };
    // The game keeps half of the cores.
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 <
           std::min<std::size_t>(unbuilt.size(), std::thread::hardware_concurrency() / 2)) {
        helpers.push_back(std::async(std::launch::async, work));
    }
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

ViewOwner Program::make_view(const brume_view_desc& desc) {
    auto view = create<ViewOwner>(brume_create_planner_view, planner_.get(), &desc);
    build(brume_get_view_kernels(view.get()));
    const brume_kernel_list draws = brume_get_view_draw_kernels(view.get());
    for (brume_kernel* kernel : std::span(draws.kernels, draws.count)) {
        if (kernel->user == nullptr) {
            kernel->user = &draw_pipelines_.emplace_back(DrawPipelines{device_.make_shader(
                kernel->name, {kernel->vertex_spirv, kernel->vertex_spirv_word_count},
                {kernel->spirv, kernel->spirv_word_count})});
        }
    }
    return view;
}

void Program::set_scene(brume_scene scene) {
    scene.pack = pack_.get();
    ask(brume_set_planner_scene, planner_.get(), &scene);
}

} // namespace brume::godot
