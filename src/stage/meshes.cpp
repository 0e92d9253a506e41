#include "stage/meshes.hpp"

#include "stage/frame.hpp"

#include <algorithm>
#include <array>

namespace brume::stage {
namespace {

gpu::Buffer upload(const GpuDevice& device, std::span<const std::byte> bytes,
                   VkBufferUsageFlags usage) {
    const gpu::Buffer staging = make_staging(device.gpu(), bytes);
    gpu::Buffer buffer(device.gpu(), bytes.size(), usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                       gpu::MemoryUse::device);
    device.run([&](VkCommandBuffer commands) {
        const VkBufferCopy all{.size = bytes.size()};
        vkCmdCopyBuffer(commands, staging.handle(), buffer.handle(), 1, &all);
        full_barrier(device.gpu(), commands);
    });
    return buffer;
}

} // namespace

std::span<const VkVertexInputAttributeDescription> Meshes::attributes() {
    static constexpr std::array<VkVertexInputAttributeDescription, 4> list{{
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
        {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
        {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, color)},
        {3, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
    }};
    return list;
}

void Meshes::update(const GpuDevice& device, const scene::Scene& scene) {
    const bool complete = std::ranges::all_of(scene.meshes, [&](const scene::Mesh& mesh) {
        return std::ranges::all_of(
            mesh.parts, [&](const scene::Part& part) { return starts_.contains(part.geometry); });
    });
    if (complete) {
        return;
    }

    std::map<scene::GeometryPtr, Start> starts;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (const scene::Mesh& mesh : scene.meshes) {
        for (const scene::Part& part : mesh.parts) {
            const Start start{static_cast<std::uint32_t>(indices.size()),
                              static_cast<std::int32_t>(vertices.size())};
            if (!starts.emplace(part.geometry, start).second) {
                continue;
            }
            const scene::Geometry& geometry = *part.geometry;
            indices.insert(indices.end(), geometry.indices.begin(), geometry.indices.end());
            for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
                vertices.push_back({geometry.positions[i],
                                    geometry.uvs.empty() ? glm::vec2(0) : geometry.uvs[i],
                                    geometry.colors.empty() ? glm::vec4(1) : geometry.colors[i],
                                    geometry.normals[i]});
            }
        }
    }
    device.wait_idle();
    starts_.clear();
    vertices_ =
        upload(device, std::as_bytes(std::span(vertices)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    indices_ = upload(device, std::as_bytes(std::span(indices)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    starts_ = std::move(starts);
}

void Meshes::bind(VkCommandBuffer commands) const {
    if (!starts_.empty()) {
        VkBuffer buffer = vertices_.handle();
        const VkDeviceSize offset = 0;
        vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &offset);
        vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
    }
}

void Meshes::draw(VkCommandBuffer commands, const scene::GeometryPtr& geometry,
                  std::uint32_t first_instance, std::uint32_t instance_count) const {
    const Start& start = starts_.at(geometry);
    vkCmdDrawIndexed(commands, static_cast<std::uint32_t>(geometry->indices.size()), instance_count,
                     start.index, start.vertex, first_instance);
}

} // namespace brume::stage
