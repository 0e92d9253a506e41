// What all views on a device share: the planner, pipelines, and the count of frames.
#pragma once

#include "backends/vulkan/caps.hpp"
#include "backends/vulkan/pipelines.hpp"

#include <memory>
#include <vector>

namespace brume::vulkan {

template <auto Destroy>
struct DestroyWith {
    void operator()(auto* object) const { Destroy(object); }
};

struct Pack {
    std::unique_ptr<brume_pack, DestroyWith<brume_unload_pack>> planned;
    Pipelines pipelines;
};

class Context {
public:
    explicit Context(const brume_context_desc& desc);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    [[nodiscard]] const brume_context_desc& desc() const { return desc_; }
    [[nodiscard]] const gpu::Device& device() const { return device_; }
    [[nodiscard]] brume_planner* planner() const { return planner_.get(); }
    [[nodiscard]] Stock& stock() { return stock_; }
    [[nodiscard]] const Stock& stock() const { return stock_; }
    [[nodiscard]] const SetLayout& lookup_layout() const { return lookup_layout_; }

    void add_pipelines(brume_kernel_list kernels) {
        maker_.add_pipelines(kernels, VK_NULL_HANDLE, pipelines_);
    }
    // Any thread may call it.
    std::shared_ptr<const Pack> make_pack(const brume_pack_desc& desc);
    // `pack` is the scene's, or null.
    void set_scene(const brume_scene& scene, std::shared_ptr<const Pack> pack);
    [[nodiscard]] std::uint64_t scene_number() const { return scene_number_; }
    [[nodiscard]] const std::shared_ptr<const Pack>& pack() const { return pack_; }

    void begin_frame() noexcept;
    void drop_frame() noexcept;
    [[nodiscard]] bool is_in_frame() const { return frame_ != 0 && !is_dropped_; }
    [[nodiscard]] std::uint64_t frame() const { return frame_; } // 0 before the first.
    [[nodiscard]] std::uint32_t slot() const {
        return static_cast<std::uint32_t>(frame_ % desc_.frames_in_flight);
    }
    // Holds something until the GPU has finished this frame.
    void keep_alive(std::shared_ptr<const void> object);

    void begin_label(VkCommandBuffer commands, const char* name) const;
    void end_label(VkCommandBuffer commands) const;

private:
    brume_context_desc desc_;
    gpu::Device device_;
    std::unique_ptr<brume_planner, DestroyWith<brume_destroy_planner>> planner_;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label_ = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label_ = nullptr;
    Stock stock_;
    PipelineMaker maker_;
    SetLayout lookup_layout_;
    Pipelines pipelines_;
    std::shared_ptr<const Pack> pack_;
    std::uint64_t scene_number_ = 0;
    std::uint64_t frame_ = 0;
    bool is_dropped_ = false;
    std::vector<std::vector<std::shared_ptr<const void>>> in_flight_; // By slot.
};

} // namespace brume::vulkan
