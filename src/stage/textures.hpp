// The scene's textures on the GPU.
#pragma once

#include "gpu/resources.hpp"
#include "scene/data/scene.hpp"
#include "stage/gpu_device.hpp"
#include "stage/sky_light.hpp"

#include <map>

namespace brume::stage {

VkImageViewType view_type_of(scene::TextureKind kind);

// Linear filtering with mipmaps.
gpu::Owned<VkSampler> make_sampler(const gpu::Device& device, VkSamplerAddressMode u,
                                   VkSamplerAddressMode v);
// For texelFetch from formats that may not be filterable.
gpu::Owned<VkSampler> make_nearest_sampler(const gpu::Device& device);

class Textures {
public:
    explicit Textures(const GpuDevice& device);

    // A view with mipmaps, in the SHADER_READ_ONLY_OPTIMAL layout. The first call for a texture
    // uploads it and waits. `srgb` decodes 8-bit texels. Null stands for one white texel.
    VkImageView view(const scene::TexturePtr& texture, bool srgb);

    [[nodiscard]] std::uint32_t max_side_3d() const;

    SkyLight sky_light; // It keeps what it has worked out from a panorama.

private:
    VkImageView frame_view(const scene::TexturePtr& texture);

    const GpuDevice& device_;
    scene::TexturePtr white_;
    // sRGB is an image of its own, since its mipmaps must be averaged in linear light.
    std::map<std::pair<scene::TexturePtr, bool>, gpu::Image> images_;
    // The frames of .vdb files, which come and go.
    std::map<std::weak_ptr<const scene::Texture>, gpu::Image, std::owner_less<>> frames_;
};

} // namespace brume::stage
