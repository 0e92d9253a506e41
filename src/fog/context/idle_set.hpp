#pragma once

#include "fog/context/bindings.hpp"

namespace brume::fog {

// A stand-in for set 0 whose buffers hold only zeros. To the composite that is a frame with no
// pixels: it runs through its code, and touches nothing that another pass writes.
class IdleSet {
public:
    IdleSet(const gpu::Device& device, const Bindings& bindings);

    [[nodiscard]] VkDescriptorSet handle() const { return set_; }

private:
    gpu::Buffer zeros_;
    gpu::Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_;
};

} // namespace brume::fog
