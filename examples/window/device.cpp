#include "device.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

VkImageAspectFlags aspect_of(const Image& image) {
    return image.format == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

} // namespace

void fail(const char* message) {
    std::fprintf(stderr, "%s\n", message);
    std::exit(EXIT_FAILURE);
}

void check(VkResult result) {
    if (result < VK_SUCCESS) {
        fail(("a Vulkan call failed with VkResult " + std::to_string(result)).c_str());
    }
}

void Cleanup::run() {
    for (; !steps_.empty(); steps_.pop_back()) {
        steps_.back()();
    }
}

void barrier(VkCommandBuffer commands, const Image& image, Use before, Use after) {
    const VkImageMemoryBarrier2 change{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = before.stages,
        .srcAccessMask = before.access,
        .dstStageMask = after.stages,
        .dstAccessMask = after.access,
        .oldLayout = before.layout,
        .newLayout = after.layout,
        .image = image.handle,
        .subresourceRange = {aspect_of(image), 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .imageMemoryBarrierCount = 1,
                                .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &info);
}

Device::Device(VkExtent2D window_size) {
    glfwSetErrorCallback([](int, const char* message) { fail(message); });
    glfwInit();
    cleanup_.add(glfwTerminate);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window = glfwCreateWindow(static_cast<int>(window_size.width),
                              static_cast<int>(window_size.height), "brume", nullptr, nullptr);

    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    instance_info.ppEnabledExtensionNames =
        glfwGetRequiredInstanceExtensions(&instance_info.enabledExtensionCount);
    check(vkCreateInstance(&instance_info, nullptr, &instance));
    cleanup_.add([this] { vkDestroyInstance(instance, nullptr); });
    check(glfwCreateWindowSurface(instance, window, nullptr, &surface));
    cleanup_.add([this] { vkDestroySurfaceKHR(instance, surface, nullptr); });

    pick_device();
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan13Features features{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE};
    const char* const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue_info,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &swapchain};
    check(vkCreateDevice(physical, &info, nullptr, &handle));
    cleanup_.add([this] { vkDestroyDevice(handle, nullptr); });
    vkGetDeviceQueue(handle, family, 0, &queue);
}

void Device::pick_device() {
    constexpr VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (VkPhysicalDevice candidate :
         enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        physical = candidate;
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(physical, &properties);
        const auto families =
            enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
        for (family = 0; family < families.size(); ++family) {
            if (properties.apiVersion >= VK_API_VERSION_1_3 &&
                (families[family].queueFlags & wanted) == wanted &&
                glfwGetPhysicalDevicePresentationSupport(instance, physical, family) != 0) {
                return;
            }
        }
    }
    fail("no device has Vulkan 1.3 and can draw to the window");
}

VkDeviceMemory Device::allocate(Cleanup& owner, VkMemoryRequirements needs,
                                VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (~memory.memoryTypes[type].propertyFlags & flags) != 0) {
        ++type;
    }
    return make(
        owner,
        VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type},
        vkAllocateMemory, vkFreeMemory);
}

VkImageView Device::make_view(Cleanup& owner, const Image& image, std::uint32_t first_layer,
                              std::uint32_t layers) const {
    const VkImageViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.handle,
        .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = image.format,
        .subresourceRange = {aspect_of(image), 0, 1, first_layer, layers}};
    return make(owner, info, vkCreateImageView, vkDestroyImageView);
}

Image Device::make_image(Cleanup& owner, VkFormat format, VkExtent2D extent,
                         VkSampleCountFlagBits samples, std::uint32_t layers) const {
    constexpr VkImageUsageFlags of_depth =
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    constexpr VkImageUsageFlags of_color = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {extent.width, extent.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = layers,
                                 .samples = samples,
                                 .usage = format == depth_format ? of_depth : of_color};
    Image image{.handle = make(owner, info, vkCreateImage, vkDestroyImage), .format = format};
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(handle, image.handle, &needs);
    check(vkBindImageMemory(handle, image.handle,
                            allocate(owner, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    image.view = make_view(owner, image, 0, layers);
    return image;
}

Buffer Device::make_buffer(Cleanup& owner, VkDeviceSize size, VkBufferUsageFlags usage) const {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    Buffer buffer{make(owner, info, vkCreateBuffer, vkDestroyBuffer)};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(handle, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(
        owner, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(handle, buffer.handle, memory, 0));
    check(vkMapMemory(handle, memory, 0, size, 0, &buffer.mapped));
    return buffer;
}
