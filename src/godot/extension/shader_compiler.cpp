#include "godot/extension/shader_compiler.hpp"

#include <brume/compiler.h>

#include <memory>
#include <vector>

namespace brume::godot {
namespace {

// The compiler takes the folder that res:// stands for, and gives paths that start with it.
constexpr std::string_view scheme = "res://";
constexpr std::string_view project_folder = "res:/";

std::string without_scheme(std::string_view path) {
    return std::string(project_folder)
        .append(path.substr(path.starts_with(scheme) ? scheme.size() : 0));
}

std::string with_scheme(std::string_view path) {
    return std::string(scheme).append(path.substr(std::min(project_folder.size(), path.size())));
}

struct Includes {
    const Variant& by_path;
    std::string last;
};

int read_include(void* user, const char* path, const char** text, std::size_t* size) {
    auto& includes = *static_cast<Includes*>(user);
    const Variant code = includes.by_path.call("get"_name, with_scheme(path));
    includes.last = code.text();
    *text = includes.last.data();
    *size = includes.last.size();
    return code.type() == Type::string ? 1 : 0;
}

} // namespace

std::string compiler_id() {
    return brume_compiler_build_id();
}

Variant compile_shaders(const Variant& paths, const Variant& codes, const Variant& includes) {
    const std::size_t count = paths.size();
    std::vector<std::string> names(count);
    std::vector<std::string> texts(count);
    std::vector sources(count, brume_default_shader_source());
    for (std::size_t i = 0; i < count; ++i) {
        names[i] = without_scheme(paths[i].text());
        texts[i] = codes[i].text();
        sources[i].name = names[i].c_str();
        sources[i].text = texts[i].c_str();
        sources[i].text_size = texts[i].size();
        sources[i].project_root = project_folder.data();
    }
    Includes reader{includes};
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = sources.data();
    desc.shader_count = static_cast<std::uint32_t>(count);
    desc.read_file = read_include;
    desc.read_file_user = &reader;
    desc.godot_rules = BRUME_GODOT_RULES_IGNORE;
    brume_compilation* made = nullptr;
    brume_error error;
    const bool is_compiled = brume_compile(&desc, &made, &error) == BRUME_SUCCESS;
    const std::unique_ptr<brume_compilation, void (*)(brume_compilation*)> owner(
        made, brume_destroy_compilation);

    std::vector<std::string> errors(count);
    bool is_blamed = false;
    for (std::uint32_t i = 0; made != nullptr && i < made->diagnostic_count; ++i) {
        const brume_diagnostic& said = *made->diagnostics[i];
        if (said.severity == BRUME_SEVERITY_ERROR && said.shader < count &&
            errors[said.shader].empty()) {
            errors[said.shader] =
                with_scheme(said.file) + ':' + std::to_string(said.line) + ": " + said.message;
            is_blamed = true;
        }
    }
    const Variant result =
        Variant::array_of(is_compiled ? std::span(static_cast<const std::byte*>(made->pack_bytes),
                                                  made->pack_byte_count)
                                      : std::span<const std::byte>());
    for (const std::string& own : errors) {
        result.append(is_compiled || is_blamed ? own : error.message);
    }
    return result;
}

} // namespace brume::godot
