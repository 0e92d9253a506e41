#include "backends/vulkan/stock.hpp"

namespace brume::vulkan {
namespace {

gpu::Owned<VkSampler> make_sampler(const gpu::Device& device, std::uint32_t mode, bool compares) {
    const VkFilter filter =
        (mode & BRUME_SAMPLER_LINEAR) != 0 ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    const bool has_mipmaps = (mode & BRUME_SAMPLER_MIPMAPS) != 0;
    const VkSamplerAddressMode address = (mode & BRUME_SAMPLER_REPEAT) != 0
                                             ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                             : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .mipmapMode = has_mipmaps ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                             : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                   .addressModeU = address,
                                   .addressModeV = address,
                                   .addressModeW = address,
                                   .compareEnable = static_cast<VkBool32>(compares),
                                   .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                   .maxLod = has_mipmaps ? VK_LOD_CLAMP_NONE : 0};
    return gpu::create(device.handle, info, device.vk.CreateSampler, device.vk.DestroySampler,
                       "vkCreateSampler");
}

gpu::Owned<VkImageView> first_layer_as(const gpu::Device& device, const gpu::Image& image,
                                       VkImageViewType type) {
    return image.make_view(device, type, image.desc().format, 0, 1);
}

} // namespace

Stock::Stock(const gpu::Device& device)
    : depth_(device, {.format = VK_FORMAT_D16_UNORM, .usage = VK_IMAGE_USAGE_SAMPLED_BIT}),
      cube_(device, {.format = VK_FORMAT_R8G8B8A8_UNORM,
                     .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                     .view_type = VK_IMAGE_VIEW_TYPE_CUBE,
                     .layers = 6}),
      volume_(device, {.format = VK_FORMAT_R8G8B8A8_UNORM,
                       .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                       .view_type = VK_IMAGE_VIEW_TYPE_3D}),
      depth_array_(first_layer_as(device, depth_, VK_IMAGE_VIEW_TYPE_2D_ARRAY)),
      color_2d_(first_layer_as(device, cube_, VK_IMAGE_VIEW_TYPE_2D)),
      color_array_(first_layer_as(device, cube_, VK_IMAGE_VIEW_TYPE_2D_ARRAY)) {
    for (std::uint32_t index = 0; index < samplers_.size(); ++index) {
        const bool compares = index == compare_sampler;
        owned_samplers_[index] =
            make_sampler(device, compares ? BRUME_SAMPLER_LINEAR : index, compares);
        samplers_[index] = owned_samplers_[index].get();
    }
}

void Stock::prepare(const gpu::Device& device, VkCommandBuffer commands, std::uint64_t frame) {
    if (prepared_in_ != 0) {
        return;
    }
    prepared_in_ = frame;
    for (const gpu::Image* image : {&depth_, &cube_, &volume_}) {
        gpu::image_barrier(device, commands, *image, {},
                           {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_SHADER_READ_BIT,
                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    }
}

const VkSampler* Stock::sampler_for(const brume_slot& slot) const {
    if (slot.kind == BRUME_SLOT_COMPARE_SAMPLER) {
        return &samplers_[compare_sampler];
    }
    return slot.kind == BRUME_SLOT_SAMPLER ? &samplers_[slot.sampler_mode] : nullptr;
}

VkImageView Stock::placeholder_for(const brume_slot& slot) const {
    const bool is_depth = slot.kind == BRUME_SLOT_DEPTH_IMAGE;
    switch (slot.image_type) {
    case BRUME_IMAGE_3D:
        return volume_.view();
    case BRUME_IMAGE_CUBE:
        return cube_.view();
    case BRUME_IMAGE_2D_ARRAY:
        return is_depth ? depth_array_.get() : color_array_.get();
    default:
        return is_depth ? depth_.view() : color_2d_.get();
    }
}

} // namespace brume::vulkan
