// A scene's fog shaders, compiled into one pack.
#pragma once

#include "scene/data/scene.hpp"

#include <brume/compiler.h>

#include <memory>
#include <span>
#include <string>

namespace brume::stage {

// Empty for a scene with no shaders.
struct ShaderPack {
    // Parallel to Scene::shaders.
    [[nodiscard]] std::span<const brume_shader_info* const> shaders() const {
        return compilation ? std::span(compilation->shaders, compilation->shader_count)
                           : std::span<const brume_shader_info* const>();
    }

    std::string bytes;
    std::string warnings;              // Lines for standard error.
    std::uint32_t most_iterations = 0; // Of the loops in one call of any volume's fog().
    std::shared_ptr<const brume_compilation> compilation;
};

// Compiles the scene's shaders, or finds their pack in the cache, and fits the scene's uniform
// values to them. Every file that was looked for is added to scene.files, even on failure.
// Throws scene::Error at the first mistake, or if the scene fails check_scene_opens().
ShaderPack compile_shaders(scene::Scene& scene);

// The same without a pack's bytes and without that check.
ShaderPack check_shaders(scene::Scene& scene);

} // namespace brume::stage
