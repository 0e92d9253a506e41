// A stand-in for your engine. It draws straight to its swapchain, with dynamic rendering.
#pragma once

#include "camera.hpp"
#include "device.hpp"

#include <brume/brume.h>

#include <array>

inline constexpr VkSampleCountFlagBits sample_count = VK_SAMPLE_COUNT_4_BIT;

// As scene.glsl has them.
struct Uniforms {
    glm::mat4 clip_from_world[1 + cascade_count]; // The camera's, and then the cascades'.
    glm::mat4 view_from_world;
    glm::vec4 sun_direction_and_seconds;
    glm::vec4 sun_irradiance;
    glm::vec4 sky_radiance;
    brume_lookup_constants fog;
};

// What each frame in flight has of its own.
struct Frame {
    VkCommandBuffer commands{};
    VkFence finished{};
    VkSemaphore acquired{};
    VkDescriptorSet set{};
    Uniforms* uniforms = nullptr;
};

class Renderer {
public:
    explicit Renderer(VkExtent2D window_size);

    // With a linear, clamped sampler.
    void bind_texture(std::uint32_t binding, VkImageView view, VkImageLayout layout) const;
    [[nodiscard]] bool is_open() const;

    // Waits for the frame before last.
    const Frame& begin_frame();
    // Leaves depth and the cascades in SHADER_READ_ONLY_OPTIMAL, visible to compute shaders.
    void draw_shadows_and_surfaces(const Frame& frame, const Camera& camera) const;
    void begin_transparents(const Frame& frame) const;
    void draw_smoke(const Frame& frame) const;
    // Presents it. `ppm_path` may be null.
    void end_frame(const Frame& frame, const char* ppm_path);

    Device device;
    VkExtent2D largest_extent{}; // The window grows no larger than its monitor.
    VkExtent2D extent{};
    VkFormat color_format{};
    Image depth;
    Image cascades;

private:
    struct Presentable {
        Image image;
        VkSemaphore drawn;
    };

    void make_frames();
    void make_swapchain();
    void begin_rendering(const Frame& frame, VkExtent2D size,
                         const VkRenderingAttachmentInfo* color,
                         const VkRenderingAttachmentInfo& depth_use) const;
    void draw(const Frame& frame, VkPipeline pipeline, VkExtent2D size, std::uint32_t matrix,
              std::uint32_t vertices, std::uint32_t instances) const;

    Cleanup cleanup_;
    Cleanup swapchain_cleanup_;
    VkSampler linear_sampler_{};
    VkSampler shadow_sampler_{};
    VkPipelineLayout layout_{};
    VkPipeline shadow_pipeline_{};
    VkPipeline surface_pipeline_{};
    VkPipeline smoke_pipeline_{};
    std::array<VkImageView, cascade_count> cascade_views_{};
    std::array<Frame, 2> frames_;
    std::size_t frame_count_ = 0;
    VkSwapchainKHR swapchain_{};
    std::vector<Presentable> presentables_;
    std::uint32_t presentable_index_ = 0;
    Image color_;
};
