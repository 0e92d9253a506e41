// The C interface of libbrume-compiler.
#include <brume/compiler.h>

#include "common/refusal.hpp"
#include "language/compile.hpp"
#include "pack/shader_infos.hpp"

#include <algorithm>
#include <memory>

namespace brume::language {
namespace {

static_assert(BRUME_MAX_SHADERS == pack::max_shaders);

Request read_request(const brume_compile_desc& desc) {
    ArgumentChecker("").require(desc.shaders != nullptr || desc.shader_count == 0, "shaders",
                                "must not be null");
    ArgumentChecker("").limit("shader_count", desc.shader_count, BRUME_MAX_SHADERS);
    ArgumentChecker("").require(static_cast<std::uint32_t>(desc.godot_rules) <=
                                    BRUME_GODOT_RULES_IGNORE,
                                "godot_rules", "is not a brume_godot_rules");
    Request request{.check_only = desc.check_only != 0};
    request.godot_rules = desc.godot_rules;
    for (std::uint32_t index = 0; index < desc.shader_count; ++index) {
        const ArgumentChecker check("shaders", static_cast<std::int32_t>(index));
        const brume_shader_source source =
            check.sized(desc.shaders, brume_init_shader_source, index);
        check.require(source.name != nullptr, "name", "must not be null");
        ShaderSource& shader = request.shaders.emplace_back(ShaderSource{source.name});
        if (source.text != nullptr) {
            shader.text.emplace(source.text, source.text_size);
        }
        if (source.project_root != nullptr) {
            shader.project_root = source.project_root;
        }
    }
    if (desc.visibility_glsl != nullptr) {
        request.visibility = {desc.visibility_name != nullptr ? desc.visibility_name
                                                              : "visibility.glsl",
                              desc.visibility_glsl};
    }
    return request;
}

// Owns all that a brume_compilation points to.
class Compilation : public brume_compilation {
public:
    Compilation(const Request& request, Files reader)
        : brume_compilation{}, files_(std::move(reader)), outcome_(compile(request, files_)) {
        expose_diagnostics();
        if (outcome_.pack) {
            expose_pack(*outcome_.pack, !request.check_only);
        }
        std::ranges::transform(files_.paths_read(), std::back_inserter(file_pointers_),
                               [](const std::string& path) { return path.c_str(); });
        files = file_pointers_.data();
        file_count = static_cast<std::uint32_t>(file_pointers_.size());
    }

    [[nodiscard]] const Diagnostic* first_error() const {
        const auto found = std::ranges::find(outcome_.diagnostics, true, &Diagnostic::is_error);
        return found == outcome_.diagnostics.end() ? nullptr : &*found;
    }

    [[nodiscard]] const Outcome& outcome() const { return outcome_; }

private:
    struct DiagnosticView {
        std::string text;
        brume_diagnostic info{};
    };

    void expose_diagnostics() {
        views_.reserve(outcome_.diagnostics.size());
        for (const Diagnostic& diagnostic : outcome_.diagnostics) {
            DiagnosticView& view =
                views_.emplace_back(DiagnosticView{diagnostic.headline() + "\n"});
            view.text += diagnostic.source_line.empty() ? "" : diagnostic.source_line + "\n";
            view.info = {.severity =
                             diagnostic.is_error ? BRUME_SEVERITY_ERROR : BRUME_SEVERITY_WARNING,
                         .shader = diagnostic.shader,
                         .file = diagnostic.file.c_str(),
                         .line = diagnostic.line,
                         .message = diagnostic.message.c_str(),
                         .source_line = diagnostic.source_line.c_str(),
                         .text = view.text.c_str()};
            diagnostic_pointers_.push_back(&view.info);
        }
        diagnostics = diagnostic_pointers_.data();
        diagnostic_count = static_cast<std::uint32_t>(diagnostic_pointers_.size());
    }

    void expose_pack(const pack::Pack& pack, bool has_kernels) {
        if (has_kernels) {
            bytes_ = pack::serialise(pack);
            pack_bytes = bytes_.data();
            pack_byte_count = bytes_.size();
        }
        infos_ = pack::ShaderInfos(pack.shaders);
        while (const brume_shader_info* info = infos_.find(shader_pointers_.size())) {
            shader_pointers_.push_back(info);
        }
        shaders = shader_pointers_.data();
        shader_count = static_cast<std::uint32_t>(shader_pointers_.size());
    }

    Files files_;
    Outcome outcome_;
    std::vector<std::byte> bytes_;
    pack::ShaderInfos infos_;
    std::vector<DiagnosticView> views_;
    std::vector<const brume_diagnostic*> diagnostic_pointers_;
    std::vector<const brume_shader_info*> shader_pointers_;
    std::vector<const char*> file_pointers_;
};

} // namespace
} // namespace brume::language

using namespace brume;
using namespace brume::language;

brume_result brume_compile(const brume_compile_desc* desc, brume_compilation** compilation,
                           brume_error* error) {
    return guarded(error, [&] {
        required(compilation, "compilation") = nullptr;
        const brume_compile_desc copy =
            ArgumentChecker("").sized(&required(desc, "desc"), brume_init_compile_desc);
        auto* made =
            new Compilation(read_request(copy), Files(copy.read_file, copy.read_file_user));
        *compilation = made;
        if (const Diagnostic* first = made->first_error()) {
            refuse(BRUME_ERROR_SHADER, first->headline());
        }
    });
}

brume_result brume_check_loops(const brume_compilation* compilation, uint32_t shader,
                               const brume_uniform_numbers* uniforms, uint32_t uniform_count,
                               uint32_t* iterations, brume_error* error) {
    return guarded(error, [&] {
        const ArgumentChecker given_to("");
        given_to.require(compilation != nullptr, "compilation", "must not be null");
        given_to.require(shader < compilation->shader_count, "shader",
                         "must be below shader_count");
        given_to.require(uniforms != nullptr || uniform_count == 0, "uniforms", "must not be null");
        std::map<std::string, Range> ranges;
        for (const brume_uniform_numbers& given : std::span(uniforms, uniform_count)) {
            given_to.require(given.name != nullptr &&
                                 (given.numbers != nullptr || given.number_count == 0),
                             "uniforms", "must hold no null pointer");
            const Range range = Range::of({given.numbers, given.number_count});
            Range& all = ranges.try_emplace(given.name, range).first->second;
            all = either(all, range);
        }
        const LoopCheck check =
            static_cast<const Compilation*>(compilation)->outcome().check_loops(shader, ranges);
        if (iterations != nullptr) {
            *iterations =
                static_cast<uint32_t>(std::min<std::int64_t>(check.iterations, UINT32_MAX));
        }
        if (check.cut) {
            refuse(BRUME_ERROR_LIMIT, check.cut->headline());
        }
    });
}

void brume_destroy_compilation(brume_compilation* compilation) {
    delete static_cast<Compilation*>(compilation);
}

void brume_init_shader_source(brume_shader_source* source, size_t size) {
    fill_sized(source, size, {});
}

void brume_init_compile_desc(brume_compile_desc* desc, size_t size) {
    fill_sized(desc, size, {});
}
