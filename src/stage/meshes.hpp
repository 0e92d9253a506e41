// All of a scene's triangles, in one vertex buffer and one index buffer.
#pragma once

#include "gpu/resources.hpp"
#include "scene/data/scene.hpp"
#include "stage/gpu_device.hpp"

#include <map>
#include <span>

namespace brume::stage {

class Meshes {
public:
    struct Vertex {
        glm::vec3 position;
        glm::vec2 uv;
        glm::vec4 color;
        glm::vec3 normal;
    };
    // In Vertex's order.
    static std::span<const VkVertexInputAttributeDescription> attributes();

    // Waits and uploads if the scene has geometry that is not here yet.
    void update(const GpuDevice& device, const scene::Scene& scene);

    void bind(VkCommandBuffer commands) const;
    void draw(VkCommandBuffer commands, const scene::GeometryPtr& geometry,
              std::uint32_t first_instance, std::uint32_t instance_count) const;

private:
    struct Start {
        std::uint32_t index;
        std::int32_t vertex;
    };

    std::map<scene::GeometryPtr, Start> starts_;
    gpu::Buffer vertices_;
    gpu::Buffer indices_;
};

} // namespace brume::stage
