#include "stage/raster.hpp"

#include <array>
#include <vector>

namespace brume::stage {

gpu::Owned<VkRenderPass> make_render_pass(const gpu::Device& device,
                                          std::span<const VkFormat> colors, Contents contents,
                                          VkFormat depth) {
    const bool kept = contents == Contents::kept;
    std::vector<VkAttachmentDescription> attachments;
    std::vector<VkAttachmentReference> references;
    const auto add = [&](VkFormat format, VkImageLayout resting, VkImageLayout drawing) {
        references.push_back({static_cast<std::uint32_t>(attachments.size()), drawing});
        attachments.push_back(
            {.format = format,
             .samples = VK_SAMPLE_COUNT_1_BIT,
             .loadOp = kept ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
             .initialLayout = kept ? resting : VK_IMAGE_LAYOUT_UNDEFINED,
             .finalLayout = resting});
    };
    for (const VkFormat format : colors) {
        add(format, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    }
    add(depth, depth_layout,
        kept ? depth_layout : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    const VkSubpassDescription subpass{.colorAttachmentCount =
                                           static_cast<std::uint32_t>(colors.size()),
                                       .pColorAttachments = references.data(),
                                       .pDepthStencilAttachment = &references.back()};
    constexpr VkPipelineStageFlags outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    constexpr VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    constexpr VkAccessFlags write = VK_ACCESS_MEMORY_WRITE_BIT;
    constexpr VkAccessFlags use = VK_ACCESS_MEMORY_READ_BIT | write;
    const std::array<VkSubpassDependency, 2> dependencies{
        {{VK_SUBPASS_EXTERNAL, 0, outside, inside, write, use},
         {0, VK_SUBPASS_EXTERNAL, inside, outside, write, use}}};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount =
                                          static_cast<std::uint32_t>(attachments.size()),
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = dependencies.size(),
                                      .pDependencies = dependencies.data()};
    return make(device, info, vkCreateRenderPass, vkDestroyRenderPass);
}

gpu::Owned<VkFramebuffer> make_framebuffer(const gpu::Device& device, VkRenderPass pass,
                                           std::span<const VkImageView> views, VkExtent2D extent) {
    const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = pass,
                                       .attachmentCount = static_cast<std::uint32_t>(views.size()),
                                       .pAttachments = views.data(),
                                       .width = extent.width,
                                       .height = extent.height,
                                       .layers = 1};
    return make(device, info, vkCreateFramebuffer, vkDestroyFramebuffer);
}

void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer,
                VkExtent2D extent) {
    const std::array<VkClearValue, 4> zeros{};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass,
                                     .framebuffer = framebuffer,
                                     .renderArea = {{}, extent},
                                     .clearValueCount = zeros.size(),
                                     .pClearValues = zeros.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    set_viewport(commands, info.renderArea);
}

void set_viewport(VkCommandBuffer commands, const VkRect2D& rect) {
    const VkViewport viewport{.x = static_cast<float>(rect.offset.x),
                              .y = static_cast<float>(rect.offset.y),
                              .width = static_cast<float>(rect.extent.width),
                              .height = static_cast<float>(rect.extent.height),
                              .maxDepth = 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &rect);
}

gpu::Owned<VkPipeline> make_raster_pipeline(const gpu::Device& device, const RasterDesc& desc) {
    const VkSpecializationMapEntry entry{0, 0, sizeof(VkBool32)};
    const VkSpecializationInfo constant{1, &entry, sizeof(VkBool32), &desc.fragment_constant};
    std::vector<gpu::Owned<VkShaderModule>> modules;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const auto& [stage, code] : {std::pair(VK_SHADER_STAGE_VERTEX_BIT, desc.vertex),
                                      std::pair(VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment)}) {
        modules.push_back(gpu::make_shader_module(device, code));
        stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .stage = stage,
                          .module = modules.back().get(),
                          .pName = "main",
                          .pSpecializationInfo = &constant});
    }

    const VkVertexInputBindingDescription binding{0, desc.vertex_bytes};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(desc.attributes.size()),
        .pVertexAttributeDescriptions = desc.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = desc.clamp_depth ? VK_TRUE : VK_FALSE,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = desc.blend ? VK_FALSE : VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    const std::vector<VkPipelineColorBlendAttachmentState> colors(
        desc.color_count, {.blendEnable = desc.blend ? VK_TRUE : VK_FALSE,
                           .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                           .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                           .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                           .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                             VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT});
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = desc.color_count,
        .pAttachments = colors.data()};
    const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = states.size(),
        .pDynamicStates = states.data()};

    const VkGraphicsPipelineCreateInfo info{.sType =
                                                VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = static_cast<std::uint32_t>(stages.size()),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = desc.layout,
                                            .renderPass = desc.pass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    gpu::check(vkCreateGraphicsPipelines(device.handle, device.pipeline_cache, 1, &info, nullptr,
                                         &pipeline),
               "vkCreateGraphicsPipelines");
    return {device.handle, pipeline, vkDestroyPipeline};
}

} // namespace brume::stage
