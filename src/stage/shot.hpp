// Finished pictures: a still, or the last frame of a scene played from its start.
#pragma once

#include "stage/renderer.hpp"

namespace brume::stage {

inline constexpr double frames_per_second = 60;
// A Fibonacci number of steps of the golden ratio lie as evenly as any can.
inline constexpr std::uint32_t dither_samples = 21;

// How many frames after a cut libbrume takes to trace every pixel of a still picture: 0 unless
// the settings ask for that.
std::uint32_t settling_frames(const scene::RenderSettings& settings);

struct Shot {
    double time = 0;
    bool play = false; // As a player sees it. Otherwise time stands still while samples converge.
    bool taa = false;
};

// Leaves the picture in the renderer, and returns it in Encoding::model. It depends on nothing that
// the renderer drew before.
scene::Image shoot(Renderer& renderer, const scene::Scene& scene, const Shot& shot,
                   const Progress& progress = {});

// libbrume keeps light in half floats. If the picture nears their ceiling, this is a pre-exposure
// that leaves room, as far as that does not push the picture's typical pixel through their floor.
// `samples` are RGBA, drawn with the pre-exposure `tried` and divided by it again.
float pre_exposure_for(std::span<const float> samples, float tried);

// RGBA as RGB, for a file: the stage's pictures are opaque.
scene::Image without_alpha(const scene::Image& picture);

// The benchmark's scale of brightness, on which 1 is about a step of an 8-bit display.
float display_level(float radiance);

// How far each pixel of a shot is from the reference method's, in display levels.
scene::Image difference_from_reference(const GpuDevice& device, scene::Scene scene,
                                       const ShaderPack& pack, VkExtent2D extent, const Shot& shot,
                                       const Progress& progress = {});

// That difference in 8 bits, where white is 16 levels or more.
scene::Image display_difference(const scene::Image& difference);

// The stretch of some work's progress that one of its `count` equal steps takes.
Progress step_of(const Progress& progress, std::size_t step, std::size_t count);

// Changes the settings to those that errors are measured against: reference, at medium or above.
void use_as_truth(scene::RenderSettings& settings);

} // namespace brume::stage
