#include "renderer.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) ((call) >= VK_SUCCESS ? (void)0 : fail(#call " failed"))
#define COLOR_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT
#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
#define BOX_COUNT 16 /* boxes.vert places them. */

static const uint32_t vertex_code[] = {
#include "boxes.vert.inc"
};
static const uint32_t fragment_code[] = {
#include "boxes.frag.inc"
};

void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

/* Vulkan 1.2, with no features and no extensions. */
static void create_device(Renderer* r) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance, NULL, &r->instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(r->instance, &count, &r->physical_device));
    if (count == 0) {
        fail("there is no Vulkan device");
    }

    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(r->physical_device, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    uint32_t family = 0;
    while (family < count && (families[family].queueFlags & wanted) != wanted) {
        ++family;
    }
    if (family == count) {
        fail("the device has no queue for graphics and compute");
    }
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family, .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(r->physical_device, &device, NULL, &r->device));
    vkGetDeviceQueue(r->device, family, 0, &r->queue);
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
    CHECK(vkCreateCommandPool(r->device, &pool, NULL, &r->command_pool));
}

static VkDeviceMemory allocate(const Renderer* r, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(r->physical_device, &properties);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    while ((needs.memoryTypeBits >> info.memoryTypeIndex & 1) == 0 ||
           (properties.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
        ++info.memoryTypeIndex;
    }
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(r->device, &info, NULL, &memory));
    return memory;
}

static Image create_image(const Renderer* r, VkFormat format, VkExtent2D extent,
                          VkImageUsageFlags usage) {
    Image image = {.extent = extent};
    const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {extent.width, extent.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT};
    CHECK(vkCreateImage(r->device, &info, NULL, &image.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(r->device, image.image, &needs);
    image.memory = allocate(r, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(r->device, image.image, image.memory, 0));
    const VkImageAspectFlags aspect =
        format == DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format, .subresourceRange = {aspect, 0, 1, 0, 1}};
    CHECK(vkCreateImageView(r->device, &view, NULL, &image.view));
    return image;
}

static void destroy_image(const Renderer* r, const Image* image) {
    vkDestroyImageView(r->device, image->view, NULL);
    vkDestroyImage(r->device, image->image, NULL);
    vkFreeMemory(r->device, image->memory, NULL);
}

static VkPipelineShaderStageCreateInfo create_stage(const Renderer* r, VkShaderStageFlagBits kind,
                                                    const uint32_t* code, size_t size) {
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = size, .pCode = code};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind, .pName = "main"};
    CHECK(vkCreateShaderModule(r->device, &info, NULL, &stage.module));
    return stage;
}

static void create_pipeline(const Renderer* r, uint32_t color_count, Pass* pass) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(r, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        create_stage(r, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {0, 0, (float)pass->extent.width, (float)pass->extent.height, 0, 1};
    const VkRect2D scissor = {{0, 0}, pass->extent};
    const VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &viewport, 1, &scissor};
    const VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque = {.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = color_count,
        .pAttachments = &opaque};
    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = 1 + color_count,
                                               .pStages = stages,
                                               .pVertexInputState = &vertices,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &viewports,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pDepthStencilState = &depth,
                                               .pColorBlendState = &blend,
                                               .layout = r->layout,
                                               .renderPass = pass->render_pass};
    CHECK(vkCreateGraphicsPipelines(r->device, VK_NULL_HANDLE, 1, &info, NULL, &pass->pipeline));
    vkDestroyShaderModule(r->device, stages[0].module, NULL);
    vkDestroyShaderModule(r->device, stages[1].module, NULL);
}

/* `color` may be null. */
static Pass create_pass(const Renderer* r, const Image* depth, const Image* color) {
    const uint32_t color_count = color != NULL;
    /* The final layouts and this dependency are the barrier that brume needs before it. */
    const VkAttachmentDescription attachments[] = {
        {0, DEPTH_FORMAT, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        {0, COLOR_FORMAT, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = VK_IMAGE_LAYOUT_GENERAL}};
    const VkSubpassDependency to_compute = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
        .srcAccessMask =
            VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    const VkAttachmentReference uses[] = {{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
                                          {1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
    const VkSubpassDescription subpass = {.colorAttachmentCount = color_count,
                                          .pColorAttachments = &uses[1],
                                          .pDepthStencilAttachment = &uses[0]};
    const VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1 + color_count,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &to_compute};
    Pass pass = {.extent = depth->extent};
    CHECK(vkCreateRenderPass(r->device, &info, NULL, &pass.render_pass));
    const VkImageView views[] = {depth->view, color != NULL ? color->view : VK_NULL_HANDLE};
    const VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = pass.render_pass,
                                                 .attachmentCount = 1 + color_count,
                                                 .pAttachments = views,
                                                 .width = pass.extent.width,
                                                 .height = pass.extent.height,
                                                 .layers = 1};
    CHECK(vkCreateFramebuffer(r->device, &framebuffer, NULL, &pass.framebuffer));
    create_pipeline(r, color_count, &pass);
    return pass;
}

static void destroy_pass(const Renderer* r, const Pass* pass) {
    vkDestroyPipeline(r->device, pass->pipeline, NULL);
    vkDestroyFramebuffer(r->device, pass->framebuffer, NULL);
    vkDestroyRenderPass(r->device, pass->render_pass, NULL);
}

Renderer create_renderer(VkExtent2D extent) {
    const float aspect = (float)extent.width / (float)extent.height;
    Renderer r = {
        /* Standing at (0, 1.7, 0) and looking along -Z, with reach from 0.1 m to infinity. */
        .view_from_world = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, -1.7F, 0, 1}}},
        .clip_from_view = {{{1.5F / aspect}, {0, -1.5F}, {0, 0, -1, -1}, {0, 0, -0.1F}}},
        /* A box 40 m each way around the origin, whose depth runs along the sunlight. */
        .sun_direction = {0, -0.6F, 0.8F},
        .sun_clip_from_world = {
            {{0.05F}, {0, 0.04F, -0.015F}, {0, 0.03F, 0.02F}, {0, 0, 0.5F, 1}}}};
    create_device(&r);
    const VkPushConstantRange matrices = {VK_SHADER_STAGE_VERTEX_BIT, 0, 2 * sizeof(Matrix)};
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &matrices};
    CHECK(vkCreatePipelineLayout(r.device, &layout, NULL, &r.layout));
    const VkImageUsageFlags depth_usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    r.color = create_image(&r, COLOR_FORMAT, extent,
                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    r.depth = create_image(&r, DEPTH_FORMAT, extent, depth_usage);
    r.shadow_map = create_image(&r, DEPTH_FORMAT, (VkExtent2D){1024, 1024}, depth_usage);
    r.shadow_pass = create_pass(&r, &r.shadow_map, NULL);
    r.opaque_pass = create_pass(&r, &r.depth, &r.color);
    return r;
}

void destroy_renderer(const Renderer* r) {
    destroy_pass(r, &r->shadow_pass);
    destroy_pass(r, &r->opaque_pass);
    destroy_image(r, &r->color);
    destroy_image(r, &r->depth);
    destroy_image(r, &r->shadow_map);
    vkDestroyPipelineLayout(r->device, r->layout, NULL);
    vkDestroyCommandPool(r->device, r->command_pool, NULL);
    vkDestroyDevice(r->device, NULL);
    vkDestroyInstance(r->instance, NULL);
}

VkCommandBuffer begin_frame(const Renderer* r) {
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = r->command_pool,
                                              .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(r->device, &info, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

static void draw_boxes(const Renderer* r, VkCommandBuffer commands, const Pass* pass,
                       Matrix clip_from_view, Matrix view_from_world) {
    const VkClearValue clears[] = {{.depthStencil = {1, 0}}, {.color = {{0.2F, 0.3F, 0.5F, 1}}}};
    const VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = pass->render_pass,
                                         .framebuffer = pass->framebuffer,
                                         .renderArea = {{0, 0}, pass->extent},
                                         .clearValueCount = 2,
                                         .pClearValues = clears};
    const Matrix matrices[] = {clip_from_view, view_from_world};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->pipeline);
    vkCmdPushConstants(commands, r->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof matrices,
                       matrices);
    vkCmdDraw(commands, 36, BOX_COUNT, 0, 0);
    vkCmdEndRenderPass(commands);
}

void draw_surfaces(const Renderer* r, VkCommandBuffer commands) {
    const Matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    draw_boxes(r, commands, &r->shadow_pass, r->sun_clip_from_world, identity);
    draw_boxes(r, commands, &r->opaque_pass, r->clip_from_view, r->view_from_world);
}

static void transition(VkCommandBuffer commands, const Image* image, VkImageLayout from,
                       VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image->image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void save_ppm(const char* path, VkExtent2D extent, const unsigned char* rgba) {
    FILE* file = fopen(path, "wb");
    if (file == NULL) {
        fail("cannot open the output file");
    }
    fprintf(file, "P6\n%u %u\n255\n", extent.width, extent.height);
    for (size_t pixel = 0; pixel < (size_t)extent.width * extent.height; ++pixel) {
        fwrite(rgba + 4 * pixel, 3, 1, file);
    }
    if (ferror(file) || fclose(file) != 0) {
        fail("cannot write the output file");
    }
}

/* A blit to sRGB stands in for tone mapping. */
void finish_frame(const Renderer* r, VkCommandBuffer commands, const char* ppm_path) {
    const VkExtent2D extent = r->color.extent;
    const Image srgb =
        create_image(r, VK_FORMAT_R8G8B8A8_SRGB, extent,
                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = (VkDeviceSize)4 * extent.width * extent.height,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    VkMemoryRequirements needs;
    CHECK(vkCreateBuffer(r->device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(r->device, buffer, &needs);
    VkDeviceMemory memory = allocate(
        r, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(r->device, buffer, memory, 0));

    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout destination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkOffset3D end = {(int32_t)extent.width, (int32_t)extent.height, 1};
    const VkImageBlit blit = {layer, {{0, 0, 0}, end}, layer, {{0, 0, 0}, end}};
    const VkBufferImageCopy copy = {.imageSubresource = layer,
                                    .imageExtent = {extent.width, extent.height, 1}};
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    transition(commands, &r->color, VK_IMAGE_LAYOUT_GENERAL, source);
    transition(commands, &srgb, VK_IMAGE_LAYOUT_UNDEFINED, destination);
    vkCmdBlitImage(commands, r->color.image, source, srgb.image, destination, 1, &blit,
                   VK_FILTER_NEAREST);
    transition(commands, &srgb, destination, source);
    vkCmdCopyImageToBuffer(commands, srgb.image, source, buffer, 1, &copy);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(r->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(r->queue));

    void* pixels;
    CHECK(vkMapMemory(r->device, memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    save_ppm(ppm_path, extent, pixels);
    vkDestroyBuffer(r->device, buffer, NULL);
    vkFreeMemory(r->device, memory, NULL);
    destroy_image(r, &srgb);
}
