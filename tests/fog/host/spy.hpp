// Stands between libbrume and both Vulkan and the heap, to count what it takes and to deny it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <vector>

namespace brume::fog_test {

struct Spy {
    // Counted only during a Watch, and never for what the driver and the layers do.
    long live_objects = 0; // Of Vulkan.
    long live_heap_blocks = 0;
    long allocations = 0; // Calls that can run out of memory, on the heap or in Vulkan.
    long commands = 0;

    long allocations_allowed = -1; // Once `allocations` passes this, all fail. Below 0: none do.
    bool empties_kernels = false;  // New pipelines do nothing, and take no time to build.
    bool is_small_device = false;  // Vulkan 1.1, WebGPU's limits, and no quad operations.
    bool is_first_vulkan = false;  // The instance was made for 1.0.
    bool reads_kernels = false;    // To count these two.
    long images_declared = 0;
    long images_indexed = 0;
    VkPipelineStageFlags barrier_stages = 0;
    std::vector<std::string> labels;
    int open_labels = 0;
};

Spy& spy();

// Marks the calls into libbrume on this thread; Watch(false) marks calls back out of it.
class Watch {
public:
    explicit Watch(bool is_on = true);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

private:
    bool was_on_;
};

// Offers only functions that neither submit nor wait.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spied_proc_addr(VkInstance instance, const char* name);

} // namespace brume::fog_test
