// libbrume's fog for a depth map that is in the CPU's memory.
#pragma once

#include "apply/fog/casters.hpp"
#include "apply/plate/color.hpp"
#include "stage/fog.hpp"

#include <mutex>
#include <semaphore>

namespace brume::apply {

// What casts shadows into the fog. `depth` is the meshes and the picture's own depth.
enum class Shadows : std::uint8_t { meshes, depth, none };

struct FogRequest {
    const Camera& camera;
    const cv::Mat1f& view_depth;
    double time = 0;
    stage::Progress progress;
};

class FogPass {
public:
    // Throws scene::Error for a value that libbrume refuses.
    FogPass(const stage::GpuDevice& device, scene::Scene scene, stage::ShaderPack pack,
            Shadows shadows);

    // Calls `use` with the fog. Threads may share a pass: they take turns on the GPU alone.
    void draw(const FogRequest& request, const std::function<void(FogImage)>& use);
    // For the transmittance that it gives.
    glm::vec3 tint_exponents(double time);

private:
    // Memory that the CPU and the GPU both reach. It is slow to allocate, so threads share a few.
    struct Transfer {
        gpu::Buffer depth;
        gpu::Buffer fog;
    };
    static constexpr std::ptrdiff_t max_transfers = 4;
    class Lease;

    void resize(glm::uvec2 size);
    void set_scene(double time, const glm::dvec3& origin, const ShadowCasters* casters);
    void draw_sample(const FogRequest& request, const Transfer& transfer, std::uint32_t sample,
                     float pre_exposure);
    void draw_mean(const FogRequest& request, const Transfer& transfer, float pre_exposure,
                   std::span<glm::vec4> fog);

    const stage::GpuDevice& device_;
    std::counting_semaphore<max_transfers> free_transfers_{max_transfers};
    std::mutex transfers_mutex_;
    std::vector<Transfer> transfers_;

    std::mutex gpu_mutex_; // For all that follows.
    scene::Scene scene_;
    stage::ShaderPack pack_;
    float first_pre_exposure_;
    stage::Textures textures_;
    stage::Fog fog_;
    bool depth_casts_ = false; // It is then the scene's last mesh.
    std::optional<ShadowCasters> casters_;
    gpu::Image depth_;
    gpu::Image target_;
    stage::Frame frame_;
};

} // namespace brume::apply
