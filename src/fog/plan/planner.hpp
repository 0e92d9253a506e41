// What all views of a planner share: the kernels and the scene.
#pragma once

#include "fog/inputs/scene.hpp"
#include "fog/kernels/catalogue.hpp"

#include <memory>

namespace brume::fog {

class Planner {
public:
    explicit Planner(const brume_planner_desc& desc);
    Planner(const Planner&) = delete;
    Planner& operator=(const Planner&) = delete;

    [[nodiscard]] const Abilities& abilities() const { return abilities_; }
    [[nodiscard]] const PackKernels& built_in() const { return built_in_; }
    [[nodiscard]] std::span<const brume_slot> lookup() const { return lookup_; }
    Kernel& fixed_kernel(FixedKernel kernel, const Options& options) {
        return fixed_.get(source_of(kernel), options, abilities_.caps);
    }

    // `pack` may be null.
    void set_scene(const brume_scene& given, std::shared_ptr<const PackKernels> pack);
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] std::uint64_t scene_number() const { return scene_number_; }
    // The scene's pack if it has anything to add to such a frame, since the built-in one is
    // smaller.
    [[nodiscard]] const PackKernels& kernels_for(bool has_shaders) const;

private:
    Abilities abilities_;
    PackKernels built_in_;
    KernelStore fixed_;
    std::vector<brume_slot> lookup_;
    std::shared_ptr<const PackKernels> pack_;
    Scene scene_;
    Scene spare_scene_; // A new scene is checked into this, so that a refusal changes nothing.
    std::uint64_t scene_number_ = 0;
};

} // namespace brume::fog
