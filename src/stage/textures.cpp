#include "stage/textures.hpp"

#include "stage/frame.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace brume::stage {
namespace {

gpu::ImageDesc describe(const scene::Texture& texture, bool srgb) {
    const bool is_volume = texture.kind == scene::TextureKind::volume;
    const VkExtent3D extent{texture.width, texture.height, is_volume ? texture.depth : 1};
    constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (texture.format == scene::TexelFormat::rg16f) {
        return {.format = VK_FORMAT_R16G16_SFLOAT,
                .extent = extent,
                .usage = usage,
                .view_type = VK_IMAGE_VIEW_TYPE_3D};
    }
    const VkFormat eight_bit = srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
    return {.format = texture.format == scene::TexelFormat::rgba8 ? eight_bit
                                                                  : VK_FORMAT_R32G32B32A32_SFLOAT,
            .extent = extent,
            .usage = usage,
            .view_type = view_type_of(texture.kind),
            .layers = is_volume ? 1 : texture.depth,
            .levels = static_cast<std::uint32_t>(
                std::bit_width(std::max({extent.width, extent.height, extent.depth})))};
}

void check_limits(const gpu::ImageDesc& desc, const VkPhysicalDeviceLimits& limits,
                  const scene::Location& location) {
    const std::uint32_t side = std::max({desc.extent.width, desc.extent.height, desc.extent.depth});
    const std::uint32_t max_side = desc.view_type == VK_IMAGE_VIEW_TYPE_3D
                                       ? limits.maxImageDimension3D
                                       : limits.maxImageDimension2D;
    if (side > max_side || desc.layers > limits.maxImageArrayLayers) {
        throw scene::Error(location, "the texture is " + std::to_string(side) +
                                         " texels across with " + std::to_string(desc.layers) +
                                         " layers; this device allows " + std::to_string(max_side) +
                                         " and " + std::to_string(limits.maxImageArrayLayers));
    }
}

VkOffset3D level_end(const VkExtent3D& extent, std::uint32_t level) {
    const auto side = [&](std::uint32_t full) {
        return static_cast<std::int32_t>(std::max(full >> level, 1U));
    };
    return {side(extent.width), side(extent.height), side(extent.depth)};
}

std::vector<std::uint16_t> as_halves(std::span<const std::byte> floats) {
    std::vector<std::uint16_t> halves(floats.size() / sizeof(float));
    for (std::size_t i = 0; i < halves.size(); ++i) {
        float value = 0;
        std::memcpy(&value, &floats[i * sizeof value], sizeof value);
        halves[i] = glm::packHalf1x16(std::clamp(value, -65504.0F, 65504.0F));
    }
    return halves;
}

gpu::Image upload(const GpuDevice& device, const scene::Texture& texture, bool srgb) {
    gpu::ImageDesc desc = describe(texture, srgb);
    // Every device filters 8-bit and half-float texels, but not all filter whole floats.
    const bool halves =
        !device.supports(desc.format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    desc.format = halves ? VK_FORMAT_R16G16B16A16_SFLOAT : desc.format;
    check_limits(desc, device.gpu().properties.limits, texture.location);
    gpu::Image image(device.gpu(), desc);
    const gpu::Buffer staging =
        halves
            ? make_staging(device.gpu(),
                           std::as_bytes(std::span<const std::uint16_t>(as_halves(texture.texels))))
            : make_staging(device.gpu(), texture.texels);

    const auto layers = [&](std::uint32_t level) {
        return VkImageSubresourceLayers{VK_IMAGE_ASPECT_COLOR_BIT, level, 0, desc.layers};
    };
    device.run([&](VkCommandBuffer commands) {
        constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        constexpr VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        for (std::uint32_t level = 0; level < desc.levels; ++level) {
            change_layout(commands, image.handle(), VK_IMAGE_LAYOUT_UNDEFINED, written, level);
            if (level == 0) {
                const VkBufferImageCopy copy{.imageSubresource = layers(0),
                                             .imageExtent = desc.extent};
                vkCmdCopyBufferToImage(commands, staging.handle(), image.handle(), written, 1,
                                       &copy);
            } else {
                const VkImageBlit blit{layers(level - 1),
                                       {{}, level_end(desc.extent, level - 1)},
                                       layers(level),
                                       {{}, level_end(desc.extent, level)}};
                vkCmdBlitImage(commands, image.handle(), read, image.handle(), written, 1, &blit,
                               VK_FILTER_LINEAR);
            }
            change_layout(commands, image.handle(), written, read, level);
        }
        gpu::image_barrier(device.gpu(), commands, image,
                           {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT, read},
                           {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_SHADER_READ_BIT,
                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    });
    return image;
}

} // namespace

VkImageViewType view_type_of(scene::TextureKind kind) {
    static constexpr std::array types{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_3D,
                                      VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_CUBE};
    return types[static_cast<std::size_t>(kind)];
}

gpu::Owned<VkSampler> make_sampler(const gpu::Device& device, VkSamplerAddressMode u,
                                   VkSamplerAddressMode v) {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .addressModeU = u,
                                   .addressModeV = v,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    return make(device, info, vkCreateSampler, vkDestroySampler);
}

gpu::Owned<VkSampler> make_nearest_sampler(const gpu::Device& device) {
    return make(device, VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                vkCreateSampler, vkDestroySampler);
}

Textures::Textures(const GpuDevice& device)
    : device_(device), white_(std::make_shared<scene::Texture>(scene::Texture{
                           .width = 1, .height = 1, .texels = std::vector(4, std::byte{255})})) {}

std::uint32_t Textures::max_side_3d() const {
    return device_.gpu().properties.limits.maxImageDimension3D;
}

VkImageView Textures::frame_view(const scene::TexturePtr& texture) {
    auto found = frames_.find(texture);
    if (found == frames_.end()) {
        found = frames_.emplace(texture, upload(device_, *texture, false)).first;
        // The upload has waited for the device, so nothing still reads these.
        std::erase_if(frames_, [](const auto& frame) { return frame.first.expired(); });
    }
    return found->second.view();
}

VkImageView Textures::view(const scene::TexturePtr& texture, bool srgb) {
    if (texture && texture->format == scene::TexelFormat::rg16f) {
        return frame_view(texture);
    }
    const scene::TexturePtr& source = texture ? texture : white_;
    const std::pair key(source, srgb && source->format == scene::TexelFormat::rgba8);
    auto found = images_.find(key);
    if (found == images_.end()) {
        found = images_.emplace(key, upload(device_, *source, key.second)).first;
        // The upload has waited for the device, so what nothing else holds is no longer in use.
        std::erase_if(images_,
                      [](const auto& entry) { return entry.first.first.use_count() == 1; });
    }
    return found->second.view();
}

} // namespace brume::stage
