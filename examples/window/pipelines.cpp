#include "pipelines.hpp"

namespace {

constexpr std::uint32_t boxes_vert[] = {
#include "boxes.vert.inc"
};
constexpr std::uint32_t boxes_frag[] = {
#include "boxes.frag.inc"
};
constexpr std::uint32_t smoke_vert[] = {
#include "smoke.vert.inc"
};
constexpr std::uint32_t smoke_frag[] = {
#include "smoke.frag.inc"
};

using Spirv = std::span<const std::uint32_t>;

} // namespace

VkPipeline make_pipeline(const Device& device, Cleanup& owner, Material material,
                         VkPipelineLayout layout, VkFormat color_format,
                         VkSampleCountFlagBits samples) {
    const bool is_smoke = material == Material::smoke;
    const bool is_shadow = material == Material::shadow;
    Cleanup modules;
    const auto stage = [&](VkShaderStageFlagBits kind, Spirv code) {
        const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                            code.size_bytes(), code.data()};
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            nullptr,
            0,
            kind,
            device.make(modules, info, vkCreateShaderModule, vkDestroyShaderModule),
            "main"};
    };
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, is_smoke ? Spirv(smoke_vert) : boxes_vert),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, is_smoke ? Spirv(smoke_frag) : boxes_frag)};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo strips{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
        is_shadow ? VK_SAMPLE_COUNT_1_BIT : samples};
    const VkPipelineDepthStencilStateCreateInfo test{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = !is_smoke,
        .depthCompareOp = is_shadow ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendAttachmentState factors{
        .blendEnable = is_smoke,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = 0xF};
    const std::uint32_t colors = is_shadow ? 0 : 1;
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colors,
        .pAttachments = &factors};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                     VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2, states};
    const VkPipelineRenderingCreateInfo formats{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr,
                                                0,
                                                colors,
                                                &color_format,
                                                depth_format};
    const VkGraphicsPipelineCreateInfo info{.sType =
                                                VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = 1 + colors,
                                            .pStages = stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &strips,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &test,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(device.handle, {}, 1, &info, nullptr, &pipeline));
    owner.add([&device, pipeline] { vkDestroyPipeline(device.handle, pipeline, nullptr); });
    return pipeline;
}
