#include "backends/vulkan/draw_pipelines.hpp"

#include "common/refusal.hpp"
#include "gpu/pipelines.hpp"

#include <algorithm>
#include <bit>

namespace brume::vulkan {
namespace {

constexpr std::uint32_t most_colors = std::extent_v<decltype(brume_draw_pass::color_formats)>;

void check_pass(const brume_draw_pass& pass, const brume_view_desc& view) {
    ArgumentChecker("").require(view.output == BRUME_OUTPUT_DRAW, "view",
                                "needs BRUME_OUTPUT_DRAW as its output");
    const ArgumentChecker check("");
    check.within("color_count", pass.color_count, 1, most_colors);
    const auto samples = static_cast<std::uint32_t>(pass.samples);
    check.require(std::has_single_bit(samples) && samples <= VK_SAMPLE_COUNT_64_BIT, "samples",
                  "must be one of Vulkan's sample counts");
    check.require(view.depth_samples == 1 || samples == view.depth_samples, "samples",
                  "must be the view's depth_samples");
    if (pass.render_pass == VK_NULL_HANDLE) {
        check.require(pass.color_formats[0] != VK_FORMAT_UNDEFINED, "color_formats",
                      "is required, unless there is a render_pass");
        check.require((view.view_mask & ~pass.view_mask) == 0 &&
                          (view.view_mask == 0) == (pass.view_mask == 0),
                      "view_mask", "must hold the view's view_mask, and be 0 only if that is");
    }
}

VkPipelineColorBlendAttachmentState blend_state(brume_blend blend) {
    return {.blendEnable = VK_TRUE,
            .srcColorBlendFactor =
                blend == BRUME_BLEND_MULTIPLY ? VK_BLEND_FACTOR_ZERO : VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = blend == BRUME_BLEND_FOG        ? VK_BLEND_FACTOR_SRC_ALPHA
                                   : blend == BRUME_BLEND_MULTIPLY ? VK_BLEND_FACTOR_SRC_COLOR
                                                                   : VK_BLEND_FACTOR_ONE,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
            .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

gpu::Owned<VkPipeline> make_draw_pipeline(const gpu::Device& device, const brume_kernel& kernel,
                                          const brume_draw_pass& pass) {
    const auto vertex =
        gpu::make_shader_module(device, {kernel.vertex_spirv, kernel.vertex_spirv_word_count});
    const auto fragment = gpu::make_shader_module(device, {kernel.spirv, kernel.spirv_word_count});
    const auto stage = [](VkShaderStageFlagBits which, VkShaderModule module) {
        return VkPipelineShaderStageCreateInfo{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = which,
            .module = module,
            .pName = "main"};
    };
    const std::array stages = {stage(VK_SHADER_STAGE_VERTEX_BIT, vertex.get()),
                               stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get())};
    const VkPipelineVertexInputStateCreateInfo no_vertices{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo triangles{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo one_viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo both_faces{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = pass.samples};
    const VkPipelineDepthStencilStateCreateInfo no_depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    const std::array<VkPipelineColorBlendAttachmentState, most_colors> colors = {
        blend_state(kernel.blend)};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = pass.color_count,
        .pAttachments = colors.data()};
    constexpr std::array rectangles = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = rectangles.size(),
        .pDynamicStates = rectangles.data()};
    const VkPipelineRenderingCreateInfoKHR rendering{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO_KHR,
        .viewMask = pass.view_mask,
        .colorAttachmentCount = pass.color_count,
        .pColorAttachmentFormats = pass.color_formats,
        .depthAttachmentFormat = pass.depth_format,
        .stencilAttachmentFormat = pass.stencil_format};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = pass.render_pass == VK_NULL_HANDLE ? &rendering : nullptr,
        .stageCount = static_cast<std::uint32_t>(stages.size()),
        .pStages = stages.data(),
        .pVertexInputState = &no_vertices,
        .pInputAssemblyState = &triangles,
        .pViewportState = &one_viewport,
        .pRasterizationState = &both_faces,
        .pMultisampleState = &samples,
        .pDepthStencilState = &no_depth,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamic,
        .layout = pipeline_of(kernel).layout.get(),
        .renderPass = pass.render_pass,
        .subpass = pass.subpass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    gpu::check(device.vk.CreateGraphicsPipelines(device.handle, device.pipeline_cache, 1, &info,
                                                 nullptr, &pipeline),
               "vkCreateGraphicsPipelines");
    return {device.handle, pipeline, device.vk.DestroyPipeline};
}

} // namespace

DrawPipelines::DrawPipelines(const gpu::Device& device, brume_kernel_list kernels,
                             const brume_view_desc& view, brume_draw_pass pass)
    : depth_samples_(view.depth_samples), view_mask_(view.view_mask) {
    if (pass.samples == 0) {
        pass.samples = static_cast<VkSampleCountFlagBits>(view.depth_samples);
    }
    check_pass(pass, view);
    for (const brume_kernel* kernel : std::span(kernels.kernels, kernels.count)) {
        built_.push_back({kernel, make_draw_pipeline(device, *kernel, pass)});
    }
}

void DrawPipelines::record(const gpu::Device& device, VkCommandBuffer commands,
                           const brume_draw& draw, VkDescriptorSet set) const {
    const gpu::Functions& vk = device.vk;
    const brume_kernel& kernel = *draw.kernel;
    VkPipelineLayout layout = pipeline_of(kernel).layout.get();
    const auto area = std::bit_cast<VkRect2D>(draw.rect);
    const VkViewport viewport{.x = static_cast<float>(area.offset.x),
                              .y = static_cast<float>(area.offset.y),
                              .width = static_cast<float>(area.extent.width),
                              .height = static_cast<float>(area.extent.height),
                              .maxDepth = 1};
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                       std::ranges::find(built_, &kernel, &Built::kernel)->handle.get());
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0,
                             nullptr);
    vk.CmdPushConstants(commands, layout, stages_of(kernel), 0, kernel.constant_bytes,
                        draw.constants);
    vk.CmdSetViewport(commands, 0, 1, &viewport);
    vk.CmdSetScissor(commands, 0, 1, &area);
    vk.CmdDraw(commands, draw.vertex_count, 1, 0, 0);
}

} // namespace brume::vulkan
