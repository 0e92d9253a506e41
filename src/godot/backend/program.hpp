// A planner, its pack, and the pipelines of their kernels.
#pragma once

#include "godot/backend/device.hpp"

#include <deque>
#include <stdexcept>

namespace brume::godot {

// Calls one of libbrume's functions, and throws its refusal.
template <typename Function, typename... Arguments>
void ask(Function function, Arguments... arguments) {
    brume_error error;
    if (function(arguments..., &error) != BRUME_SUCCESS) {
        throw std::runtime_error(error.message);
    }
}

template <auto destroy>
struct Destroyer {
    void operator()(auto* object) const { destroy(object); }
};
using PlannerOwner = std::unique_ptr<brume_planner, Destroyer<brume_destroy_planner>>;
using PackOwner = std::unique_ptr<brume_pack, Destroyer<brume_unload_pack>>;
using ViewOwner = std::unique_ptr<brume_planner_view, Destroyer<brume_destroy_planner_view>>;

// Compiled fog shaders. A key stands for a shader's code and its includes.
class Pack {
public:
    Pack(std::span<const std::byte> given_bytes, std::vector<std::string> keys);

    // BRUME_BUILT_IN_MATERIAL if it has no such shader.
    [[nodiscard]] std::uint32_t index_of(std::string_view key) const;
    // Null past the last.
    [[nodiscard]] const brume_shader_info* shader(std::uint32_t index) const {
        return brume_get_shader(described_.get(), index);
    }

    const std::vector<std::byte> bytes;

private:
    std::vector<std::string> keys_;
    PlannerOwner describer_;
    PackOwner described_;
};

// What a program can draw. More makes its kernels slower, so it has only what scenes have asked
// for.
struct Needs {
    [[nodiscard]] bool has(std::uint32_t wanted) const { return (features & wanted) == wanted; }
    [[nodiscard]] bool has_textures_of(const Needs& other) const;
    [[nodiscard]] bool covers(const Needs& other) const;
    void grow_to(const Needs& other);

    std::uint32_t features = BRUME_FEATURE_FROXEL | BRUME_FEATURE_LAMPS | BRUME_FEATURE_VOLUMES |
                             BRUME_FEATURE_PARABOLOIDS | BRUME_FEATURE_LEAN_KERNELS;
    std::uint32_t cookies = 0;
    std::array<std::uint32_t, 4> textures{}; // In the order of the samplers' brume_uniform_type.
    std::shared_ptr<const Pack> pack;
};

struct DrawPipelines {
    Owned shader;
    std::map<std::int64_t, Rid> by_framebuffer_format;
};

class Program {
public:
    // It takes seconds, and may run on any thread. `views` have their kernels built too.
    Program(Device& device, Needs wanted, std::span<const brume_view_desc> views);

    [[nodiscard]] ViewOwner make_view(const brume_view_desc& desc);
    void set_scene(brume_scene scene);

    const Needs needs;

private:
    void build(brume_kernel_list kernels);

    Device& device_;
    PlannerOwner planner_;
    PackOwner pack_;
    // A kernel's `user` is one of these.
    std::deque<ComputePipeline> pipelines_;
    std::deque<DrawPipelines> draw_pipelines_;
};

} // namespace brume::godot
