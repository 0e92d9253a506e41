#include "cli/common.hpp"
#include "scene/base/files.hpp"
#include "scene/toml/writer.hpp"

#include <cstdio>

namespace brume::cli {
namespace {

struct ConvertArguments {
    SceneArguments scene;
    std::string output;
};

int convert(const ConvertArguments& arguments) {
    if (scene::file_ending(arguments.output) != ".toml") {
        throw UsageError(arguments.output + ": a scene file's name must end in .toml");
    }
    // Only the compiled shaders can tell which of Godot's uniform values still apply.
    const OpenScene open(arguments.scene.path, arguments.scene.all_overrides(),
                         stage::check_shaders);
    for (const std::string& file : scene::write_scene(open.scene, arguments.output)) {
        std::puts(file.c_str());
    }
    return 0;
}

} // namespace

Command convert_command() {
    const auto arguments = std::make_shared<ConvertArguments>();
    std::vector<Option> options = arguments->scene.options(
        {{"-o,--output", &arguments->output, "FILE", "The .toml file to write", true}});
    std::erase_if(options, [](const Option& option) {
        return option.names == "--size" || option.names == "--device";
    });
    return {"convert", "Write a Godot scene or a glTF model as a scene file", std::move(options),
            [arguments] { return convert(*arguments); }};
}

} // namespace brume::cli
