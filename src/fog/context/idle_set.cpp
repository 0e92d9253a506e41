#include "fog/context/idle_set.hpp"

#include "gpu/pipelines.hpp"

#include <algorithm>

namespace brume::fog {

IdleSet::IdleSet(const gpu::Device& device, const Bindings& bindings)
    : zeros_(device, std::max(sizeof(glsl::BrumeFrame), glsl::core_slot_bytes),
             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
             gpu::MemoryUse::upload),
      pool_(gpu::make_descriptor_pool(device, bindings.all, 1)),
      set_(gpu::allocate_set(device, pool_.get(), bindings.lookup_layout.get())) {
    std::ranges::fill(zeros_.mapped(), std::byte{0});
    const VkDescriptorBufferInfo zeros{zeros_.handle(), 0, VK_WHOLE_SIZE};
    for (const LookupBinding binding :
         {LookupBinding::frame, LookupBinding::bins, LookupBinding::columns, LookupBinding::grid,
          LookupBinding::core_light}) {
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set_,
                                         .dstBinding = static_cast<std::uint32_t>(binding),
                                         .descriptorCount = 1,
                                         .descriptorType = binding == LookupBinding::frame
                                                               ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                               : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         .pBufferInfo = &zeros};
        device.vk.UpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
    }
}

} // namespace brume::fog
