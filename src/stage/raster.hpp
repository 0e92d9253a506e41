// Render passes and graphics pipelines, in the few forms that the stage uses.
#pragma once

#include "gpu/pipelines.hpp"
#include "stage/gpu_device.hpp"

#include <span>

namespace brume::stage {

inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
// Where depth images rest between passes. Colour images rest in GENERAL.
inline constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;

enum class Contents : std::uint8_t {
    cleared, // To zero, which in reversed depth is the far plane.
    kept,    // Depth is then only tested.
};

// Its attachments are the colours and then depth. It is ordered with all other commands.
gpu::Owned<VkRenderPass> make_render_pass(const gpu::Device& device,
                                          std::span<const VkFormat> colors, Contents contents,
                                          VkFormat depth = depth_format);

gpu::Owned<VkFramebuffer> make_framebuffer(const gpu::Device& device, VkRenderPass pass,
                                           std::span<const VkImageView> views, VkExtent2D extent);

void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer,
                VkExtent2D extent);

void set_viewport(VkCommandBuffer commands, const VkRect2D& rect);

struct RasterDesc {
    VkRenderPass pass = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    gpu::Spirv vertex;
    gpu::Spirv fragment;
    VkBool32 fragment_constant = VK_FALSE; // Its specialisation constant 0.
    std::uint32_t vertex_bytes = 0;
    std::span<const VkVertexInputAttributeDescription> attributes;
    std::uint32_t color_count = 0;
    bool clamp_depth = false;
    bool blend = false; // Premultiplied, and without writing depth.
};

// Draws both sides of triangles, and keeps the greater depth.
gpu::Owned<VkPipeline> make_raster_pipeline(const gpu::Device& device, const RasterDesc& desc);

} // namespace brume::stage
