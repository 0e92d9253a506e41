// What all views on a device share: layouts, pipelines, the scene and the count of frames.
#pragma once

#include "fog/context/bindings.hpp"
#include "fog/context/idle_set.hpp"
#include "fog/context/kernels.hpp"
#include "fog/scene/scene.hpp"

#include <memory>
#include <vector>

namespace brume::fog {

inline constexpr VkFormat fog_map_format = VK_FORMAT_R16G16_SFLOAT;

class Context {
public:
    explicit Context(const brume_context_desc& desc);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    [[nodiscard]] const brume_context_desc& desc() const { return desc_; }
    [[nodiscard]] bool has(brume_feature feature) const { return (desc_.features & feature) != 0; }
    [[nodiscard]] const gpu::Device& device() const { return device_; }
    [[nodiscard]] const Bindings& bindings() const { return bindings_; }
    [[nodiscard]] VkDescriptorSet idle_set() const { return idle_set_.handle(); }
    [[nodiscard]] FixedKernels& fixed_kernels() { return fixed_kernels_; }
    [[nodiscard]] bool can_store(VkFormat format) const;

    // All of these agree on sets 0 and 1 and on the push constants. Set 2 is optional.
    [[nodiscard]] gpu::Owned<VkPipelineLayout>
    make_pipeline_layout(VkDescriptorSetLayout host_set) const;
    [[nodiscard]] VkPipelineLayout pipeline_layout() const { return pipeline_layout_.get(); }

    // Null kernels stand for the built-in ones.
    void set_scene(const brume_scene& given, std::shared_ptr<const Kernels> kernels);
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] std::uint64_t scene_number() const { return scene_number_; }
    [[nodiscard]] const std::shared_ptr<const Kernels>& kernels() const { return kernels_; }

    void begin_frame() noexcept;
    [[nodiscard]] std::uint64_t frame() const { return frame_; } // 0 before the first.
    [[nodiscard]] std::uint32_t slot() const {
        return static_cast<std::uint32_t>(frame_ % desc_.frames_in_flight);
    }
    // Holds something until the GPU has finished this frame.
    void keep_alive(std::shared_ptr<const void> object);

    // To be recorded before any pass.
    void prepare(VkCommandBuffer commands);
    void begin_label(VkCommandBuffer commands, const char* name) const;
    void end_label(VkCommandBuffer commands) const;

private:
    brume_context_desc desc_;
    gpu::Device device_;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label_ = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label_ = nullptr;
    Bindings bindings_;
    IdleSet idle_set_;
    gpu::Owned<VkPipelineLayout> pipeline_layout_;
    FixedKernels fixed_kernels_;
    std::shared_ptr<const Kernels> built_in_kernels_;
    std::shared_ptr<const Kernels> kernels_;
    Scene scene_;
    Scene spare_scene_; // A new scene is checked into this, so that a refusal changes nothing.
    std::uint64_t scene_number_ = 0;
    std::uint64_t frame_ = 0;
    bool are_dummies_prepared_ = false;
    std::vector<std::vector<std::shared_ptr<const void>>> in_flight_; // By slot.
};

} // namespace brume::fog
