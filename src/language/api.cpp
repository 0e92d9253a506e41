// The C interface of libbrume-compiler.
#include <brume/compiler.h>

#include "language/compile.hpp"
#include "pack/shader_infos.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

namespace brume::language {
namespace {

static_assert(BRUME_MAX_SHADERS == pack::max_shaders);

struct Refusal {
    brume_result result;
    const char* field;
    std::int32_t index;
    std::string reason;
};

void require(bool holds, const char* field, const char* reason, std::int32_t index = -1) {
    if (!holds) {
        throw Refusal{BRUME_ERROR_INVALID_ARGUMENT, field, index, reason};
    }
}

brume_result report(const Refusal& refusal, brume_error* error) {
    if (error == nullptr) {
        return refusal.result;
    }
    *error = {.result = refusal.result, .index = refusal.index};
    std::snprintf(error->field, sizeof error->field, "%s", refusal.field);
    std::snprintf(error->reason, sizeof error->reason, "%s", refusal.reason.c_str());
    if (refusal.index >= 0) {
        std::snprintf(error->message, sizeof error->message, "shaders[%d]%s %s", refusal.index,
                      refusal.field + std::strlen("shaders"), refusal.reason.c_str());
    } else {
        std::snprintf(error->message, sizeof error->message, "%s%s%s", refusal.field,
                      *refusal.field == '\0' ? "" : " ", refusal.reason.c_str());
    }
    return refusal.result;
}

template <typename Call>
brume_result guarded(brume_error* error, Call call) {
    try {
        return call();
    } catch (const Refusal& refusal) {
        return report(refusal, error);
    } catch (const std::bad_alloc&) {
        return report({BRUME_ERROR_OUT_OF_MEMORY, "", -1, "the host is out of memory"}, error);
    } catch (const std::exception& failure) { // The system's, such as a path that it cannot spell.
        return report({BRUME_ERROR_INVALID_ARGUMENT, "", -1, failure.what()}, error);
    }
}

// Every default but the size is zero.
template <typename Struct>
void initialise(Struct* value, std::size_t size) {
    std::memset(value, 0, size);
    value->struct_size = static_cast<std::uint32_t>(size);
}

constexpr const char* size_rule = "is too small: start from the struct's brume_default_* function";

Request read_request(const brume_compile_desc& desc) {
    require(desc.struct_size >= offsetof(brume_compile_desc, godot_rules), "struct_size",
            size_rule);
    require(desc.shaders != nullptr || desc.shader_count == 0, "shaders", "must not be null");
    if (desc.shader_count > BRUME_MAX_SHADERS) {
        throw Refusal{BRUME_ERROR_LIMIT, "shader_count", -1,
                      "is " + std::to_string(desc.shader_count) + ", past the limit of " +
                          std::to_string(BRUME_MAX_SHADERS)};
    }
    Request request{.check_only = desc.check_only != 0};
    if (desc.struct_size >= sizeof desc) {
        require(static_cast<std::uint32_t>(desc.godot_rules) <= BRUME_GODOT_RULES_IGNORE,
                "godot_rules", "is not a brume_godot_rules");
        request.godot_rules = desc.godot_rules;
    }
    const auto* bytes = reinterpret_cast<const std::byte*>(desc.shaders);
    for (std::int32_t index = 0; index < static_cast<std::int32_t>(desc.shader_count); ++index) {
        const auto& source = *reinterpret_cast<const brume_shader_source*>(bytes);
        require(source.struct_size >= sizeof source, "shaders.struct_size", size_rule, index);
        require(source.name != nullptr, "shaders.name", "must not be null", index);
        ShaderSource& shader = request.shaders.emplace_back(ShaderSource{source.name});
        if (source.text != nullptr) {
            shader.text.emplace(source.text, source.text_size);
        }
        if (source.project_root != nullptr) {
            shader.project_root = source.project_root;
        }
        bytes += source.struct_size; // A host built against a later header has larger structs.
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

using namespace brume::language;

brume_result brume_compile(const brume_compile_desc* desc, brume_compilation** compilation,
                           brume_error* error) {
    return guarded(error, [&] {
        require(compilation != nullptr, "compilation", "must not be null");
        *compilation = nullptr;
        require(desc != nullptr, "desc", "must not be null");
        const Request request = read_request(*desc);
        auto made =
            std::make_unique<Compilation>(request, Files(desc->read_file, desc->read_file_user));
        brume_result result = BRUME_SUCCESS;
        if (const Diagnostic* first = made->first_error()) {
            result = report({BRUME_ERROR_SHADER, "", -1, first->headline().c_str()}, error);
        }
        *compilation = made.release();
        return result;
    });
}

brume_result brume_check_loops(const brume_compilation* compilation, uint32_t shader,
                               const brume_uniform_numbers* uniforms, uint32_t uniform_count,
                               uint32_t* iterations, brume_error* error) {
    return guarded(error, [&] {
        require(compilation != nullptr, "compilation", "must not be null");
        require(shader < compilation->shader_count, "shader", "must be below shader_count");
        require(uniforms != nullptr || uniform_count == 0, "uniforms", "must not be null");
        std::map<std::string, Range> ranges;
        for (const brume_uniform_numbers& given : std::span(uniforms, uniform_count)) {
            require(given.name != nullptr && (given.numbers != nullptr || given.number_count == 0),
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
        return check.cut ? report({BRUME_ERROR_LIMIT, "", -1, check.cut->headline()}, error)
                         : BRUME_SUCCESS;
    });
}

void brume_destroy_compilation(brume_compilation* compilation) {
    delete static_cast<Compilation*>(compilation);
}

void brume_init_shader_source(brume_shader_source* source, size_t size) {
    initialise(source, size);
}

void brume_init_compile_desc(brume_compile_desc* desc, size_t size) {
    initialise(desc, size);
}
