// A Vulkan 1.2 instance, device and queue, for the stage and for tests of libbrume.
//
// BRUME_VALIDATE=1 in the environment turns on the validation layer with its synchronization
// checks. Each message goes to standard error and is counted.
#pragma once

#include "gpu/device.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace brume::stage {

struct DeviceOptions {
    std::string name;           // Any part of a device's name, in any case. Empty: the best device.
    bool stage_features = true; // False enables no features at all, which is all libbrume needs.
    // What the window system needs of the instance. With any, the device can make swapchains.
    std::vector<const char*> window_extensions;
    bool multiview = false;
    bool compute_queue = false; // Also take one of a family without graphics, if there is any.
};

struct DeviceInfo {
    std::string name;
    std::string kind;     // "discrete GPU", "integrated GPU", "virtual GPU", "CPU" or "other".
    std::string version;  // Of Vulkan.
    std::string obstacle; // Why the stage cannot use it; empty if it can.
};

// Best first. Throws if there is no driver, saying what to install.
std::vector<DeviceInfo> list_devices();

// From all devices of this process so far, those already destroyed too.
std::uint32_t validation_message_count();

// gpu::create for functions of the loader.
template <typename Info, typename Construct, typename Destroy>
auto make(const gpu::Device& device, const Info& info, Construct construct, Destroy destroy) {
    return gpu::create(device.handle, info, construct, destroy, "creating a Vulkan object");
}

class Instance;

// Use its queue from one thread at a time.
class GpuDevice {
public:
    explicit GpuDevice(const DeviceOptions& options = {});
    GpuDevice(const GpuDevice&) = delete;
    GpuDevice& operator=(const GpuDevice&) = delete;
    ~GpuDevice();

    [[nodiscard]] VkInstance instance() const;
    [[nodiscard]] VkPhysicalDevice physical_device() const { return physical_device_; }
    [[nodiscard]] VkDevice handle() const { return device_.get(); }
    [[nodiscard]] VkQueue queue() const { return queue_; } // Graphics and compute.
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    // queue_family(), unless the options asked for another and there is one.
    [[nodiscard]] std::uint32_t compute_family() const { return compute_family_; }
    [[nodiscard]] const gpu::Device& gpu() const { return *gpu_; }
    [[nodiscard]] std::string name() const { return gpu_->properties.deviceName; }
    [[nodiscard]] bool supports(VkFormat format, VkFormatFeatureFlags features) const;
    [[nodiscard]] bool is_cpu() const;

    // `desc` with this device's handles and its pipeline cache, which is kept on disk.
    [[nodiscard]] brume_context_desc with_handles(brume_context_desc desc) const;

    // Records, submits and waits. What the commands wrote is then visible to the CPU.
    void run(const std::function<void(VkCommandBuffer)>& record) const;
    void wait_idle() const;

private:
    struct DestroyDevice {
        void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
    };

    void create_device(const DeviceOptions& options);
    void load_pipeline_cache();
    void save_pipeline_cache() const;

    std::unique_ptr<Instance> instance_;
    VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
    std::uint32_t queue_family_ = 0;
    std::uint32_t compute_family_ = 0;
    std::unique_ptr<std::remove_pointer_t<VkDevice>, DestroyDevice> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    std::unique_ptr<gpu::Device> gpu_;
    gpu::Owned<VkPipelineCache> pipeline_cache_;
    std::size_t loaded_cache_bytes_ = 0;
};

// A command buffer, and the fence that says when it may be recorded again.
class Commands {
public:
    explicit Commands(const GpuDevice& device);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    [[nodiscard]] VkCommandBuffer handle() const { return buffer_; }

    // Waits for the last submission, and drops any commands that were never submitted.
    void begin();
    void submit(VkSemaphore wait_for = VK_NULL_HANDLE, VkSemaphore signal = VK_NULL_HANDLE);
    void wait();

private:
    const GpuDevice& device_;
    gpu::Owned<VkCommandPool> pool_;
    gpu::Owned<VkFence> fence_;
    VkCommandBuffer buffer_ = VK_NULL_HANDLE;
    bool pending_ = false;
};

} // namespace brume::stage
