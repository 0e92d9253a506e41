// The window, its swapchain and Dear ImGui. One frame is in flight at a time.
#pragma once

#include "gpu/resources.hpp"
#include "stage/gpu_device.hpp"

#include <memory>
#include <string>
#include <vector>

struct GLFWwindow;

namespace brume::viewer {

struct KeyPress {
    int key; // GLFW's.
    bool control;
    bool shift;
    char letter; // In lower case, by the keyboard's layout; or 0.
};

class Window {
public:
    Window(VkExtent2D size, const std::string& device_name);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] const stage::GpuDevice& device() const { return *device_; }
    [[nodiscard]] VkExtent2D extent() const { return extent_; }

    // Takes input, after waiting up to `wait_seconds` for some, and starts ImGui's frame.
    // False, with no frame started, while the window is minimised.
    bool begin_frame(double wait_seconds);
    // Stretches `picture` over the window, if there is one, and draws ImGui on top.
    // The picture rests in the GENERAL layout.
    void end_frame(const gpu::Image* picture);

    // Since the last call. ImGui misses a key that is let go within the frame it was pressed in.
    std::vector<KeyPress> take_key_presses() { return std::exchange(key_presses_, {}); }
    bool take_close_request();
    void set_title(const std::string& title);

private:
    struct Glfw {
        Glfw();
        Glfw(const Glfw&) = delete;
        Glfw& operator=(const Glfw&) = delete;
        ~Glfw();
    };
    struct DestroySurface {
        VkInstance instance;
        void operator()(VkSurfaceKHR surface) const;
    };
    struct Target {
        VkImage image;
        gpu::Owned<VkImageView> view;
        gpu::Owned<VkFramebuffer> framebuffer;
        gpu::Owned<VkSemaphore> drawn;
    };

    void make_surface();
    void make_render_pass();
    void make_swapchain(VkExtent2D size);
    void start_imgui();
    void record(const Target& target, const gpu::Image* picture);

    Glfw glfw_; // Ending it also destroys the window.
    GLFWwindow* window_ = nullptr;
    std::unique_ptr<stage::GpuDevice> device_;
    std::unique_ptr<std::remove_pointer_t<VkSurfaceKHR>, DestroySurface> surface_;
    VkSurfaceFormatKHR format_{};
    gpu::Owned<VkRenderPass> pass_;
    gpu::Owned<VkDescriptorPool> imgui_pool_;
    gpu::Owned<VkSwapchainKHR> swapchain_;
    std::vector<Target> targets_;
    gpu::Owned<VkSemaphore> acquired_;
    std::unique_ptr<stage::Commands> commands_;
    VkExtent2D extent_{};
    bool is_stale_ = true;
    std::vector<KeyPress> key_presses_;
    std::string title_;
};

} // namespace brume::viewer
