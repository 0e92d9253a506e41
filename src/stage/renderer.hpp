// The stage's frame: shadow maps, opaque surfaces, fog, blended surfaces, TAA; and then, for
// whoever wants to see it, bloom, exposure and the tone mapper.
#pragma once

#include "scene/images/image.hpp"
#include "stage/fog.hpp"
#include "stage/post.hpp"
#include "stage/surfaces.hpp"

#include <optional>

namespace brume::stage {

enum class Show : std::uint8_t { picture, light, transmittance, density, lamps, volumes, depth };

struct RenderOptions {
    VkExtent2D extent{1920, 1080};
    bool half_floats = false; // A game's RGBA16F target in place of RGBA32F.
    bool timings = false;
    // libbrume's default context, as an engine has it, in place of one trimmed to the scene.
    bool whole_context = false;
    std::uint32_t view_count = 1; // The others are twins of the first, drawn to be timed.
    Show show = Show::picture;
    float slice_distance = 10; // For Show::density, along each ray.
    std::uint32_t shadow_texels = default_shadow_texels;
    // Rows that will be read, each once, if not all. The reference method skips the others.
    std::vector<std::uint32_t> only_rows;
};

// As Show, and then the one view that takes two pictures: see difference_from_reference.
inline constexpr std::array<const char*, 8> show_names{
    "picture", "light", "transmittance", "density", "lamps", "volumes", "depth", "difference"};

enum class Blend : std::uint8_t {
    none,
    taa,  // With the frames before it, wherever they have moved to.
    mean, // With the frames before it, which differ only in their samples.
};

struct FrameRequest {
    double time = 0;
    std::uint32_t number = 0; // Frames since a cut. It picks the samples of whatever gets blended.
    bool is_settled = false;  // Frame 0 keeps the pixels that the fog traced before it.
    Blend blend = Blend::none;
    bool jitter = false; // Surfaces are sampled away from the pixels' centres.
    float pre_exposure = 1;
    Progress progress; // Optional.
};

enum class Encoding : std::uint8_t {
    model,   // The linear pixel, as floats.
    graded,  // After bloom, exposure and the tone mapper; still linear floats.
    display, // The same as 8-bit sRGB.
};

// A power of two that brings the scene's broad sources of light well within half floats.
float choose_pre_exposure(const scene::Scene& scene);

class Renderer {
public:
    // Builds the pipelines that this scene needs. It does not touch the queue, so it may run
    // alongside another renderer's frames.
    Renderer(const GpuDevice& device, const scene::Scene& scene, ShaderPack pack,
             const RenderOptions& options);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    // Whether an edited scene with the same shaders can be drawn with the pipelines built here.
    [[nodiscard]] bool suits(const scene::Scene& scene, Show show) const;
    // From the next frame on, which must be a cut. `half_floats` cannot change.
    void set_options(const RenderOptions& options) { options_ = options; }
    [[nodiscard]] const RenderOptions& options() const { return options_; }

    // Submits a frame and does not wait for it, but for the reference method. The cost is complete
    // after frames_in_flight more frames, or after finish().
    std::shared_ptr<const FogCost> draw(const scene::Scene& animated, const FrameRequest& request);
    void finish();

    // The last frame as RGBA, or a part of it. Waits.
    scene::Image read(const scene::PostSettings& post, Encoding encoding,
                      std::optional<VkRect2D> part = std::nullopt);
    // Records the last frame into a storage image, and leaves that in the GENERAL layout.
    void develop(Frame& frame, const scene::PostSettings& post, Encoding encoding,
                 const gpu::Image& target, VkOffset2D first_pixel = {});

private:
    Frame& begin_frame(std::shared_ptr<FogCost> cost);
    void fit_targets(const scene::Scene& scene);
    void blend_with_history(Frame& frame, const FrameRequest& request, const View& view);

    const GpuDevice& device_;
    ShaderPack pack_;
    RenderOptions options_;
    VkFormat format_;
    bool has_lookup_;
    FogNeeds needs_;
    Textures textures_;
    Fog fog_;
    Surfaces surfaces_;
    Post post_;
    brume_view_desc view_desc_{};

    gpu::Image color_;
    gpu::Image unfogged_; // These two only where the stage does the blending itself.
    gpu::Image fog_image_;

    const gpu::Image* result_ = nullptr;
    float result_scale_ = 1; // What the result's values were multiplied by.
    View previous_view_;
    std::array<Frame, frames_in_flight> frames_;
    std::size_t frame_count_ = 0;
};

} // namespace brume::stage
