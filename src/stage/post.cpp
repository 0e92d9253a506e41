#include "stage/post.hpp"

#include "stage/raster.hpp"
#include "stage/textures.hpp"

namespace brume::stage {
namespace {

constexpr std::uint32_t combine_comp[] = {
#include "combine.comp.spv.inc"
};
constexpr std::uint32_t resolve_comp[] = {
#include "resolve.comp.spv.inc"
};
constexpr std::uint32_t bloom_down_comp[] = {
#include "bloom_down.comp.spv.inc"
};
constexpr std::uint32_t bloom_up_comp[] = {
#include "bloom_up.comp.spv.inc"
};
constexpr std::uint32_t develop_comp[] = {
#include "develop.comp.spv.inc"
};

constexpr std::uint32_t group_pixels = 16;
constexpr std::uint32_t push_bytes = 128;
// The widest glow spans about this share of the picture's height, at any resolution.
constexpr std::uint32_t coarsest_bloom_rows = 12;

gpu::Image make_like(const gpu::Device& device, const gpu::Image& model, VkExtent3D extent) {
    return {device,
            {model.desc().format, extent, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}};
}

} // namespace

Post::Post(const gpu::Device& device)
    : device_(device), linear_sampler_(make_sampler(device, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                    VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
      nearest_sampler_(make_nearest_sampler(device)),
      set_layout_(make_layout(device, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                       VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                       VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                       VK_DESCRIPTOR_TYPE_STORAGE_IMAGE})),
      layout_(gpu::make_pipeline_layout(device, std::array{set_layout_.get()},
                                        VK_SHADER_STAGE_COMPUTE_BIT, push_bytes)) {}

void Post::release_images() {
    history_.clear();
    halved_.clear();
    spread_.clear();
}

Descriptor Post::input(const gpu::Image& image) const {
    return gpu::is_depth_format(image.desc().format)
               ? sampled(image.view(), nearest_sampler_.get(), depth_layout)
               : sampled(image.view(), linear_sampler_.get());
}

template <typename Push>
void Post::run(Frame& frame, Kernel kernel, std::array<const gpu::Image*, 3> inputs,
               const Push& push, const gpu::Image& target) {
    if (pipelines_[kernel].get() == VK_NULL_HANDLE) {
        const std::array<gpu::Spirv, count> code{combine_comp, resolve_comp, bloom_down_comp,
                                                 bloom_up_comp, develop_comp};
        pipelines_[kernel] = gpu::make_compute_pipeline(device_, layout_.get(), code[kernel]);
    }
    const auto nth = [&](std::size_t i) { return input(*inputs[inputs[i] != nullptr ? i : 0]); };
    VkDescriptorSet set =
        frame.make_set(set_layout_.get(), {nth(0), nth(1), nth(2), storage(target)});
    VkCommandBuffer commands = frame.commands();
    discard_to_general(commands, target);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_[kernel].get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
    vkCmdDispatch(commands, gpu::divide_up(target.desc().extent.width, group_pixels),
                  gpu::divide_up(target.desc().extent.height, group_pixels), 1);
    full_barrier(device_, commands);
}

void Post::combine(Frame& frame, const gpu::Image& surfaces, const gpu::Image& fog,
                   const gpu::Image& depth, const records::Combine& settings,
                   const gpu::Image& target) {
    run(frame, combining, {&surfaces, &fog, &depth}, settings, target);
}

const gpu::Image& Post::resolve(Frame& frame, const gpu::Image& color, const gpu::Image& depth,
                                const records::Resolve& settings) {
    while (history_.size() < 2) {
        history_.push_back(make_like(device_, color, color.desc().extent));
    }
    std::swap(history_[0], history_[1]);
    run(frame, resolving, {&color, settings.weight < 1 ? &history_[1] : nullptr, &depth}, settings,
        history_[0]);
    return history_[0];
}

const gpu::Image& Post::bloom(Frame& frame, const gpu::Image& color) {
    if (halved_.empty()) {
        VkExtent3D extent = color.desc().extent;
        do {
            extent = {gpu::divide_up(extent.width, 2), gpu::divide_up(extent.height, 2), 1};
            halved_.push_back(make_like(device_, color, extent));
            spread_.push_back(make_like(device_, color, extent));
        } while (extent.height > coarsest_bloom_rows);
    }
    const gpu::Image* latest = &color;
    for (const gpu::Image& level : halved_) {
        run(frame, halving, {latest}, 0, level);
        latest = &level;
    }
    // Every level ends with an equal share of the light.
    for (std::size_t level = halved_.size() - 1; level-- > 0;) {
        const auto coarser_levels = static_cast<float>(halved_.size() - 1 - level);
        run(frame, spreading, {&halved_[level], latest}, coarser_levels / (coarser_levels + 1),
            spread_[level]);
        latest = &spread_[level];
    }
    return *latest;
}

void Post::develop(Frame& frame, const gpu::Image& color, const records::Develop& settings,
                   const gpu::Image& target) {
    run(frame, developing, {&color, settings.bloom > 0 ? &bloom(frame, color) : nullptr}, settings,
        target);
}

} // namespace brume::stage
