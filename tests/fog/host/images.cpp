// Uploads, downloads and draws.
#include "fog/host/host.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace brume::fog_test {
namespace {

constexpr std::uint32_t cover_shader[] = {
#include "cover.vert.spv.inc"
};

constexpr gpu::Access anything{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_IMAGE_LAYOUT_GENERAL};
constexpr gpu::Access source{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
constexpr gpu::Access destination{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
constexpr VkImageUsageFlags transfers =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

template <typename T>
gpu::Buffer buffer_of(const std::vector<T>& items, VkBufferUsageFlags usage) {
    gpu::Buffer buffer(device().gpu(), items.size() * sizeof(T), usage, gpu::MemoryUse::staging);
    std::memcpy(buffer.mapped().data(), items.data(), buffer.size());
    return buffer;
}

gpu::Buffer depth_texels(VkFormat format, const std::vector<glm::vec4>& texels) {
    std::vector<std::uint16_t> shorts;
    std::vector<std::uint32_t> words;
    for (const glm::vec4& texel : texels) {
        const double depth = texel.x;
        shorts.push_back(static_cast<std::uint16_t>(std::lround(depth * 0xFFFF)));
        words.push_back(format == VK_FORMAT_D32_SFLOAT
                            ? std::bit_cast<std::uint32_t>(texel.x)
                            : static_cast<std::uint32_t>(std::lround(depth * 0xFFFFFF)));
    }
    return format == VK_FORMAT_D16_UNORM ? buffer_of(shorts, VK_BUFFER_USAGE_TRANSFER_SRC_BIT)
                                         : buffer_of(words, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
}

std::vector<glm::vec4> rows_of(const brume_lookup_constants& constants) {
    std::vector<glm::vec4> rows(std::size(constants.rows));
    std::memcpy(rows.data(), &constants, sizeof constants);
    return rows;
}

VkBufferImageCopy all_of(const gpu::Image& image) {
    return {.imageSubresource = {image.range().aspectMask, 0, 0, image.desc().layers},
            .imageExtent = image.desc().extent};
}

// Colours pass through such an image, so that the device converts their format.
gpu::Image float_twin(gpu::ImageDesc desc) {
    desc.format = VK_FORMAT_R32G32B32A32_SFLOAT;
    desc.usage = transfers | VK_IMAGE_USAGE_SAMPLED_BIT;
    return {device().gpu(), desc};
}

void convert(VkCommandBuffer commands, const gpu::Image& from, const gpu::Image& to) {
    const VkExtent3D size = from.desc().extent;
    const VkOffset3D end{static_cast<int>(size.width), static_cast<int>(size.height),
                         static_cast<int>(size.depth)};
    const VkImageSubresourceLayers layers = all_of(from).imageSubresource;
    const VkImageBlit region{layers, {{}, end}, layers, {{}, end}};
    gpu::image_barrier(device().gpu(), commands, to, {}, destination);
    vkCmdBlitImage(commands, from.handle(), source.layout, to.handle(), destination.layout, 1,
                   &region, VK_FILTER_NEAREST);
}

gpu::Owned<VkRenderPass> make_render_pass(const gpu::ImageDesc& image) {
    const bool is_depth = gpu::is_depth_format(image.format);
    const VkAttachmentDescription attachment{.format = image.format,
                                             .samples = image.samples,
                                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference use{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = is_depth ? 0U : 1U,
                                       .pColorAttachments = &use,
                                       .pDepthStencilAttachment = is_depth ? &use : nullptr};
    const std::uint32_t view_mask = (1U << image.layers) - 1;
    const VkRenderPassMultiviewCreateInfo views{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &view_mask};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .pNext = image.layers > 1 ? &views : nullptr,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass};
    return stage::make(device().gpu(), info, vkCreateRenderPass, vkDestroyRenderPass);
}

gpu::Owned<VkPipeline> make_pipeline(const gpu::ImageDesc& image, const Draw& what,
                                     VkPipelineLayout layout, VkRenderPass pass) {
    const auto vertex = gpu::make_shader_module(device().gpu(), cover_shader);
    const auto fragment = gpu::make_shader_module(device().gpu(), what.fragment_shader);
    constexpr VkStructureType stage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    const VkPipelineShaderStageCreateInfo stages[] = {
        {stage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex.get(), "main"},
        {stage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get(), "main"}};
    const VkPipelineVertexInputStateCreateInfo vertices{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkRect2D area{{}, {image.extent.width, image.extent.height}};
    const VkViewport viewport{.width = static_cast<float>(area.extent.width),
                              .height = static_cast<float>(area.extent.height),
                              .maxDepth = 1};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = image.samples,
        .pSampleMask = &what.sample_mask};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS};
    const VkPipelineColorBlendAttachmentState factors{.blendEnable = what.target_factor !=
                                                                     VK_BLEND_FACTOR_ZERO,
                                                      .srcColorBlendFactor = what.source_factor,
                                                      .dstColorBlendFactor = what.target_factor,
                                                      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                      .colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = gpu::is_depth_format(image.format) ? 0U : 1U,
        .pAttachments = &factors};
    const VkGraphicsPipelineCreateInfo info{.sType =
                                                VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = 2,
                                            .pStages = stages,
                                            .pVertexInputState = &vertices,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewports,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .layout = layout,
                                            .renderPass = pass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    gpu::check(vkCreateGraphicsPipelines(device().handle(), {}, 1, &info, nullptr, &pipeline),
               "vkCreateGraphicsPipelines");
    return {device().handle(), pipeline, vkDestroyPipeline};
}

} // namespace

Image upload(gpu::ImageDesc desc, const std::vector<glm::vec4>& texels, VkImageLayout layout) {
    const gpu::Device& gpu = device().gpu();
    desc.usage |= transfers | VK_IMAGE_USAGE_SAMPLED_BIT;
    Image image = std::make_shared<gpu::Image>(gpu, desc);
    const bool is_depth = gpu::is_depth_format(desc.format);
    const gpu::Image twin = float_twin(desc);
    const gpu::Image& first = is_depth ? *image : twin;
    const gpu::Buffer buffer = is_depth ? depth_texels(desc.format, texels)
                                        : buffer_of(texels, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    device().run([&](VkCommandBuffer commands) {
        gpu::image_barrier(gpu, commands, first, {}, destination);
        const VkBufferImageCopy region = all_of(first);
        vkCmdCopyBufferToImage(commands, buffer.handle(), first.handle(), destination.layout, 1,
                               &region);
        if (!is_depth) {
            gpu::image_barrier(gpu, commands, twin, destination, source);
            convert(commands, twin, *image);
        }
        gpu::image_barrier(gpu, commands, *image, destination,
                           {anything.stages, anything.access, layout});
    });
    return image;
}

Image make_target(VkFormat format, glm::uvec2 size, const glm::vec4& color) {
    const gpu::Device& gpu = device().gpu();
    Image image = std::make_shared<gpu::Image>(
        gpu, gpu::ImageDesc{.format = format,
                            .extent = {size.x, size.y, 1},
                            .usage = transfers | VK_IMAGE_USAGE_STORAGE_BIT |
                                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    device().run([&](VkCommandBuffer commands) {
        const VkClearColorValue value{{color.r, color.g, color.b, color.a}};
        const VkImageSubresourceRange range = image->range();
        gpu::image_barrier(gpu, commands, *image, {}, destination);
        vkCmdClearColorImage(commands, image->handle(), destination.layout, &value, 1, &range);
        gpu::image_barrier(gpu, commands, *image, destination, anything);
    });
    return image;
}

Picture download(const gpu::Image& image) {
    const gpu::Device& gpu = device().gpu();
    const VkExtent3D size = image.desc().extent;
    Picture picture{{size.width, size.height * size.depth * image.desc().layers}};
    picture.pixels.resize(std::size_t{picture.size.x} * picture.size.y);
    const gpu::Image twin = float_twin(image.desc());
    const gpu::Buffer buffer(gpu, picture.pixels.size() * sizeof(glm::vec4),
                             VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::MemoryUse::readback);
    device().run([&](VkCommandBuffer commands) {
        gpu::image_barrier(gpu, commands, image, anything, source);
        convert(commands, image, twin);
        gpu::image_barrier(gpu, commands, image, source, anything);
        gpu::image_barrier(gpu, commands, twin, destination, source);
        const VkBufferImageCopy region = all_of(twin);
        vkCmdCopyImageToBuffer(commands, twin.handle(), source.layout, buffer.handle(), 1, &region);
    });
    std::memcpy(picture.pixels.data(), buffer.mapped().data(), buffer.size());
    return picture;
}

Pass::Pass(const gpu::Image& image)
    : size{image.desc().extent.width, image.desc().extent.height},
      handle(make_render_pass(image.desc())) {
    VkImageView view = image.view();
    framebuffer =
        stage::make(device().gpu(),
                    VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0,
                                            handle.get(), 1, &view, size.width, size.height, 1},
                    vkCreateFramebuffer, vkDestroyFramebuffer);
}

void Pass::suit(brume_view* view) const {
    brume_draw_pass described = brume_default_draw_pass();
    described.render_pass = handle.get();
    must(brume_set_draw_pass(view, &described, &last_error()));
}

void Pass::begin(VkCommandBuffer commands) const {
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     nullptr,
                                     handle.get(),
                                     framebuffer.get(),
                                     {{}, size}};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

Image make_attachment(VkFormat format, glm::uvec2 size, VkSampleCountFlagBits samples) {
    Image image = std::make_shared<gpu::Image>(
        device().gpu(), gpu::ImageDesc{.format = format,
                                       .extent = {size.x, size.y, 1},
                                       .usage = transfers | VK_IMAGE_USAGE_SAMPLED_BIT |
                                                (gpu::is_depth_format(format)
                                                     ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                     : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
                                       .samples = samples});
    device().run([&](VkCommandBuffer commands) {
        gpu::image_barrier(device().gpu(), commands, *image, {}, anything);
    });
    return image;
}

Image resolve(const gpu::Image& image) {
    const gpu::ImageDesc& desc = image.desc();
    Image resolved = make_attachment(desc.format, {desc.extent.width, desc.extent.height});
    device().run([&](VkCommandBuffer commands) {
        const VkImageSubresourceLayers layers = all_of(image).imageSubresource;
        const VkImageResolve region{layers, {}, layers, {}, desc.extent};
        gpu::image_barrier(device().gpu(), commands, image, anything, source);
        gpu::image_barrier(device().gpu(), commands, *resolved, anything, destination);
        vkCmdResolveImage(commands, image.handle(), source.layout, resolved->handle(),
                          destination.layout, 1, &region);
        gpu::image_barrier(device().gpu(), commands, *resolved, destination, anything);
    });
    return resolved;
}

void draw(const gpu::Image& image, const Draw& what) {
    const gpu::Device& gpu = device().gpu();
    const VkExtent2D size{image.desc().extent.width, image.desc().extent.height};
    const struct {
        glm::vec4 color;
        std::uint32_t mode;
        std::uint32_t width;
    } constants{what.color, what.mode, size.width};
    const BufferSet inputs(what.inputs);
    const std::array layouts = {
        inputs.layout.get(),
        what.lookup_layout != VK_NULL_HANDLE
            ? what.lookup_layout
            : brume_get_lookup_layout(what.context != nullptr ? what.context : context())};
    const std::array sets = {inputs.set, what.lookup_set};
    const auto layout =
        gpu::make_pipeline_layout(gpu, layouts, VK_SHADER_STAGE_FRAGMENT_BIT, sizeof constants);
    const Pass pass(image);
    const auto pipeline = make_pipeline(image.desc(), what, layout.get(), pass.handle.get());
    device().run([&](VkCommandBuffer commands) {
        gpu::memory_barrier(gpu, commands, anything, anything);
        pass.begin(commands);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.get());
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.get(), 0,
                                what.lookup_set != VK_NULL_HANDLE ? 2 : 1, sets.data(), 0, nullptr);
        vkCmdPushConstants(commands, layout.get(), VK_SHADER_STAGE_FRAGMENT_BIT, 0,
                           sizeof constants, &constants);
        if (what.record) {
            what.record(commands);
        } else {
            vkCmdDraw(commands, 3, 1, 0, 0);
        }
        vkCmdEndRenderPass(commands);
        gpu::memory_barrier(gpu, commands, anything, anything);
    });
}

BufferSet::BufferSet(const std::vector<glm::vec4>& contents, VkDescriptorType type)
    : buffer(buffer_of(contents, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)) {
    const gpu::Device& gpu = device().gpu();
    const std::array bindings = {VkDescriptorSetLayoutBinding{0, type, 1, VK_SHADER_STAGE_ALL}};
    layout = gpu::make_set_layout(gpu, bindings);
    pool = gpu::make_descriptor_pool(gpu, bindings, 1);
    set = gpu::allocate_set(gpu, pool.get(), layout.get());
    const VkDescriptorBufferInfo range{
        buffer.handle(), 0,
        type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ? VK_WHOLE_SIZE : buffer.size() / 2};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = 1,
                                     .descriptorType = type,
                                     .pBufferInfo = &range};
    vkUpdateDescriptorSets(gpu.handle, 1, &write, 0, nullptr);
}

LookupTextureSet::LookupTextureSet(const brume_context* owner, const brume_view* view)
    : constants(rows_of(brume_get_lookup_constants(view))) {
    const gpu::Device& gpu = device().gpu();
    VkSampler sampler = brume_get_lookup_sampler(owner);
    constexpr VkShaderStageFlags stage = VK_SHADER_STAGE_FRAGMENT_BIT;
    const std::array<VkDescriptorSetLayoutBinding, 3> bindings = {
        {{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, stage},
         {1, VK_DESCRIPTOR_TYPE_SAMPLER, 1, stage, &sampler},
         {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stage}}};
    layout = gpu::make_set_layout(gpu, bindings);
    pool = gpu::make_descriptor_pool(gpu, bindings, 1);
    set = gpu::allocate_set(gpu, pool.get(), layout.get());
    const VkDescriptorImageInfo image{{}, brume_get_lookup_texture(view), VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo range{constants.buffer.handle(), 0, VK_WHOLE_SIZE};
    for (const std::uint32_t binding : {0, 2}) {
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,   binding, 0, 1,
            bindings[binding].descriptorType,       &image,  &range};
        vkUpdateDescriptorSets(gpu.handle, 1, &write, 0, nullptr);
    }
}

} // namespace brume::fog_test
