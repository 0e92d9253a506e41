#include "fog/context/bindings.hpp"

#include "gpu/pipelines.hpp"

namespace brume::fog {
namespace {

constexpr std::uint32_t linear_bit = 1;
constexpr std::uint32_t mipmap_bit = 2;
constexpr std::uint32_t repeat_bit = 4;

gpu::Owned<VkSampler> make_sampler(const gpu::Device& device, std::uint32_t bits, bool compares) {
    const VkFilter filter = (bits & linear_bit) != 0 ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    const bool has_mipmaps = (bits & mipmap_bit) != 0;
    const VkSamplerAddressMode address = (bits & repeat_bit) != 0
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

} // namespace

Bindings::Bindings(const gpu::Device& device)
    : compare_sampler(make_sampler(device, linear_bit, true)),
      depth_dummy_(device, {.format = VK_FORMAT_D16_UNORM, .usage = VK_IMAGE_USAGE_SAMPLED_BIT}),
      color_dummy_(device, {.format = VK_FORMAT_R8G8B8A8_UNORM,
                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                            .view_type = VK_IMAGE_VIEW_TYPE_CUBE,
                            .layers = 6}),
      volume_dummy_(device, {.format = VK_FORMAT_R8G8B8A8_UNORM,
                             .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                             .view_type = VK_IMAGE_VIEW_TYPE_3D}) {
    const auto view_of = [&](const gpu::Image& image, VkImageViewType type) {
        return image.make_view(device, type, image.desc().format, 0,
                               type == VK_IMAGE_VIEW_TYPE_CUBE ? 6 : 1);
    };
    dummy_views_ = {view_of(depth_dummy_, VK_IMAGE_VIEW_TYPE_2D),
                    view_of(depth_dummy_, VK_IMAGE_VIEW_TYPE_2D_ARRAY),
                    view_of(color_dummy_, VK_IMAGE_VIEW_TYPE_2D),
                    view_of(color_dummy_, VK_IMAGE_VIEW_TYPE_2D_ARRAY),
                    view_of(color_dummy_, VK_IMAGE_VIEW_TYPE_2D),
                    view_of(volume_dummy_, VK_IMAGE_VIEW_TYPE_3D),
                    view_of(color_dummy_, VK_IMAGE_VIEW_TYPE_2D_ARRAY),
                    view_of(color_dummy_, VK_IMAGE_VIEW_TYPE_CUBE)};

    std::array<VkSampler, 8> samplers{};
    for (std::uint32_t bits = 0; bits < samplers.size(); ++bits) {
        texture_samplers[bits] = make_sampler(device, bits, false);
        samplers[bits] = texture_samplers[bits].get();
    }
    const VkSampler* nearest = samplers.data();
    VkSampler compare = compare_sampler.get();

    VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;
    const auto add = [&](auto binding, VkDescriptorType type, const VkSampler* immutable = nullptr,
                         std::uint32_t count = 1) {
        all.push_back({static_cast<std::uint32_t>(binding), type, count, stages, immutable});
    };
    const auto add_tables = [&](auto first_binding, std::span<const std::uint32_t> sizes) {
        for (std::uint32_t i = 0; i < sizes.size(); ++i) {
            add(static_cast<std::uint32_t>(first_binding) + i, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                nullptr, sizes[i]);
        }
    };

    add(LookupBinding::frame, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    for (const LookupBinding binding :
         {LookupBinding::lights, LookupBinding::shadow_maps, LookupBinding::bins,
          LookupBinding::columns, LookupBinding::grid, LookupBinding::scattering,
          LookupBinding::cookies, LookupBinding::fog_maps}) {
        add(binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    }
    add(LookupBinding::compare_sampler, VK_DESCRIPTOR_TYPE_SAMPLER, &compare);
    add(LookupBinding::nearest_sampler, VK_DESCRIPTOR_TYPE_SAMPLER, nearest);
    add(LookupBinding::clamp_sampler, VK_DESCRIPTOR_TYPE_SAMPLER, &samplers[linear_bit]);
    add(LookupBinding::repeat_sampler, VK_DESCRIPTOR_TYPE_SAMPLER,
        &samplers[linear_bit | repeat_bit]);
    add(LookupBinding::fog_map_atlas, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
    add_tables(LookupBinding::first_table, std::span(table_sizes).first(shadow_table_count));
    stages = VK_SHADER_STAGE_COMPUTE_BIT;
    add(LookupBinding::core_light, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    lookup_layout = gpu::make_set_layout(device, all);

    const std::size_t lookup_count = all.size();
    for (const PassBinding binding :
         {PassBinding::depth, PassBinding::depth_samples, PassBinding::ray_nearness}) {
        add(binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, nearest);
    }
    add(PassBinding::ray_fog, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &samplers[linear_bit]);
    for (const PassBinding binding :
         {PassBinding::target, PassBinding::ray_fog_out, PassBinding::ray_nearness_out,
          PassBinding::resolved_depth, PassBinding::fog_map_atlas}) {
        add(binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    }
    for (const PassBinding binding :
         {PassBinding::volumes, PassBinding::band, PassBinding::uniform_words}) {
        add(binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    }
    add(PassBinding::history, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    add(PassBinding::texture_samplers, VK_DESCRIPTOR_TYPE_SAMPLER, samplers.data(),
        samplers.size());
    add_tables(PassBinding::first_table, std::span(table_sizes).subspan(shadow_table_count));
    pass_layout = gpu::make_set_layout(device, std::span(all).subspan(lookup_count));
}

void Bindings::prepare_dummies(const gpu::Device& device, VkCommandBuffer commands) const {
    for (const gpu::Image* image : {&depth_dummy_, &color_dummy_, &volume_dummy_}) {
        gpu::image_barrier(device, commands, *image, {},
                           {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_SHADER_READ_BIT,
                            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    }
}

VkDescriptorImageInfo Bindings::dummy(Table table) const {
    return {VK_NULL_HANDLE, dummy_views_[static_cast<std::size_t>(table)].get(),
            VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

} // namespace brume::fog
