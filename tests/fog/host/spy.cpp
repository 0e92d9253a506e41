#include "fog/host/spy.hpp"

#include <cstdlib>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace brume::fog_test {
namespace {

constexpr std::uint32_t empty_kernel[] = {
#include "empty.comp.spv.inc"
};

thread_local bool is_watched = false;
PFN_vkCmdBeginDebugUtilsLabelEXT real_begin_label = nullptr;
PFN_vkCmdEndDebugUtilsLabelEXT real_end_label = nullptr;

bool may_allocate() {
    return !is_watched || ++spy().allocations <= spy().allocations_allowed ||
           spy().allocations_allowed < 0;
}

enum class Effect { none, allocates, creates, destroys, records };

template <auto Function, Effect Does, typename Result, typename... Arguments>
VKAPI_ATTR Result VKAPI_CALL intercept(Arguments... arguments) {
    if constexpr (Does == Effect::allocates || Does == Effect::creates) {
        if (!may_allocate()) {
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        }
    }
    if (is_watched) {
        spy().live_objects += (Does == Effect::creates) - (Does == Effect::destroys);
        spy().commands += Does == Effect::records;
    }
    const Watch in_driver(false);
    return Function(arguments...);
}

template <auto Function, Effect Does, typename Result, typename... Arguments>
PFN_vkVoidFunction hook(Result(VKAPI_PTR* /*signature*/)(Arguments...)) {
    return reinterpret_cast<PFN_vkVoidFunction>(&intercept<Function, Does, Result, Arguments...>);
}

// Indexing an array of images by a variable needs a feature, and the layer does not check for it.
void note_images(std::span<const std::uint32_t> words) {
    enum : std::uint8_t { op_variable = 59, op_access_chain = 65 };
    constexpr std::uint32_t uniform_constant_storage = 0;
    constexpr std::size_t header_words = 5;
    std::vector<bool> is_image(words[3]);
    for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16) {
        const std::uint32_t opcode = words[at] & 0xFFFF;
        if (opcode == op_variable && words[at + 3] == uniform_constant_storage) {
            is_image[words[at + 2]] = true;
            ++spy().images_declared;
        } else if (opcode == op_access_chain && is_image[words[at + 3]]) {
            ++spy().images_indexed;
        }
    }
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
    VkShaderModuleCreateInfo info = *given;
    if (spy().reads_kernels) {
        note_images({info.pCode, info.codeSize / sizeof *info.pCode});
    }
    if (spy().empties_kernels) {
        info.codeSize = sizeof empty_kernel;
        info.pCode = empty_kernel;
    }
    return vkCreateShaderModule(device, &info, allocator, module);
}

template <typename... Rest>
void barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
             Rest... rest) {
    spy().barrier_stages |= before | after;
    vkCmdPipelineBarrier(commands, before, after, rest...);
}

void get_limits(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    vkGetPhysicalDeviceProperties(device, properties);
    if (spy().is_small_device) {
        properties->apiVersion = VK_API_VERSION_1_1;
        properties->limits.maxPerStageDescriptorSampledImages = 16;
        properties->limits.maxPerStageDescriptorStorageBuffers = 8;
        properties->limits.maxPerStageDescriptorStorageImages = 4;
        properties->limits.maxComputeSharedMemorySize = 16384;
    }
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
    if (!spy().is_first_vulkan) { // Its loader ignores the chain.
        vkGetPhysicalDeviceProperties2(device, properties);
    }
    if (spy().is_small_device) {
        static_cast<VkPhysicalDeviceSubgroupProperties*>(properties->pNext)->supportedOperations =
            VK_SUBGROUP_FEATURE_BASIC_BIT;
    }
}

void begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
    spy().labels.emplace_back(label->pLabelName);
    ++spy().open_labels;
    real_begin_label(commands, label);
}

void end_label(VkCommandBuffer commands) {
    --spy().open_labels;
    real_end_label(commands);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkDevice /*device*/, const char* wanted) {
    const std::string_view name = wanted;
    constexpr PFN_vkCmdPipelineBarrier noted_barrier = barrier;
#define OFFER_AS(function, replacement, effect)                     \
    if (name == #function) {                                        \
        return hook<replacement, Effect::effect>(PFN_##function{}); \
    }
#define OFFER(function, effect) OFFER_AS(function, function, effect)
#define OFFER_OBJECT(type) OFFER(vkCreate##type, creates) OFFER(vkDestroy##type, destroys)
    // clang-format off
    OFFER_AS(vkGetDeviceProcAddr, find, none)
    OFFER_AS(vkCreateShaderModule, create_module, creates) OFFER(vkDestroyShaderModule, destroys)
    OFFER_AS(vkGetPhysicalDeviceProperties2, get_properties, none)
    OFFER_AS(vkCmdPipelineBarrier, noted_barrier, records)
    OFFER_AS(vkCmdBeginDebugUtilsLabelEXT, begin_label, records)
    OFFER_AS(vkCmdEndDebugUtilsLabelEXT, end_label, records)
    OFFER_OBJECT(Buffer) OFFER_OBJECT(Image) OFFER_OBJECT(ImageView) OFFER_OBJECT(Sampler)
    OFFER_OBJECT(DescriptorPool) OFFER_OBJECT(DescriptorSetLayout) OFFER_OBJECT(PipelineLayout)
    OFFER_OBJECT(QueryPool)
    OFFER(vkCreateComputePipelines, creates) OFFER(vkDestroyPipeline, destroys)
    OFFER(vkAllocateMemory, creates) OFFER(vkFreeMemory, destroys)
    OFFER(vkAllocateDescriptorSets, allocates) OFFER(vkMapMemory, allocates)
    OFFER(vkBindBufferMemory, allocates) OFFER(vkBindImageMemory, allocates)
    OFFER(vkCmdBindDescriptorSets, records) OFFER(vkCmdBindPipeline, records)
    OFFER(vkCmdDispatch, records) OFFER(vkCmdDispatchIndirect, records)
    OFFER(vkCmdFillBuffer, records) OFFER(vkCmdCopyBuffer, records)
    OFFER(vkCmdPushConstants, records) OFFER(vkCmdResetQueryPool, records)
    OFFER(vkCmdWriteTimestamp, records) OFFER(vkCreateGraphicsPipelines, creates)
    OFFER(vkCmdDraw, records) OFFER(vkCmdSetScissor, records) OFFER(vkCmdSetViewport, records)
    OFFER(vkGetBufferMemoryRequirements, none) OFFER(vkGetImageMemoryRequirements, none)
    OFFER(vkGetQueryPoolResults, none) OFFER(vkUpdateDescriptorSets, none)
    OFFER_AS(vkGetPhysicalDeviceProperties, get_limits, none) OFFER(vkGetPhysicalDeviceMemoryProperties, none)
    OFFER(vkGetPhysicalDeviceFormatProperties, none) OFFER(vkResetDescriptorPool, none)
    OFFER(vkGetPhysicalDeviceQueueFamilyProperties, none)
    return nullptr;
    // clang-format on
}

void* allocate(std::size_t size) {
    if (!may_allocate()) {
        return nullptr;
    }
    if (is_watched) {
        ++spy().live_heap_blocks;
    }
    return std::malloc(size + (size == 0));
}

void release(void* block) {
    if (is_watched && block != nullptr) {
        --spy().live_heap_blocks;
    }
    std::free(block);
}

} // namespace

Spy& spy() {
    static Spy instance;
    return instance;
}

Watch::Watch(bool is_on) : was_on_(std::exchange(is_watched, is_on)) {}

Watch::~Watch() {
    is_watched = was_on_;
}

PFN_vkVoidFunction spied_proc_addr(VkInstance instance, const char* name) {
    const Watch in_driver(false);
    real_begin_label = reinterpret_cast<PFN_vkCmdBeginDebugUtilsLabelEXT>(
        vkGetInstanceProcAddr(instance, "vkCmdBeginDebugUtilsLabelEXT"));
    real_end_label = reinterpret_cast<PFN_vkCmdEndDebugUtilsLabelEXT>(
        vkGetInstanceProcAddr(instance, "vkCmdEndDebugUtilsLabelEXT"));
    return find(VK_NULL_HANDLE, name);
}

} // namespace brume::fog_test

// These replace the standard ones in the whole program, libbrume included.
void* operator new(std::size_t size) {
    void* block = brume::fog_test::allocate(size);
    return block != nullptr ? block : throw std::bad_alloc();
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return brume::fog_test::allocate(size);
}

void operator delete(void* block) noexcept {
    brume::fog_test::release(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
    brume::fog_test::release(block);
}
