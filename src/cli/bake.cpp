#include "scene/vdb/bake.hpp"

#include "cli/command.hpp"

#include <fmt/core.h>

#include <cmath>

namespace brume::cli {
namespace {

struct BakeArguments {
    std::string input;
    std::string output;
    scene::VdbGrids grids;
    double max_side = 128;
    bool force = false;
};

int bake(BakeArguments arguments) {
    const std::string ending = scene::file_ending(arguments.output);
    if (ending != ".tscn" && ending != ".json") {
        throw UsageError(arguments.output + ": the name must end in .tscn, for Godot, or in .json");
    }
    const double side = arguments.max_side;
    if (side < scene::min_vdb_side || side > scene::max_vdb_side || side != std::floor(side)) {
        throw UsageError(fmt::format("--max-side must be a whole number from {} to {}",
                                     scene::min_vdb_side, scene::max_vdb_side));
    }
    arguments.grids.max_side = static_cast<std::uint32_t>(side);
    const scene::Voxels voxels = scene::read_voxels(arguments.input, arguments.grids);
    if (!voxels.resampling.empty()) {
        fmt::print(stderr, "{}: note: resampled {}; --max-side allows more\n",
                   scene::printable(arguments.input), voxels.resampling);
    }
    const scene::NamedFiles files = ending == ".tscn"
                                        ? scene::baked_for_godot(voxels, arguments.output)
                                        : scene::baked_as_texels(voxels, arguments.output);
    scene::write_files(files, {&arguments.input, 1},
                       arguments.force ? scene::Existing::replace : scene::Existing::refuse);
    for (const auto& [name, bytes] : files) {
        fmt::print("{}\n", name);
    }
    return 0;
}

} // namespace

Command bake_command() {
    const auto arguments = std::make_shared<BakeArguments>();
    return {
        "bake",
        "Write a .vdb file as a 3D texture, for Godot or the web",
        {{"VDB", &arguments->input, "", "A .vdb file", true},
         {"-o,--output", &arguments->output, "FILE", "A .tscn for Godot, or a .json for the web",
          true},
         {"--density", &arguments->grids.density, "GRID", "Default: density"},
         {"--emission", &arguments->grids.emission, "GRID", "Default: flame, if the file has it"},
         {"--max-side", &arguments->max_side, "N", "The most texels along a side (default: 128)"},
         {"--force", &arguments->force, "", "Replace files that exist"}},
        [arguments] { return bake(*arguments); }};
}

} // namespace brume::cli
