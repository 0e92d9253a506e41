// libbrume's context, pack and view for one scene. Its refusals are thrown as scene::Error.
#pragma once

#include "stage/fog_scene.hpp"
#include "stage/frame.hpp"

#include <array>
#include <deque>
#include <functional>
#include <memory>

namespace brume::stage {

inline constexpr std::uint32_t frames_in_flight = 2;

// Hears the share of some long work that is done.
using Progress = std::function<void(double)>;

// What the kernels are specialised on.
struct FogNeeds {
    // Only what the scene and its method use. `lookup`: something will read the lookup set.
    static FogNeeds of(const scene::Scene& scene, const ShaderPack& pack, bool lookup,
                       bool inspect);
    [[nodiscard]] FogNeeds with_defaults() const;
    [[nodiscard]] bool cover(const FogNeeds& other) const;
    // Whether the light on surfaces needs the lookup set.
    [[nodiscard]] bool filter_light() const {
        return (features & (BRUME_FEATURE_SELF_SHADOW | BRUME_FEATURE_COOKIES)) != 0;
    }

    std::uint32_t features = 0;
    brume_image_slots slots{};
};

// The view that the scene's [render] table asks for.
brume_view_desc view_desc_of(const scene::RenderSettings& settings, VkExtent2D extent);

// What fog cost in one frame, which reference spreads over many submissions.
struct FogCost {
    struct Pass {
        std::string name;
        double gpu_us = 0;
    };
    double cpu_us = 0; // In brume_begin_frame, brume_set_scene and brume_record.
    double gpu_us = 0;
    std::vector<Pass> passes;
    std::uint64_t memory_bytes = 0;
};

class Fog {
public:
    // Builds pipelines, and does not touch the queue.
    Fog(const GpuDevice& device, const scene::Scene& scene, const ShaderPack& pack,
        const FogNeeds& needs);

    void set_view(const scene::Scene& scene, const brume_view_desc& desc, std::uint32_t count = 1);

    // What the following calls cost is added to `cost`: the GPU's share by a later begin_frame.
    void begin_frame(std::shared_ptr<FogCost> cost);
    void set_scene(const scene::Scene& scene, const FogScene& fog_scene);
    // Records the fog and then a barrier.
    void record(const scene::Scene& scene, VkCommandBuffer commands, const brume_frame& frame);
    // The same, but the reference method is spread over submissions of `frame`, and waited for.
    // If there are `only_rows`, it fogs no others.
    void record(const scene::Scene& scene, Frame& frame, brume_frame desc,
                std::span<const std::uint32_t> only_rows, const Progress& progress);
    // The same again, with surfaces lit through the lookup set before the fog goes over them.
    void record_around(const scene::Scene& scene, Frame& frame, const brume_frame& desc,
                       std::span<const std::uint32_t> only_rows, const Progress& progress,
                       const std::function<void()>& light_surfaces);

    [[nodiscard]] VkDescriptorSetLayout lookup_layout() const;
    [[nodiscard]] VkDescriptorSet lookup_set() const;

private:
    struct DestroyContext {
        void operator()(brume_context* context) const { brume_destroy_context(context); }
    };

    [[nodiscard]] bool takes_strips(const brume_frame& desc) const;

    const gpu::Device& device_;
    std::unique_ptr<brume_context, DestroyContext> context_; // It owns the pack and the views.
    brume_pack* pack_ = nullptr;
    brume_view* view_ = nullptr;
    std::vector<brume_view*> twins_;
    std::vector<gpu::Image> twin_targets_;
    brume_view_desc view_desc_{};
    std::deque<std::shared_ptr<FogCost>> costs_; // Of the frames in flight, oldest first.
};

} // namespace brume::stage
