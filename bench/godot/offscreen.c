/* Stands between Godot and the Vulkan loader, and gives it a swapchain that shows nothing. A GPU
 * with no display cannot present to Xvfb, and Godot draws nothing without a swapchain. It serves
 * one window on one device. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { IMAGE_COUNT = 3, MAX_SIDE_PIXELS = 4096 };

static PFN_vkGetInstanceProcAddr loader_function;
static VkInstance instance;
static VkQueue queue;
static VkImage images[IMAGE_COUNT];
static VkDeviceMemory memories[IMAGE_COUNT];
static uint32_t next_image;

#define LOADER(name) ((PFN_##name)loader_function(instance, #name))

/* Vulkan's way to return a list: its length alone, or as much of it as the caller has room for. */
static VkResult enumerate(const void* items, uint32_t item_count, size_t item_bytes,
                          uint32_t* count, void* out) {
    if (out == NULL || *count > item_count) {
        *count = item_count;
    }
    if (out != NULL) {
        memcpy(out, items, *count * item_bytes);
    }
    return *count < item_count ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult get_support(VkPhysicalDevice device, uint32_t family, VkSurfaceKHR surface,
                            VkBool32* supported) {
    *supported = VK_TRUE;
    return VK_SUCCESS;
}

static VkResult get_capabilities(VkPhysicalDevice device, VkSurfaceKHR surface,
                                 VkSurfaceCapabilitiesKHR* capabilities) {
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = IMAGE_COUNT,
        .maxImageCount = IMAGE_COUNT,
        .currentExtent = {UINT32_MAX, UINT32_MAX}, /* The swapchain chooses. */
        .minImageExtent = {1, 1},
        .maxImageExtent = {MAX_SIDE_PIXELS, MAX_SIDE_PIXELS},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    return VK_SUCCESS;
}

static VkResult get_formats(VkPhysicalDevice device, VkSurfaceKHR surface, uint32_t* count,
                            VkSurfaceFormatKHR* out) {
    const VkSurfaceFormatKHR format = {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return enumerate(&format, 1, sizeof format, count, out);
}

static VkResult get_present_modes(VkPhysicalDevice device, VkSurfaceKHR surface, uint32_t* count,
                                  VkPresentModeKHR* out) {
    const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR};
    return enumerate(modes, sizeof modes / sizeof modes[0], sizeof modes[0], count, out);
}

static VkResult create_image(VkDevice device, const VkSwapchainCreateInfoKHR* swapchain,
                             VkImage* image, VkDeviceMemory* memory) {
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = swapchain->imageFormat,
        .extent = {swapchain->imageExtent.width, swapchain->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = swapchain->imageUsage};
    VkResult result = LOADER(vkCreateImage)(device, &info, NULL, image);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkMemoryRequirements needs;
    LOADER(vkGetImageMemoryRequirements)(device, *image, &needs);
    const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .allocationSize = needs.size,
                                             .memoryTypeIndex =
                                                 (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    result = LOADER(vkAllocateMemory)(device, &allocation, NULL, memory);
    return result == VK_SUCCESS ? LOADER(vkBindImageMemory)(device, *image, *memory, 0) : result;
}

static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                                 const VkAllocationCallbacks* allocator,
                                 VkSwapchainKHR* swapchain) {
    LOADER(vkGetDeviceQueue)(device, 0, 0, &queue);
    *swapchain = (VkSwapchainKHR)images; /* Any handle but null. */
    VkResult result = VK_SUCCESS;
    for (int i = 0; i < IMAGE_COUNT && result == VK_SUCCESS; ++i) {
        result = create_image(device, info, &images[i], &memories[i]);
    }
    return result;
}

static void destroy_swapchain(VkDevice device, VkSwapchainKHR swapchain,
                              const VkAllocationCallbacks* allocator) {
    for (int i = 0; i < IMAGE_COUNT && swapchain != VK_NULL_HANDLE; ++i) {
        LOADER(vkDestroyImage)(device, images[i], NULL);
        LOADER(vkFreeMemory)(device, memories[i], NULL);
    }
}

static VkResult get_images(VkDevice device, VkSwapchainKHR swapchain, uint32_t* count,
                           VkImage* out) {
    return enumerate((const void*)images, IMAGE_COUNT, sizeof(VkImage), count, (void*)out);
}

/* An empty submission signals what the caller waits for. */
static VkResult acquire_image(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                              VkSemaphore semaphore, VkFence fence, uint32_t* index) {
    *index = next_image++ % IMAGE_COUNT;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .signalSemaphoreCount = semaphore != VK_NULL_HANDLE,
                                 .pSignalSemaphores = &semaphore};
    return LOADER(vkQueueSubmit)(queue, 1, &submit, fence);
}

/* Each semaphore must still be waited for, or it could not be signalled again. */
static VkResult present(VkQueue present_queue, const VkPresentInfoKHR* info) {
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < info->waitSemaphoreCount && result == VK_SUCCESS; ++i) {
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .waitSemaphoreCount = 1,
                                     .pWaitSemaphores = &info->pWaitSemaphores[i],
                                     .pWaitDstStageMask = &stage};
        result = LOADER(vkQueueSubmit)(present_queue, 1, &submit, VK_NULL_HANDLE);
    }
    if (info->pResults != NULL) {
        info->pResults[0] = result;
    }
    return result;
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char* name);

static PFN_vkVoidFunction own_function(const char* name) {
    static const struct {
        const char* name;
        PFN_vkVoidFunction function;
    } functions[] = {
        {"vkAcquireNextImageKHR", (PFN_vkVoidFunction)acquire_image},
        {"vkCreateSwapchainKHR", (PFN_vkVoidFunction)create_swapchain},
        {"vkDestroySwapchainKHR", (PFN_vkVoidFunction)destroy_swapchain},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_function},
        {"vkGetPhysicalDeviceSurfaceCapabilitiesKHR", (PFN_vkVoidFunction)get_capabilities},
        {"vkGetPhysicalDeviceSurfaceFormatsKHR", (PFN_vkVoidFunction)get_formats},
        {"vkGetPhysicalDeviceSurfacePresentModesKHR", (PFN_vkVoidFunction)get_present_modes},
        {"vkGetPhysicalDeviceSurfaceSupportKHR", (PFN_vkVoidFunction)get_support},
        {"vkGetSwapchainImagesKHR", (PFN_vkVoidFunction)get_images},
        {"vkQueuePresentKHR", (PFN_vkVoidFunction)present},
    };
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; ++i) {
        if (strcmp(name, functions[i].name) == 0) {
            return functions[i].function;
        }
    }
    return NULL;
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char* name) {
    const PFN_vkVoidFunction own = own_function(name);
    return own != NULL ? own : LOADER(vkGetDeviceProcAddr)(device, name);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance given, const char* name) {
    if (loader_function == NULL) {
        /* Deep binding keeps the loader's calls to itself from coming back here. */
        void* loader = dlopen("libvulkan-loader.so", RTLD_NOW | RTLD_DEEPBIND);
        if (loader == NULL) {
            return NULL;
        }
        loader_function = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    }
    if (given != VK_NULL_HANDLE) {
        instance = given;
    }
    const PFN_vkVoidFunction own = own_function(name);
    return own != NULL ? own : loader_function(given, name);
}
