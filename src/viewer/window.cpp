#include "viewer/window.hpp"

#include "gpu/pipelines.hpp"
#include "stage/frame.hpp"
#include "stage/raster.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>

namespace brume::viewer {
namespace {

[[noreturn]] void fail_in_glfw(const std::string& what) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    throw std::runtime_error(what + (reason != nullptr ? std::string(": ") + reason : ""));
}

gpu::Owned<VkSemaphore> make_semaphore(const gpu::Device& device) {
    return stage::make(device,
                       VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                       vkCreateSemaphore, vkDestroySemaphore);
}

VkOffset3D corner_of(std::uint32_t width, std::uint32_t height) {
    return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), 1};
}

// GLFW names keys by their place on a US keyboard, which holds for layouts with no Latin letters.
char letter_of(int key) {
    const char* name = key != GLFW_KEY_UNKNOWN ? glfwGetKeyName(key, 0) : nullptr;
    if (name != nullptr && static_cast<unsigned char>(*name) < 0x80) {
        return *name;
    }
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? static_cast<char>('a' + key - GLFW_KEY_A)
                                                  : '\0';
}

// ImGui drops a comma from a number, which would make 5 of 0,5.
template <typename Letters>
void make_commas_points(Letters& letters) {
    if (ImGui::TempInputIsActive(ImGui::GetActiveID()) && ImGui::GetActiveID() != 0) {
        std::ranges::replace(letters, ',', '.');
    }
}

const char* pasted_text(void* /*user_data*/) {
    static std::string text;
    const char* clipboard = glfwGetClipboardString(nullptr);
    text = clipboard != nullptr ? clipboard : "";
    make_commas_points(text);
    return text.c_str();
}

} // namespace

Window::Glfw::Glfw() {
    if (glfwInit() == GLFW_FALSE) {
        fail_in_glfw("the viewer needs a display; `brume render` does not");
    }
}

Window::Glfw::~Glfw() {
    glfwTerminate();
}

void Window::DestroySurface::operator()(VkSurfaceKHR surface) const {
    vkDestroySurfaceKHR(instance, surface, nullptr);
}

Window::Window(VkExtent2D size, const std::string& device_name) {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    device_ = std::make_unique<stage::GpuDevice>(stage::DeviceOptions{
        .name = device_name, .window_extensions = {extensions, extensions + count}});

    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window_ = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "brume",
                               nullptr, nullptr);
    if (window_ == nullptr) {
        fail_in_glfw("cannot open a window");
    }
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
        if (action == GLFW_PRESS) {
            static_cast<Window*>(glfwGetWindowUserPointer(window))
                ->key_presses_.push_back({key, (modifiers & GLFW_MOD_CONTROL) != 0,
                                          (modifiers & GLFW_MOD_SHIFT) != 0, letter_of(key)});
        }
    });

    make_surface();
    make_render_pass();
    acquired_ = make_semaphore(device_->gpu());
    commands_ = std::make_unique<stage::Commands>(*device_);
    start_imgui();
}

Window::~Window() {
    vkDeviceWaitIdle(device_->handle());
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Window::make_surface() {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (glfwCreateWindowSurface(device_->instance(), window_, nullptr, &surface) != VK_SUCCESS) {
        fail_in_glfw("Vulkan cannot draw to this display");
    }
    surface_ = {surface, DestroySurface{device_->instance()}};
    VkBool32 supported = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(device_->physical_device(), device_->queue_family(),
                                         surface, &supported);
    if (supported == VK_FALSE) {
        throw std::runtime_error(device_->name() +
                                 " cannot draw to this display; pick another with --device");
    }

    // The picture is sRGB already, so the swapchain must not encode it again.
    std::uint32_t count = 0;
    vkGetPhysicalDeviceSurfaceFormatsKHR(device_->physical_device(), surface, &count, nullptr);
    std::vector<VkSurfaceFormatKHR> formats(count);
    vkGetPhysicalDeviceSurfaceFormatsKHR(device_->physical_device(), surface, &count,
                                         formats.data());
    const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& format) {
        return format.format == VK_FORMAT_B8G8R8A8_UNORM ||
               format.format == VK_FORMAT_R8G8B8A8_UNORM;
    });
    if (plain == formats.end()) {
        throw std::runtime_error("the display offers no 8-bit format");
    }
    format_ = *plain;
}

void Window::make_render_pass() {
    const VkAttachmentDescription attachment{
        .format = format_.format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass};
    pass_ = stage::make(device_->gpu(), info, vkCreateRenderPass, vkDestroyRenderPass);
}

void Window::start_imgui() {
    const std::array<VkDescriptorSetLayoutBinding, 1> font{
        {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}}};
    imgui_pool_ = gpu::make_descriptor_pool(device_->gpu(), font, 1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr; // Leave no file in the user's folder.
    ImGui_ImplGlfw_InitForVulkan(window_, true);
    ImGui::GetIO().GetClipboardTextFn = pasted_text;
    ImGui_ImplVulkan_InitInfo info{.Instance = device_->instance(),
                                   .PhysicalDevice = device_->physical_device(),
                                   .Device = device_->handle(),
                                   .QueueFamily = device_->queue_family(),
                                   .Queue = device_->queue(),
                                   .DescriptorPool = imgui_pool_.get(),
                                   .MinImageCount = 2,
                                   .ImageCount = 2,
                                   .MSAASamples = VK_SAMPLE_COUNT_1_BIT};
    ImGui_ImplVulkan_Init(&info, pass_.get());
    device_->run(ImGui_ImplVulkan_CreateFontsTexture);
    ImGui_ImplVulkan_DestroyFontUploadObjects();
}

void Window::make_swapchain(VkExtent2D size) {
    const gpu::Device& gpu = device_->gpu();
    device_->wait_idle();
    VkSurfaceCapabilitiesKHR limits{};
    gpu::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_->physical_device(), surface_.get(),
                                                         &limits),
               "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    extent_ = limits.currentExtent.width != UINT32_MAX ? limits.currentExtent : size;
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_.get(),
                                        .minImageCount = limits.minImageCount,
                                        .imageFormat = format_.format,
                                        .imageColorSpace = format_.colorSpace,
                                        .imageExtent = extent_,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                      VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = limits.currentTransform,
                                        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_.get()};
    targets_.clear();
    swapchain_ = stage::make(gpu, info, vkCreateSwapchainKHR, vkDestroySwapchainKHR);

    std::uint32_t count = 0;
    vkGetSwapchainImagesKHR(gpu.handle, swapchain_.get(), &count, nullptr);
    std::vector<VkImage> images(count);
    vkGetSwapchainImagesKHR(gpu.handle, swapchain_.get(), &count, images.data());
    for (VkImage image : images) {
        const VkImageViewCreateInfo view_info{
            .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = image,
            .viewType = VK_IMAGE_VIEW_TYPE_2D,
            .format = format_.format,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        auto view = stage::make(gpu, view_info, vkCreateImageView, vkDestroyImageView);
        auto framebuffer =
            stage::make_framebuffer(gpu, pass_.get(), std::array{view.get()}, extent_);
        targets_.push_back({image, std::move(view), std::move(framebuffer), make_semaphore(gpu)});
    }
    is_stale_ = false;
}

bool Window::begin_frame(double wait_seconds) {
    wait_seconds > 0 ? glfwWaitEventsTimeout(wait_seconds) : glfwPollEvents();
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    if (width == 0 || height == 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0 ||
        glfwGetWindowAttrib(window_, GLFW_VISIBLE) == 0) {
        glfwWaitEventsTimeout(0.1);
        return false;
    }
    const VkExtent2D size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    if (is_stale_ || size.width != extent_.width || size.height != extent_.height) {
        make_swapchain(size);
    }
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    make_commas_points(ImGui::GetIO().InputQueueCharacters);
    return true;
}

void Window::record(const Target& target, const gpu::Image* picture) {
    constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout filled = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    constexpr VkImageLayout drawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    VkCommandBuffer commands = commands_->handle();
    stage::change_layout(commands, target.image, VK_IMAGE_LAYOUT_UNDEFINED, filled);
    if (picture != nullptr) {
        constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkExtent3D size = picture->desc().extent;
        const VkImageBlit blit{color,
                               {{}, corner_of(size.width, size.height)},
                               color,
                               {{}, corner_of(extent_.width, extent_.height)}};
        stage::change_layout(commands, picture->handle(), VK_IMAGE_LAYOUT_GENERAL, source);
        vkCmdBlitImage(commands, picture->handle(), source, target.image, filled, 1, &blit,
                       VK_FILTER_LINEAR);
        stage::change_layout(commands, picture->handle(), source, VK_IMAGE_LAYOUT_GENERAL);
    } else {
        const VkClearColorValue black{};
        const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        vkCmdClearColorImage(commands, target.image, filled, &black, 1, &all);
    }
    stage::change_layout(commands, target.image, filled, drawn);
    stage::begin_pass(commands, pass_.get(), target.framebuffer.get(), extent_);
    ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
    vkCmdEndRenderPass(commands);
    stage::change_layout(commands, target.image, drawn, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Window::end_frame(const gpu::Image* picture) {
    ImGui::Render();
    std::uint32_t index = 0;
    VkResult result = vkAcquireNextImageKHR(device_->handle(), swapchain_.get(), UINT64_MAX,
                                            acquired_.get(), VK_NULL_HANDLE, &index);
    if (result >= VK_SUCCESS) {
        VkSemaphore drawn = targets_[index].drawn.get();
        VkSwapchainKHR swapchain = swapchain_.get();
        commands_->begin();
        record(targets_[index], picture);
        commands_->submit(acquired_.get(), drawn);
        const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                    .waitSemaphoreCount = 1,
                                    .pWaitSemaphores = &drawn,
                                    .swapchainCount = 1,
                                    .pSwapchains = &swapchain,
                                    .pImageIndices = &index};
        result = vkQueuePresentKHR(device_->queue(), &info);
        commands_->wait();
    }
    is_stale_ = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (!is_stale_) {
        gpu::check(result, "presenting to the window");
    }
}

bool Window::take_close_request() {
    const bool requested = glfwWindowShouldClose(window_) != 0;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    if (requested && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0) {
        glfwRestoreWindow(window_); // There may be a question to ask.
    }
    return requested;
}

void Window::set_title(const std::string& title) {
    if (title != title_) {
        title_ = title;
        glfwSetWindowTitle(window_, title.c_str());
    }
}

} // namespace brume::viewer
