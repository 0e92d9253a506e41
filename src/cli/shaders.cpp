// The commands that need no GPU: check and compile.
#include "cli/command.hpp"
#include "scene/base/error.hpp"
#include "scene/base/files.hpp"

#include <brume/compiler.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>

namespace brume::cli {
namespace {

struct ShaderArguments {
    std::vector<std::string> shaders;
    std::string project_root;
    std::string visibility;
    std::string output;
    bool godot = false;
};

using Compilation = std::shared_ptr<const brume_compilation>;

// Prints the diagnostics. Returns null if one is an error.
Compilation compile(std::span<const std::string> paths, const ShaderArguments& arguments,
                    brume_compile_desc desc) {
    const std::string& project_root = arguments.project_root;
    std::vector<brume_shader_source> sources(paths.size(), brume_default_shader_source());
    for (std::size_t i = 0; i < paths.size(); ++i) {
        sources[i].name = paths[i].c_str();
        sources[i].project_root = project_root.empty() ? nullptr : project_root.c_str();
    }
    desc.godot_rules = arguments.godot ? BRUME_GODOT_RULES_ENFORCE : BRUME_GODOT_RULES_WARN;
    desc.shaders = sources.data();
    desc.shader_count = static_cast<std::uint32_t>(sources.size());
    brume_compilation* made = nullptr;
    brume_error error{};
    const brume_result result = brume_compile(&desc, &made, &error);
    if (made == nullptr) {
        throw std::runtime_error(error.message);
    }
    const Compilation compilation(made, brume_destroy_compilation);
    for (const brume_diagnostic* diagnostic :
         std::span(made->diagnostics, made->diagnostic_count)) {
        std::fputs(diagnostic->text, stderr);
    }
    return result == BRUME_SUCCESS ? compilation : nullptr;
}

// One at a time, since a project may have more shaders than a pack holds.
int check(const ShaderArguments& arguments) {
    brume_compile_desc desc = brume_default_compile_desc();
    desc.check_only = 1;
    int status = 0;
    for (const std::string& path : arguments.shaders) {
        status = compile({&path, 1}, arguments, desc) ? status : 1;
    }
    return status;
}

// `-o *.gdshader`, with the pack's name forgotten, must not cost a shader.
void refuse_source_as_output(const ShaderArguments& arguments) {
    const std::string output = scene::real_path(arguments.output);
    const std::string ending = scene::file_ending(output);
    if (ending.starts_with(".gdshader") || ending.starts_with(".reckfellshader") ||
        (!arguments.visibility.empty() && output == scene::real_path(arguments.visibility))) {
        throw UsageError("-o " + arguments.output + " names a shader's source, not a pack");
    }
}

// A pack's name can have any ending, so a slip could cost any file. All packs begin alike.
void refuse_to_replace_another_kind(const std::string& path, std::string_view pack) {
    constexpr std::size_t magic_bytes = 8;
    if (scene::name_is_taken(scene::real_path(path)) &&
        !pack.starts_with(scene::read_file_start(path, magic_bytes))) {
        throw scene::Error({path}, "this file exists and is no pack, so it will not be replaced");
    }
}

int write_pack(const ShaderArguments& arguments) {
    if (arguments.shaders.empty() && arguments.visibility.empty()) {
        throw UsageError("give a SHADER, or --visibility");
    }
    refuse_source_as_output(arguments);
    brume_compile_desc desc = brume_default_compile_desc();
    std::string visibility;
    if (!arguments.visibility.empty()) {
        visibility = scene::read_text_file(arguments.visibility);
        desc.visibility_glsl = visibility.c_str();
        desc.visibility_name = arguments.visibility.c_str();
    }
    const Compilation compilation = compile(arguments.shaders, arguments, desc);
    if (!compilation) {
        return 1;
    }
    const std::string_view pack(static_cast<const char*>(compilation->pack_bytes),
                                compilation->pack_byte_count);
    refuse_to_replace_another_kind(arguments.output, pack);
    scene::write_file(arguments.output, pack);
    return 0;
}

Option project_root_option(ShaderArguments& arguments) {
    return {"--project-root", &arguments.project_root, "FOLDER",
            "Where res:// starts (default: the nearest folder with a project.godot)"};
}

Option godot_option(ShaderArguments& arguments) {
    return {"--godot", &arguments.godot, "", "Make what Godot refuses an error, not a warning"};
}

} // namespace

Command check_command() {
    const auto arguments = std::make_shared<ShaderArguments>();
    return {"check",
            "Report the mistakes in fog shaders",
            {{"SHADER", &arguments->shaders, "FILE", ".gdshader files", true},
             project_root_option(*arguments),
             godot_option(*arguments)},
            [arguments] { return check(*arguments); }};
}

Command compile_command() {
    const auto arguments = std::make_shared<ShaderArguments>();
    return {"compile",
            "Compile fog shaders into a pack for libbrume",
            {{"SHADER", &arguments->shaders, "FILE", ".gdshader files, in the pack's order"},
             {"-o,--output", &arguments->output, "FILE", "The pack to write", true},
             {"--visibility", &arguments->visibility, "FILE",
              "GLSL that defines the host's visibility(light, position)"},
             project_root_option(*arguments),
             godot_option(*arguments)},
            [arguments] { return write_pack(*arguments); }};
}

} // namespace brume::cli
