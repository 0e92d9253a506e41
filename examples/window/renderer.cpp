#include "renderer.hpp"

#include "pipelines.hpp"

#include <algorithm>
#include <fstream>

namespace {

constexpr std::uint32_t box_count = 62; // boxes.vert places them.
constexpr std::uint32_t puff_count = 48;

constexpr Use as_color{VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                       VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
                           VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                       VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
constexpr Use as_depth{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
constexpr Use as_texture{VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
                             VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                         VK_ACCESS_2_SHADER_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
constexpr Use as_source{VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                        VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
constexpr Use as_presented{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0,
                           VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};

// The last frame's contents are not needed.
Use discarding(Use use) {
    return {use.stages, use.access, VK_IMAGE_LAYOUT_UNDEFINED};
}

VkRenderingAttachmentInfo attachment(VkImageView view, Use use, const VkClearValue* clear) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = view,
            .imageLayout = use.layout,
            .loadOp = clear != nullptr ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .clearValue = clear != nullptr ? *clear : VkClearValue{}};
}

VkFormat srgb_format(const Device& device) {
    for (const auto [format, space] : enumerate<VkSurfaceFormatKHR>(
             vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical, device.surface)) {
        if (space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB)) {
            return format;
        }
    }
    fail("the window has no sRGB format");
}

VkExtent2D window_extent(const Device& device) {
    int width = 0;
    int height = 0;
    for (glfwGetFramebufferSize(device.window, &width, &height); width == 0 || height == 0;
         glfwGetFramebufferSize(device.window, &width, &height)) {
        glfwWaitEvents(); // It is minimised.
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void save_ppm(const char* path, const char* pixels, VkExtent2D size, VkFormat format) {
    const int red = format == VK_FORMAT_B8G8R8A8_SRGB ? 2 : 0;
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << size.width << ' ' << size.height << "\n255\n";
    for (std::uint32_t i = 0; i < size.width * size.height; ++i, pixels += 4) {
        file << pixels[red] << pixels[1] << pixels[2 - red];
    }
    if (!file.flush()) {
        fail("cannot write the picture");
    }
}

} // namespace

Renderer::Renderer(VkExtent2D window_size)
    : device(window_size), color_format(srgb_format(device)) {
    // On some systems a window's units are larger than pixels.
    const GLFWvidmode& monitor = *glfwGetVideoMode(glfwGetPrimaryMonitor());
    const std::uint32_t scale = (window_extent(device).width - 1) / window_size.width + 1;
    glfwSetWindowSizeLimits(device.window, 64, 64, monitor.width, monitor.height);
    largest_extent = {scale * std::max<std::uint32_t>(monitor.width, window_size.width),
                      scale * std::max<std::uint32_t>(monitor.height, window_size.height)};

    constexpr VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                nullptr,
                                0,
                                VK_FILTER_LINEAR,
                                VK_FILTER_LINEAR,
                                {},
                                clamp,
                                clamp,
                                clamp};
    linear_sampler_ = device.make(cleanup_, sampler, vkCreateSampler, vkDestroySampler);
    sampler.compareEnable = VK_TRUE;
    sampler.compareOp = VK_COMPARE_OP_LESS_OR_EQUAL;
    shadow_sampler_ = device.make(cleanup_, sampler, vkCreateSampler, vkDestroySampler);
    cascades = device.make_image(cleanup_, depth_format, cascade_extent, VK_SAMPLE_COUNT_1_BIT,
                                 cascade_count);
    for (std::uint32_t i = 0; i < cascade_count; ++i) {
        cascade_views_[i] = device.make_view(cleanup_, cascades, i);
    }
    make_frames();
    bind_texture(1, cascades.view, as_texture.layout);
    const auto pipeline = [&](Material material) {
        return make_pipeline(device, cleanup_, material, layout_, color_format, sample_count);
    };
    shadow_pipeline_ = pipeline(Material::shadow);
    surface_pipeline_ = pipeline(Material::surface);
    smoke_pipeline_ = pipeline(Material::smoke);
    make_swapchain();
}

void Renderer::make_frames() {
    constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    constexpr VkDescriptorType buffer_type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    constexpr VkDescriptorType texture_type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, buffer_type, 1, stages},
        {1, texture_type, 1, stages, &shadow_sampler_},
        {2, texture_type, 1, stages, &linear_sampler_}};
    VkDescriptorSetLayout set_layout = device.make(
        cleanup_,
        VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                        nullptr, 0, 3, bindings},
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout);
    const VkPushConstantRange matrix_index{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(std::uint32_t)};
    layout_ = device.make(cleanup_,
                          VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                     nullptr, 0, 1, &set_layout, 1, &matrix_index},
                          vkCreatePipelineLayout, vkDestroyPipelineLayout);
    const VkDescriptorPoolSize sizes[] = {{buffer_type, 2}, {texture_type, 4}};
    VkDescriptorPool sets =
        device.make(cleanup_,
                    VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               nullptr, 0, 2, 2, sizes},
                    vkCreateDescriptorPool, vkDestroyDescriptorPool);
    VkCommandPool pool = device.make(
        cleanup_,
        VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, device.family},
        vkCreateCommandPool, vkDestroyCommandPool);

    for (Frame& frame : frames_) {
        const VkCommandBufferAllocateInfo one_buffer{
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, {}, 1};
        check(vkAllocateCommandBuffers(device.handle, &one_buffer, &frame.commands));
        frame.finished = device.make(cleanup_,
                                     VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr,
                                                       VK_FENCE_CREATE_SIGNALED_BIT},
                                     vkCreateFence, vkDestroyFence);
        frame.acquired =
            device.make(cleanup_, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                        vkCreateSemaphore, vkDestroySemaphore);
        const VkDescriptorSetAllocateInfo one_set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                  nullptr, sets, 1, &set_layout};
        check(vkAllocateDescriptorSets(device.handle, &one_set, &frame.set));
        const Buffer uniforms =
            device.make_buffer(cleanup_, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        frame.uniforms = static_cast<Uniforms*>(uniforms.mapped);
        const VkDescriptorBufferInfo range{uniforms.handle, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         nullptr,
                                         frame.set,
                                         0,
                                         0,
                                         1,
                                         buffer_type,
                                         nullptr,
                                         &range};
        vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
    }
}

void Renderer::bind_texture(std::uint32_t binding, VkImageView view, VkImageLayout layout) const {
    const VkDescriptorImageInfo image{{}, view, layout};
    for (const Frame& frame : frames_) {
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, frame.set, binding, 0, 1,
            VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
        vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
    }
}

void Renderer::make_swapchain() {
    check(vkDeviceWaitIdle(device.handle));
    swapchain_cleanup_.run();
    Cleanup& owner = swapchain_cleanup_;
    extent = window_extent(device);
    VkSurfaceCapabilitiesKHR surface;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical, device.surface, &surface));
    if (surface.currentExtent.width != UINT32_MAX) {
        extent = surface.currentExtent;
    }
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = device.surface,
                                        .minImageCount = surface.minImageCount,
                                        .imageFormat = color_format,
                                        .imageExtent = extent,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                      VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                        .preTransform = surface.currentTransform,
                                        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    swapchain_ = device.make(owner, info, vkCreateSwapchainKHR, vkDestroySwapchainKHR);
    presentables_.clear();
    for (VkImage handle : enumerate<VkImage>(vkGetSwapchainImagesKHR, device.handle, swapchain_)) {
        Image image{.handle = handle, .format = color_format};
        image.view = device.make_view(owner, image);
        presentables_.push_back(
            {image,
             device.make(owner, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                         vkCreateSemaphore, vkDestroySemaphore)});
    }
    color_ = device.make_image(owner, color_format, extent, sample_count);
    depth = device.make_image(owner, depth_format, extent, sample_count);
}

bool Renderer::is_open() const {
    glfwPollEvents();
    return glfwWindowShouldClose(device.window) == 0;
}

const Frame& Renderer::begin_frame() {
    const Frame& frame = frames_[frame_count_++ % frames_.size()];
    check(vkWaitForFences(device.handle, 1, &frame.finished, VK_TRUE, UINT64_MAX));
    check(vkResetFences(device.handle, 1, &frame.finished));
    if (const VkExtent2D now = window_extent(device);
        now.width != extent.width || now.height != extent.height) {
        make_swapchain();
    }
    while (vkAcquireNextImageKHR(device.handle, swapchain_, UINT64_MAX, frame.acquired, {},
                                 &presentable_index_) < VK_SUCCESS) {
        make_swapchain();
    }
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(frame.commands, &begin));
    return frame;
}

void Renderer::begin_rendering(const Frame& frame, VkExtent2D size,
                               const VkRenderingAttachmentInfo* color,
                               const VkRenderingAttachmentInfo& depth_use) const {
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, size},
                               .layerCount = 1,
                               .colorAttachmentCount = color != nullptr ? 1U : 0U,
                               .pColorAttachments = color,
                               .pDepthAttachment = &depth_use};
    vkCmdBeginRendering(frame.commands, &info);
}

void Renderer::draw(const Frame& frame, VkPipeline pipeline, VkExtent2D size, std::uint32_t matrix,
                    std::uint32_t vertices, std::uint32_t instances) const {
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                              0, 1};
    const VkRect2D scissor{{}, size};
    vkCmdBindPipeline(frame.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewportWithCount(frame.commands, 1, &viewport);
    vkCmdSetScissorWithCount(frame.commands, 1, &scissor);
    vkCmdBindDescriptorSets(frame.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1,
                            &frame.set, 0, nullptr);
    vkCmdPushConstants(frame.commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof matrix,
                       &matrix);
    vkCmdDraw(frame.commands, vertices, instances, 0, 0);
}

void Renderer::draw_shadows_and_surfaces(const Frame& frame, const Camera& camera) const {
    constexpr std::uint32_t cube_strip = 14;
    Uniforms& uniforms = *frame.uniforms;
    uniforms.clip_from_world[0] = camera.clip_from_view * camera.view_from_world;
    std::ranges::copy(camera.cascades, uniforms.clip_from_world + 1);
    uniforms.view_from_world = camera.view_from_world;
    uniforms.sun_direction_and_seconds = {sun_direction, camera.seconds};
    uniforms.sun_irradiance = {sun_irradiance, 0};
    uniforms.sky_radiance = {sky_radiance, 0};

    const VkClearValue far_from_sun{.depthStencil = {1, 0}};
    barrier(frame.commands, cascades, discarding(as_texture), as_depth);
    for (std::uint32_t i = 0; i < cascade_count; ++i) {
        begin_rendering(frame, cascade_extent, nullptr,
                        attachment(cascade_views_[i], as_depth, &far_from_sun));
        draw(frame, shadow_pipeline_, cascade_extent, 1 + i, cube_strip, box_count);
        vkCmdEndRendering(frame.commands);
    }
    barrier(frame.commands, cascades, as_depth, as_texture);

    const VkClearValue far_from_camera{.depthStencil = {0, 0}};
    const VkClearValue sky{.color = {{0.2F, 0.35F, 0.7F, 1}}};
    barrier(frame.commands, color_, discarding(as_color), as_color);
    barrier(frame.commands, depth, discarding(as_depth), as_depth);
    const VkRenderingAttachmentInfo color = attachment(color_.view, as_color, &sky);
    begin_rendering(frame, extent, &color, attachment(depth.view, as_depth, &far_from_camera));
    draw(frame, surface_pipeline_, extent, 0, cube_strip, box_count);
    vkCmdEndRendering(frame.commands);
    barrier(frame.commands, depth, as_depth, as_texture);
}

void Renderer::begin_transparents(const Frame& frame) const {
    const Image& shown = presentables_[presentable_index_].image;
    barrier(frame.commands, depth, as_texture, as_depth);
    barrier(frame.commands, color_, as_color, as_color);
    barrier(frame.commands, shown, discarding(as_color), as_color);
    VkRenderingAttachmentInfo color = attachment(color_.view, as_color, nullptr);
    color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    color.resolveImageView = shown.view;
    color.resolveImageLayout = as_color.layout;
    begin_rendering(frame, extent, &color, attachment(depth.view, as_depth, nullptr));
}

void Renderer::draw_smoke(const Frame& frame) const {
    draw(frame, smoke_pipeline_, extent, 0, 4, puff_count);
}

void Renderer::end_frame(const Frame& frame, const char* ppm_path) {
    const auto& [shown, drawn] = presentables_[presentable_index_];
    vkCmdEndRendering(frame.commands);
    Buffer copy;
    if (ppm_path != nullptr) {
        copy = device.make_buffer(cleanup_, VkDeviceSize{4} * extent.width * extent.height,
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {extent.width, extent.height, 1}};
        const VkMemoryBarrier to_cpu{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
        barrier(frame.commands, shown, as_color, as_source);
        vkCmdCopyImageToBuffer(frame.commands, shown.handle, as_source.layout, copy.handle, 1,
                               &all);
        vkCmdPipelineBarrier(frame.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_cpu, 0, nullptr, 0, nullptr);
    }
    barrier(frame.commands, shown, ppm_path != nullptr ? as_source : as_color, as_presented);
    check(vkEndCommandBuffer(frame.commands));

    const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              nullptr,
                              1,
                              &frame.acquired,
                              &waiting,
                              1,
                              &frame.commands,
                              1,
                              &drawn};
    check(vkQueueSubmit(device.queue, 1, &submit, frame.finished));
    const VkPresentInfoKHR present{VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   nullptr,
                                   1,
                                   &drawn,
                                   1,
                                   &swapchain_,
                                   &presentable_index_};
    vkQueuePresentKHR(device.queue, &present); // If it is out of date, the next frame finds out.
    if (ppm_path != nullptr) {
        check(vkQueueWaitIdle(device.queue));
        save_ppm(ppm_path, static_cast<const char*>(copy.mapped), extent, color_format);
    }
}
