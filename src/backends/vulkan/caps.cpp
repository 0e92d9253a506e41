#include "backends/vulkan/caps.hpp"

#include "common/refusal.hpp"

#include <array>
#include <bit>

namespace brume::vulkan {
namespace {

static_assert(BRUME_IMAGE_2D == VK_IMAGE_VIEW_TYPE_2D && BRUME_IMAGE_3D == VK_IMAGE_VIEW_TYPE_3D &&
              BRUME_IMAGE_CUBE == VK_IMAGE_VIEW_TYPE_CUBE &&
              BRUME_IMAGE_2D_ARRAY == VK_IMAGE_VIEW_TYPE_2D_ARRAY);
static_assert(BRUME_LAYOUT_SAMPLED == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
static_assert(BRUME_FORMAT_RG16F == VK_FORMAT_R16G16_SFLOAT &&
              BRUME_FORMAT_R32F == VK_FORMAT_R32_SFLOAT &&
              BRUME_FORMAT_RGBA16F == VK_FORMAT_R16G16B16A16_SFLOAT &&
              BRUME_FORMAT_RGBA32F == VK_FORMAT_R32G32B32A32_SFLOAT &&
              BRUME_FORMAT_RG11B10F == VK_FORMAT_B10G11R11_UFLOAT_PACK32 &&
              BRUME_FORMAT_D16 == VK_FORMAT_D16_UNORM &&
              BRUME_FORMAT_D16_S8 == VK_FORMAT_D16_UNORM_S8_UINT &&
              BRUME_FORMAT_D32F_S8 == VK_FORMAT_D32_SFLOAT_S8_UINT);
static_assert(sizeof(brume_image) == sizeof(VkImageView) && sizeof(brume_rect) == sizeof(VkRect2D));

constexpr std::array<brume_layout, 6> unreadable_layouts = {
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL,
    VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};

// The planner's names for what it refuses, and this back end's.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> field_names = {{
    {"caps.max_group_threads", "physical_device.maxComputeWorkGroupInvocations"},
    {"caps.max_buffer_bytes", "physical_device.maxStorageBufferRange"},
    {"caps.max_shared_bytes", "physical_device.maxComputeSharedMemorySize"},
    {"caps.max_storage_buffers", "physical_device.maxPerStageDescriptorStorageBuffers"},
    {"caps.max_sampled_images", "physical_device.maxPerStageDescriptorSampledImages"},
    {"caps.max_storage_images", "physical_device.maxPerStageDescriptorStorageImages"},
    {"caps.max_samplers", "physical_device.maxPerStageDescriptorSamplers"},
    {"caps.max_loop_turns", "the driver's limit on loop turns"},
    {"tables.depth_2d", "image_slots.shadow_2d"},
    {"tables.depth_array", "image_slots.shadow_2d_array"},
    {"tables.texture_array", "image_slots.texture_2d_array"},
    {"tables.", "image_slots."},
}};

// No call tells an instance's version. But a 1.0 instance leaves these unfilled, if it has the
// function at all, and its devices lack 1.1's commands.
VkPhysicalDeviceSubgroupProperties subgroup_properties(const brume_context_desc& desc) {
    VkPhysicalDeviceSubgroupProperties subgroups{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &subgroups};
    const auto get_properties = instance_function<PFN_vkGetPhysicalDeviceProperties2>(
        desc, "vkGetPhysicalDeviceProperties2");
    if (get_properties != nullptr) {
        get_properties(desc.physical_device, &properties);
    }
    if (subgroups.subgroupSize == 0) {
        ArgumentChecker("").refuse("instance",
                                   "must be made with an apiVersion of Vulkan 1.1 or later",
                                   BRUME_ERROR_LIMIT);
    }
    return subgroups;
}

brume_bool can_store(const brume_context_desc& desc, VkFormat format) {
    VkFormatProperties properties{};
    instance_function<PFN_vkGetPhysicalDeviceFormatProperties>(
        desc, "vkGetPhysicalDeviceFormatProperties")(desc.physical_device, format, &properties);
    return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0;
}

} // namespace

brume_caps caps_of(const brume_context_desc& desc, const gpu::Device& device) {
    if (device.properties.apiVersion < VK_API_VERSION_1_1) {
        ArgumentChecker("").refuse("physical_device", "does not have Vulkan 1.1",
                                   BRUME_ERROR_LIMIT);
    }
    const VkPhysicalDeviceSubgroupProperties subgroups = subgroup_properties(desc);
    const VkPhysicalDeviceLimits& limits = device.properties.limits;
    constexpr VkSubgroupFeatureFlags quads_and_votes =
        VK_SUBGROUP_FEATURE_QUAD_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT;
    constexpr std::uint32_t nvidia = 0x10DE;
    ArgumentChecker("").within<int>("tuning", desc.tuning, BRUME_TUNING_BY_DEVICE,
                                    BRUME_TUNING_PREFETCH_CODE);
    constexpr std::uint32_t lavapipe_loop_turns = 65535;
    return {
        .struct_size = sizeof(brume_caps),
        .max_image_side_2d = limits.maxImageDimension2D,
        .max_image_side_3d = limits.maxImageDimension3D,
        .max_group_threads = limits.maxComputeWorkGroupInvocations,
        .max_buffer_bytes = limits.maxStorageBufferRange,
        .max_shared_bytes = limits.maxComputeSharedMemorySize,
        .max_storage_buffers = limits.maxPerStageDescriptorStorageBuffers,
        .max_sampled_images = limits.maxPerStageDescriptorSampledImages,
        .max_storage_images = limits.maxPerStageDescriptorStorageImages,
        .max_samplers = limits.maxPerStageDescriptorSamplers,
        .max_loop_turns = device.properties.vendorID == VK_VENDOR_ID_MESA ? lavapipe_loop_turns : 0,
        .push_constants = 1,
        .quad_operations = (subgroups.supportedOperations & quads_and_votes) == quads_and_votes &&
                           (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0,
        .stores_rg16f = can_store(desc, VK_FORMAT_R16G16_SFLOAT),
        .stores_rg11b10f = can_store(desc, VK_FORMAT_B10G11R11_UFLOAT_PACK32),
        .composites_in_place = 1,
        .prefetches_code =
            desc.tuning == BRUME_TUNING_PREFETCH_CODE ||
            (desc.tuning == BRUME_TUNING_BY_DEVICE && device.properties.vendorID == nvidia),
        .unreadable_layout_count = unreadable_layouts.size(),
        .unreadable_layouts = unreadable_layouts.data(),
        .clip_y_points_down = 1};
}

brume_table_sizes table_sizes_of(const brume_image_slots& slots) {
    return {.depth_2d = slots.shadow_2d,
            .depth_array = slots.shadow_2d_array,
            .color_2d = slots.shadow_2d,
            .color_array = slots.shadow_2d_array,
            .cookie = slots.shadow_2d,
            .texture_2d = slots.texture_2d,
            .texture_3d = slots.texture_3d,
            .texture_array = slots.texture_2d_array,
            .texture_cube = slots.texture_cube};
}

std::uint32_t timestamp_bits(const brume_context_desc& desc) {
    std::array<VkQueueFamilyProperties, 32> families{};
    std::uint32_t count = families.size();
    instance_function<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
        desc, "vkGetPhysicalDeviceQueueFamilyProperties")(desc.physical_device, &count,
                                                          families.data());
    std::uint32_t bits = 64;
    for (const VkQueueFamilyProperties& family : families) {
        if ((family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
            bits = std::min(bits, family.timestampValidBits);
        }
    }
    return bits;
}

void rethrow(const brume_error& error) {
    const std::string_view field = error.field;
    for (const auto& [planners, own] : field_names) {
        if (field.starts_with(planners)) {
            throw Refusal(make_error(error.result,
                                     std::string(own).append(field.substr(planners.size())),
                                     error.index, error.reason));
        }
    }
    throw Refusal(error);
}

} // namespace brume::vulkan
