#include "backends/vulkan/context.hpp"

#include "common/refusal.hpp"

#include <algorithm>

namespace brume::vulkan {
namespace {

gpu::Device make_device(const brume_context_desc& desc) {
    constexpr std::uint32_t max_frames_in_flight = 8;
    const ArgumentChecker check("");
    check.require(desc.get_instance_proc_addr != nullptr, "get_instance_proc_addr", "is required");
    check.require(desc.instance != VK_NULL_HANDLE, "instance", "is required");
    check.require(desc.physical_device != VK_NULL_HANDLE, "physical_device", "is required");
    check.require(desc.device != VK_NULL_HANDLE, "device", "is required");
    check.within("frames_in_flight", desc.frames_in_flight, 1, max_frames_in_flight);
    check.require((desc.memory.allocate == nullptr) == (desc.memory.free == nullptr), "memory",
                  "needs both allocate and free, or neither");
    gpu::Device device(desc.get_instance_proc_addr, desc.instance, desc.physical_device,
                       desc.device);
    device.memory_callbacks = desc.memory;
    device.pipeline_cache = desc.pipeline_cache;
    constexpr std::uint32_t max_queue_families = 8;
    check.limit("queue_family_count", desc.queue_family_count, max_queue_families);
    check.require(desc.queue_families != nullptr || desc.queue_family_count == 0, "queue_families",
                  "must not be null");
    // Vulkan wants each once, and a host's graphics and compute queues may be of one family.
    for (const std::uint32_t family : std::span(desc.queue_families, desc.queue_family_count)) {
        if (std::ranges::count(device.queue_families, family) == 0) {
            device.queue_families.push_back(family);
        }
    }
    return device;
}

brume_planner* make_planner(const brume_context_desc& desc, const gpu::Device& device) {
    const brume_caps caps = caps_of(desc, device);
    const brume_planner_desc planner_desc{sizeof planner_desc, desc.features, &caps,
                                          table_sizes_of(desc.image_slots)};
    brume_planner* planner = nullptr;
    ask_planner(brume_create_planner, &planner_desc, &planner);
    return planner;
}

} // namespace

Context::Context(const brume_context_desc& desc)
    : desc_(desc), device_(make_device(desc)), planner_(make_planner(desc, device_)),
      stock_(device_), maker_(device_, stock_), in_flight_(desc.frames_in_flight) {
    if (desc.debug_labels != VK_FALSE) {
        begin_label_ = instance_function<PFN_vkCmdBeginDebugUtilsLabelEXT>(
            desc, "vkCmdBeginDebugUtilsLabelEXT");
        end_label_ =
            instance_function<PFN_vkCmdEndDebugUtilsLabelEXT>(desc, "vkCmdEndDebugUtilsLabelEXT");
        ArgumentChecker("").require(begin_label_ != nullptr && end_label_ != nullptr,
                                    "debug_labels", "needs an instance with VK_EXT_debug_utils");
    }
    const brume_slot_list lookup = brume_get_lookup_slots(planner());
    lookup_layout_ = maker_.make_set_layout({lookup.slots, lookup.count}, VK_SHADER_STAGE_ALL);
    add_pipelines(brume_get_planner_kernels(planner()));
}

std::shared_ptr<const Pack> Context::make_pack(const brume_pack_desc& desc) {
    auto pack = std::make_shared<Pack>();
    brume_pack* planned = nullptr;
    ask_planner(brume_load_pack, planner(), desc.bytes, desc.byte_count, &planned);
    pack->planned.reset(planned);
    ArgumentChecker("").require(
        (brume_pack_has_visibility(planned) != 0) == (desc.visibility_set_layout != VK_NULL_HANDLE),
        "visibility_set_layout",
        "must be given if, and only if, the pack was compiled with visibility()");
    maker_.add_pipelines(brume_get_pack_kernels(planned), desc.visibility_set_layout,
                         pack->pipelines);
    return pack;
}

void Context::set_scene(const brume_scene& scene, std::shared_ptr<const Pack> pack) {
    const bool was_warned = brume_get_planner_warning(planner()) != nullptr;
    ask_planner(brume_set_planner_scene, planner(), &scene);
    pack_ = std::move(pack);
    ++scene_number_;
    const brume_error* warning = brume_get_planner_warning(planner());
    if (warning != nullptr && !was_warned && desc_.log != nullptr) {
        desc_.log(desc_.log_user, warning);
    }
}

void Context::begin_frame() noexcept {
    if (!std::exchange(is_dropped_, false)) {
        ++frame_;
        in_flight_[slot()].clear();
    }
}

// What the frame was keeping alive may still be in use by those before it, so that stays.
void Context::drop_frame() noexcept {
    is_dropped_ = frame_ != 0;
    stock_.forget(frame_);
}

void Context::keep_alive(std::shared_ptr<const void> object) {
    in_flight_[slot()].push_back(std::move(object));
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

} // namespace brume::vulkan
