#include "cli/common.hpp"
#include "scene/base/files.hpp"
#include "scene/toml/writer.hpp"
#include "stage/check.hpp"
#include "stage/fog_scene.hpp"

#include <cstdio>

namespace brume::cli {
namespace {

struct ConvertArguments {
    SceneArguments scene;
    std::string output;
    bool force = false;
};

// A scene with more items than fog takes is converted all the same, so that some can be taken out.
stage::ShaderPack prepare_to_convert(scene::Scene& scene) {
    stage::ShaderPack pack = stage::check_shaders(scene);
    try {
        stage::check_counts(scene, pack);
    } catch (const scene::Error& error) {
        pack.warnings +=
            error.what() + std::string("; the scene will not draw until it has fewer\n");
        return pack;
    }
    pack = stage::compile_shaders(scene);
    stage::check_scene(scene, pack);
    return pack;
}

int convert(const ConvertArguments& arguments) {
    if (scene::file_ending(arguments.output) != ".toml") {
        throw UsageError(arguments.output + ": a scene file's name must end in .toml");
    }
    // Only the compiled shaders can tell which of Godot's uniform values still apply.
    const OpenScene open(arguments.scene.path, arguments.scene.all_overrides(), prepare_to_convert);
    const auto existing = arguments.force ? scene::Existing::replace : scene::Existing::refuse;
    for (const std::string& file : scene::write_scene(open.scene, arguments.output, existing)) {
        std::puts(file.c_str());
    }
    return 0;
}

} // namespace

Command convert_command() {
    const auto arguments = std::make_shared<ConvertArguments>();
    std::vector<Option> options = arguments->scene.options(
        {{"-o,--output", &arguments->output, "FILE", "The .toml file to write", true},
         {"--force", &arguments->force, "",
          "Replace it, and its meshes and textures, if they exist"}});
    std::erase_if(options, [](const Option& option) {
        return option.names == "--size" || option.names == "--device";
    });
    return {"convert", "Write a Godot scene, a glTF model or a shader as a scene file",
            std::move(options), [arguments] { return convert(*arguments); }};
}

} // namespace brume::cli
