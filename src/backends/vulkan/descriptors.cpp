#include "backends/vulkan/descriptors.hpp"

#include "gpu/pipelines.hpp"

#include <algorithm>
#include <bit>

namespace brume::vulkan {

FrameSets::FrameSets(const gpu::Device& device) {
    // The most that any one set holds.
    constexpr std::array<VkDescriptorSetLayoutBinding, 5> most = {
        {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
         {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 8},
         {0, VK_DESCRIPTOR_TYPE_SAMPLER, 9},
         {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 112},
         {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 2}}};
    pool_ = gpu::make_descriptor_pool(device, most, max_sets);
}

void FrameSets::write(const brume_plan& plan, Context& context, const ViewResources& resources) {
    const gpu::Device& device = context.device();
    if (set_count_ > max_sets / 2) { // Packs and variants have come and gone.
        device.vk.ResetDescriptorPool(device.handle, pool_.get(), 0);
        set_count_ = 0;
    }
    for (Set& set : std::span(sets_).first(set_count_)) {
        set.bindings = nullptr;
    }
    const auto write_for = [&](const auto& work) {
        write_set(pipeline_of(*work.kernel).set_layout, {work.bindings, work.kernel->slot_count},
                  context, resources);
    };
    std::for_each_n(plan.dispatches, plan.dispatch_count, write_for);
    std::for_each_n(plan.draws, plan.draw_count, write_for);
    if (plan.lookup_bindings != nullptr) {
        write_set(context.lookup_layout(),
                  {plan.lookup_bindings, brume_get_lookup_slots(context.planner()).count}, context,
                  resources);
    }
}

VkDescriptorSet FrameSets::set_for(const brume_binding* bindings) const {
    const auto sets = std::span(sets_).first(set_count_);
    const auto found = std::ranges::find(sets, bindings, &Set::bindings);
    return found != sets.end() && bindings != nullptr ? found->handle : VK_NULL_HANDLE;
}

FrameSets::Set& FrameSets::take_set(const gpu::Device& device, const SetLayout& layout) {
    for (Set& set : std::span(sets_).first(set_count_)) {
        if (set.layout_serial == layout.serial && set.bindings == nullptr) {
            return set;
        }
    }
    VkDescriptorSet handle = gpu::allocate_set(device, pool_.get(), layout.handle.get());
    return sets_[set_count_++] = {layout.serial, handle};
}

void FrameSets::write_set(const SetLayout& layout, std::span<const brume_binding> bindings,
                          Context& context, const ViewResources& resources) {
    if (set_for(bindings.data()) != VK_NULL_HANDLE) {
        return;
    }
    Set& set = take_set(context.device(), layout);
    set.bindings = bindings.data();
    constexpr std::size_t at_once = 32;
    std::array<VkWriteDescriptorSet, at_once> writes;
    std::array<VkDescriptorImageInfo, at_once> images;
    std::uint32_t count = 0;
    const auto apply = [&] {
        context.device().vk.UpdateDescriptorSets(context.device().handle, std::exchange(count, 0),
                                                 writes.data(), 0, nullptr);
    };
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const auto& [slot, resource, image_layout, image] = bindings[i];
        const bool is_own = resource != BRUME_NO_RESOURCE;
        const bool is_placeholder = !is_own && image == 0;
        const VkDescriptorType type = descriptor_type_of(slot->kind);
        const std::uint32_t content =
            is_own ? resources.serial(resource) : std::uint32_t{is_placeholder};
        if (type == VK_DESCRIPTOR_TYPE_SAMPLER ||
            (std::exchange(set.contents.at(i), content) == content && content != 0)) {
            continue;
        }
        writes[count] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                         .dstSet = set.handle,
                         .dstBinding = slot->binding,
                         .descriptorCount = 1,
                         .descriptorType = type,
                         .pImageInfo = &images[count]};
        if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
            type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
            writes[count].pBufferInfo = &resources.buffer(resource);
        } else if (is_own || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
            images[count] = {.imageView = is_own ? resources.image(resource)
                                                 : std::bit_cast<VkImageView>(image),
                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        } else {
            const bool has_layout = !is_placeholder && image_layout != VK_IMAGE_LAYOUT_UNDEFINED;
            images[count] = {.imageView = is_placeholder ? context.stock().placeholder_for(*slot)
                                                         : std::bit_cast<VkImageView>(image),
                             .imageLayout = static_cast<VkImageLayout>(
                                 has_layout ? image_layout : BRUME_LAYOUT_SAMPLED)};
        }
        if (++count == at_once) {
            apply();
        }
    }
    apply();
}

} // namespace brume::vulkan
