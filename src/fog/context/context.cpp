#include "fog/context/context.hpp"

#include "fog/api/refusal.hpp"

#include <numeric>

namespace brume::fog {
namespace {

constexpr std::uint32_t max_frames_in_flight = 8;

const brume_context_desc& checked(const brume_context_desc& desc) {
    const Checker check("");
    check.require(desc.get_instance_proc_addr != nullptr, "get_instance_proc_addr", "is required");
    check.require(desc.instance != VK_NULL_HANDLE, "instance", "is required");
    check.require(desc.physical_device != VK_NULL_HANDLE, "physical_device", "is required");
    check.require(desc.device != VK_NULL_HANDLE, "device", "is required");
    check.within("frames_in_flight", desc.frames_in_flight, 1, max_frames_in_flight);
    check.require((desc.features &
                   (BRUME_FEATURE_FROXEL | BRUME_FEATURE_MARCH | BRUME_FEATURE_REFERENCE)) != 0,
                  "features", "must include FROXEL, MARCH or REFERENCE");
    check.require((desc.memory.allocate == nullptr) == (desc.memory.free == nullptr), "memory",
                  "needs both allocate and free, or neither");
    const auto limit = [&](const char* member, std::uint32_t slots, Table table) {
        Checker("image_slots").limit(member, slots, table_sizes[static_cast<std::size_t>(table)]);
    };
    limit("shadow_2d", desc.image_slots.shadow_2d, Table::depth_2d);
    limit("shadow_2d_array", desc.image_slots.shadow_2d_array, Table::depth_array);
    limit("texture_2d", desc.image_slots.texture_2d, Table::texture_2d);
    limit("texture_3d", desc.image_slots.texture_3d, Table::texture_3d);
    limit("texture_2d_array", desc.image_slots.texture_2d_array, Table::texture_array);
    limit("texture_cube", desc.image_slots.texture_cube, Table::texture_cube);
    return desc;
}

template <typename Function>
Function instance_function(const brume_context_desc& desc, const char* name) {
    return reinterpret_cast<Function>(desc.get_instance_proc_addr(desc.instance, name));
}

bool has_subgroup_operations(const brume_context_desc& desc) {
    VkPhysicalDeviceSubgroupProperties subgroups{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &subgroups};
    const auto get_properties = instance_function<PFN_vkGetPhysicalDeviceProperties2>(
        desc, "vkGetPhysicalDeviceProperties2");
    Checker("").require(get_properties != nullptr, "instance", "must be made for Vulkan 1.2");
    get_properties(desc.physical_device, &properties);
    return (brume_default_requirements().subgroup_operations & ~subgroups.supportedOperations) == 0;
}

gpu::Device make_device(const brume_context_desc& desc) {
    gpu::Device device(desc.get_instance_proc_addr, desc.instance, desc.physical_device,
                       desc.device);
    device.memory_callbacks = desc.memory;
    device.pipeline_cache = desc.pipeline_cache;

    const auto need = [](const char* limit, std::uint32_t has, std::uint32_t needed) {
        if (has < needed) {
            Checker("").refuse("physical_device",
                               std::string("has a ") + limit + " of " + std::to_string(has) +
                                   ", and brume needs " + std::to_string(needed),
                               BRUME_ERROR_LIMIT);
        }
    };
    if (device.properties.apiVersion < VK_API_VERSION_1_2) {
        Checker("").refuse("physical_device", "does not have Vulkan 1.2", BRUME_ERROR_LIMIT);
    }
    if (!has_subgroup_operations(desc)) {
        Checker("").refuse("physical_device", "does not have subgroup quad operations",
                           BRUME_ERROR_LIMIT);
    }
    const VkPhysicalDeviceLimits& limits = device.properties.limits;
    need("maxComputeWorkGroupInvocations", limits.maxComputeWorkGroupInvocations, GROUP_THREADS);
    need("maxComputeSharedMemorySize", limits.maxComputeSharedMemorySize,
         (desc.features & BRUME_FEATURE_SELF_SHADOW) != 0 ? 32768 : 16384);
    need("maxPerStageDescriptorStorageBuffers", limits.maxPerStageDescriptorStorageBuffers, 12);
    need("maxPerStageDescriptorSampledImages", limits.maxPerStageDescriptorSampledImages,
         std::accumulate(table_sizes.begin(), table_sizes.end(), 5U));
    return device;
}

} // namespace

Context::Context(const brume_context_desc& desc)
    : desc_(checked(desc)), device_(make_device(desc)), bindings_(device_),
      idle_set_(device_, bindings_), pipeline_layout_(make_pipeline_layout(VK_NULL_HANDLE)),
      fixed_kernels_(*this), in_flight_(desc.frames_in_flight) {
    if (desc.debug_labels != VK_FALSE) {
        begin_label_ = instance_function<PFN_vkCmdBeginDebugUtilsLabelEXT>(
            desc, "vkCmdBeginDebugUtilsLabelEXT");
        end_label_ =
            instance_function<PFN_vkCmdEndDebugUtilsLabelEXT>(desc, "vkCmdEndDebugUtilsLabelEXT");
        Checker("").require(begin_label_ != nullptr && end_label_ != nullptr, "debug_labels",
                            "needs an instance with VK_EXT_debug_utils");
    }
    if (has(BRUME_FEATURE_SELF_SHADOW) && !can_store(fog_map_format)) {
        Checker("").refuse("features", "has SELF_SHADOW, which needs RG16F storage images",
                           BRUME_ERROR_LIMIT);
    }
    built_in_kernels_ = std::make_shared<const Kernels>(*this);
    set_scene(brume_default_scene(), nullptr);
}

bool Context::can_store(VkFormat format) const {
    VkFormatProperties properties{};
    instance_function<PFN_vkGetPhysicalDeviceFormatProperties>(
        desc_, "vkGetPhysicalDeviceFormatProperties")(desc_.physical_device, format, &properties);
    return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0;
}

gpu::Owned<VkPipelineLayout> Context::make_pipeline_layout(VkDescriptorSetLayout host_set) const {
    const std::array sets = {bindings_.lookup_layout.get(), bindings_.pass_layout.get(), host_set};
    return gpu::make_pipeline_layout(device_,
                                     std::span(sets).first(host_set != VK_NULL_HANDLE ? 3 : 2),
                                     VK_SHADER_STAGE_COMPUTE_BIT, sizeof(glsl::Pass));
}

void Context::set_scene(const brume_scene& given, std::shared_ptr<const Kernels> kernels) {
    if (kernels == nullptr) {
        kernels = built_in_kernels_;
    }
    read_scene(given, desc_, kernels->pack(), spare_scene_);
    std::swap(scene_, spare_scene_);
    kernels_ = std::move(kernels);
    ++scene_number_;
}

void Context::begin_frame() noexcept {
    ++frame_;
    in_flight_[slot()].clear();
}

void Context::keep_alive(std::shared_ptr<const void> object) {
    in_flight_[slot()].push_back(std::move(object));
}

void Context::prepare(VkCommandBuffer commands) {
    if (!std::exchange(are_dummies_prepared_, true)) {
        bindings_.prepare_dummies(device_, commands);
    }
}

void Context::begin_label(VkCommandBuffer commands, const char* name) const {
    if (begin_label_ != nullptr) {
        const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                         .pLabelName = name};
        begin_label_(commands, &label);
    }
}

void Context::end_label(VkCommandBuffer commands) const {
    if (end_label_ != nullptr) {
        end_label_(commands);
    }
}

} // namespace brume::fog
