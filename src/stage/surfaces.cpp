#include "stage/surfaces.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace brume::stage {
namespace {

constexpr std::uint32_t shadow_vert[] = {
#include "shadow.vert.spv.inc"
};
constexpr std::uint32_t shadow_frag[] = {
#include "shadow.frag.spv.inc"
};
constexpr std::uint32_t opaque_vert[] = {
#include "opaque.vert.spv.inc"
};
constexpr std::uint32_t opaque_frag[] = {
#include "opaque.frag.spv.inc"
};
constexpr std::uint32_t blend_vert[] = {
#include "blend.vert.spv.inc"
};
constexpr std::uint32_t blend_frag[] = {
#include "blend.frag.spv.inc"
};
constexpr std::uint32_t shade_comp[] = {
#include "shade.comp.spv.inc"
};
constexpr std::uint32_t shade_filtered_comp[] = {
#include "shade_filtered.comp.spv.inc"
};

constexpr VkFormat albedo_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat normal_format = VK_FORMAT_A2B10G10R10_UNORM_PACK32;
constexpr std::uint32_t shade_tile_pixels = 16;
constexpr std::array wrap_modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, // As scene::Wrap.
                                VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};

records::Globals globals_of(const scene::Scene& scene, const DrawList& list, const View& view,
                            const glm::dmat4& clip_from_view, float pre_exposure, VkFormat format) {
    const scene::Background& sky = scene.background;
    return {.view_from_clip = glm::inverse(clip_from_view),
            .world_from_view = glm::transpose(view.view_from_world),
            .ambient = sky.surface_ambient.value_or(scene.fog.ambient) * pre_exposure,
            .max_radiance = format == VK_FORMAT_R16G16B16A16_SFLOAT ? 65504 : 1e30F,
            .sky_tint = (sky.sky == scene::Sky::color ? sky.color : glm::vec3(1)) *
                        (sky.intensity * pre_exposure),
            .sky = static_cast<std::uint32_t>(sky.sky),
            .zenith = sky.zenith,
            .sky_turns = sky.rotation_degrees / 360,
            .horizon = sky.horizon,
            .sun_count = list.sun_count,
            .ground = sky.ground,
            .light_count = static_cast<std::uint32_t>(list.lights.size()),
            .legacy_blending = scene.fog.legacy_blending ? 1U : 0U};
}

template <typename Predicate>
std::vector<std::uint32_t> select(const DrawList& list, Predicate wanted) {
    std::vector<std::uint32_t> instances;
    for (std::uint32_t i = 0; i < list.placements.size(); ++i) {
        if (wanted(list.placements[i])) {
            instances.push_back(i);
        }
    }
    return instances;
}

std::vector<std::uint32_t> select_visible(const DrawList& list, bool blended) {
    return select(list, [&](const Placement& placement) {
        return placement.visible && list.batches[placement.batch].is_blended() == blended;
    });
}

} // namespace

Surfaces::Surfaces(const GpuDevice& device, Textures& textures, VkFormat color_format,
                   const LookupUse& lookup)
    : device_(device), textures_(textures), color_format_(color_format),
      nearest_sampler_(make_nearest_sampler(device.gpu())) {
    for (const VkSamplerAddressMode u : wrap_modes) {
        for (const VkSamplerAddressMode v : wrap_modes) {
            samplers_.push_back(make_sampler(device.gpu(), u, v));
        }
    }
    const VkSamplerCreateInfo compare{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .compareEnable = VK_TRUE,
                                      .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    shadow_sampler_ = make(device.gpu(), compare, vkCreateSampler, vkDestroySampler);
    make_pipelines(lookup);
}

void Surfaces::make_pipelines(const LookupUse& lookup) {
    const gpu::Device& gpu = device_.gpu();
    constexpr VkDescriptorType buffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    surface_set_layout_ =
        make_layout(gpu, {buffer, buffer, buffer, buffer, buffer, texture, texture});
    material_set_layout_ = make_layout(gpu, {texture});
    shade_set_layout_ =
        make_layout(gpu, {texture, texture, texture, texture, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
    const std::array sets{surface_set_layout_.get(), material_set_layout_.get(), lookup.layout};
    draw_layout_ = gpu::make_pipeline_layout(gpu, std::span(sets).first(2),
                                             VK_SHADER_STAGE_VERTEX_BIT, sizeof(glm::mat4));
    const std::array shade_sets{surface_set_layout_.get(), shade_set_layout_.get(), lookup.layout};
    shade_layout_ = gpu::make_pipeline_layout(
        gpu, std::span(shade_sets).first(lookup.filters_light ? 3 : 2), 0, 0);
    shade_pipeline_ = gpu::make_compute_pipeline(
        gpu, shade_layout_.get(),
        lookup.filters_light ? gpu::Spirv(shade_filtered_comp) : gpu::Spirv(shade_comp),
        std::array{lookup.cookie_slots});

    opaque_pass_ = make_render_pass(gpu, std::array{color_format_, albedo_format, normal_format},
                                    Contents::cleared);
    RasterDesc opaque{.pass = opaque_pass_.get(),
                      .layout = draw_layout_.get(),
                      .vertex = opaque_vert,
                      .fragment = opaque_frag,
                      .vertex_bytes = sizeof(Meshes::Vertex),
                      .attributes = Meshes::attributes(),
                      .color_count = 3};
    for (const VkBool32 detailed : {VK_FALSE, VK_TRUE}) {
        opaque.fragment_constant = detailed;
        opaque_pipelines_[detailed] = make_raster_pipeline(gpu, opaque);
    }

    if (lookup.blends) {
        blend_layout_ =
            gpu::make_pipeline_layout(gpu, sets, VK_SHADER_STAGE_VERTEX_BIT, sizeof(glm::mat4));
        blend_pass_ = make_render_pass(gpu, std::array{color_format_}, Contents::kept);
        blend_pipeline_ = make_raster_pipeline(
            gpu, {.pass = blend_pass_.get(),
                  .layout = blend_layout_.get(),
                  .vertex = blend_vert,
                  .fragment = blend_frag,
                  .fragment_constant = lookup.filters_light ? VK_TRUE : VK_FALSE,
                  .vertex_bytes = sizeof(Meshes::Vertex),
                  .attributes = Meshes::attributes(),
                  .color_count = 1,
                  .blend = true});
    }
}

void Surfaces::resize(const gpu::Image& color) {
    const gpu::Device& gpu = device_.gpu();
    const VkExtent3D extent = color.desc().extent;
    extent_ = {extent.width, extent.height};
    const auto image = [&](VkFormat format, VkImageUsageFlags usage) {
        return gpu::Image(gpu, {format, extent, usage | VK_IMAGE_USAGE_SAMPLED_BIT});
    };
    glow_ = image(color_format_, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    albedo_ = image(albedo_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    normal_ = image(normal_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    depth_ = image(depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    opaque_framebuffer_ = make_framebuffer(
        gpu, opaque_pass_.get(),
        std::array{glow_.view(), albedo_.view(), normal_.view(), depth_.view()}, extent_);
    if (blend_pass_.get() != VK_NULL_HANDLE) {
        blend_framebuffer_ = make_framebuffer(gpu, blend_pass_.get(),
                                              std::array{color.view(), depth_.view()}, extent_);
    }
}

void Surfaces::make_shadow_pipelines(VkFormat format) {
    const gpu::Device& gpu = device_.gpu();
    shadow_pass_ = make_render_pass(gpu, {}, Contents::cleared, format);
    RasterDesc shadow{.pass = shadow_pass_.get(),
                      .layout = draw_layout_.get(),
                      .vertex = shadow_vert,
                      .fragment = shadow_frag,
                      .vertex_bytes = sizeof(Meshes::Vertex),
                      .attributes = Meshes::attributes().first(3)};
    for (const VkBool32 detailed : {VK_FALSE, VK_TRUE}) {
        shadow.fragment_constant = detailed;
        shadow.clamp_depth = false;
        lamp_pipelines_[detailed] = make_raster_pipeline(gpu, shadow);
        // Casters between a cascade and the sun are pressed flat onto its near plane.
        shadow.clamp_depth = true;
        sun_pipelines_[detailed] = make_raster_pipeline(gpu, shadow);
    }
}

// With no shadows the image is one texel, for the shaders to have something to bind.
void Surfaces::reserve_shadow_layers(const ShadowPlan& plan) {
    const std::uint32_t count = plan.layer_count;
    const std::uint32_t side = count > 0 ? plan.layer_texels : 1;
    // A cascade's depth is linear, and 16 bits resolve far less than its texels do. Fog reads maps
    // all over, so half the bytes matter.
    const VkFormat format = plan.has_shadowed_lamps ? depth_format : VK_FORMAT_D16_UNORM;
    const gpu::ImageDesc& has = shadow_layers_.desc();
    if (!shadow_targets_.empty() && count <= shadow_targets_.size() &&
        (count == 0 || (side == has.extent.width && format == has.format))) {
        return;
    }
    const gpu::Device& gpu = device_.gpu();
    device_.wait_idle();
    shadow_targets_.clear();
    shadow_layers_ = {};
    make_shadow_pipelines(format);
    shadow_layers_ = gpu::Image(
        gpu, {.format = format,
              .extent = {side, side, 1},
              .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
              .view_type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
              .layers = std::max(count, 1U)});
    for (std::uint32_t layer = 0; layer < shadow_layers_.desc().layers; ++layer) {
        auto view = shadow_layers_.make_view(gpu, VK_IMAGE_VIEW_TYPE_2D, format, layer, 1);
        auto framebuffer =
            make_framebuffer(gpu, shadow_pass_.get(), std::array{view.get()}, {side, side});
        shadow_targets_.push_back({std::move(view), std::move(framebuffer)});
    }
    device_.run([&](VkCommandBuffer commands) {
        gpu::image_barrier(
            gpu, commands, shadow_layers_, {},
            {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT, depth_layout});
    });
}

VkSampler Surfaces::sampler(scene::Wrap u, scene::Wrap v) const {
    return samplers_[static_cast<std::size_t>(u) * wrap_modes.size() + static_cast<std::size_t>(v)]
        .get();
}

void Surfaces::prepare(Frame& frame, const scene::Scene& scene, const DrawList& list,
                       const View& view, const glm::dmat4& clip_from_view, float pre_exposure) {
    meshes_.update(device_, scene);
    reserve_shadow_layers(list.shadows);
    clip_from_world_ = clip_from_view * view.view_from_world;

    const auto texture = [&](const scene::TexturePtr& source, scene::Wrap u, scene::Wrap v) {
        return sampled(textures_.view(source, true), sampler(u, v),
                       VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    };
    const std::vector globals{
        globals_of(scene, list, view, clip_from_view, pre_exposure, color_format_)};
    surface_set_ = frame.make_set(
        surface_set_layout_.get(),
        {frame.upload(globals), frame.upload(list.instances), frame.upload(list.lights),
         frame.upload(list.light_indices), frame.upload(list.shadow_maps),
         sampled(shadow_layers_.view(), shadow_sampler_.get(), depth_layout),
         texture(scene.background.panorama, scene::Wrap::repeat, scene::Wrap::clamp)});
    material_sets_.clear();
    for (const Batch& batch : list.batches) {
        const scene::Material& material = batch.part->material;
        material_sets_.push_back(
            frame.make_set(material_set_layout_.get(),
                           {texture(material.texture, material.wrap_u, material.wrap_v)}));
    }
}

void Surfaces::start_drawing(VkCommandBuffer commands, VkPipelineLayout layout) const {
    meshes_.bind(commands);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &surface_set_,
                            0, nullptr);
}

// Neighbouring instances of one batch share a draw call.
void Surfaces::draw(VkCommandBuffer commands, const DrawList& list, VkPipelineLayout layout,
                    const glm::mat4& clip_from_world, std::span<const std::uint32_t> instances,
                    const std::function<VkPipeline(const Batch&)>& pipeline_for) const {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof clip_from_world,
                       &clip_from_world);
    std::uint32_t bound = UINT32_MAX;
    while (!instances.empty()) {
        const std::uint32_t first = instances.front();
        const std::uint32_t index = list.placements[first].batch;
        const Batch& batch = list.batches[index];
        std::uint32_t count = 1;
        while (count < instances.size() && instances[count] == first + count &&
               first + count < batch.first + batch.count) {
            ++count;
        }
        if (std::exchange(bound, index) != index) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_for(batch));
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1,
                                    &material_sets_[index], 0, nullptr);
        }
        meshes_.draw(commands, batch.part->geometry, first, count);
        instances = instances.subspan(count);
    }
}

void Surfaces::draw_shadows(Frame& frame, const DrawList& list) const {
    VkCommandBuffer commands = frame.commands();
    start_drawing(commands, draw_layout_.get());
    // The plan lists maps in order of layer.
    auto map = list.shadows.maps.begin();
    for (std::uint32_t layer = 0; layer < list.shadows.layer_count; ++layer) {
        begin_pass(commands, shadow_pass_.get(), shadow_targets_[layer].framebuffer.get(),
                   {list.shadows.layer_texels, list.shadows.layer_texels});
        for (; map != list.shadows.maps.end() && map->layer == layer; ++map) {
            const Frustum frustum(map->clip_from_world);
            const Pipelines& pipelines = map->is_cascade ? sun_pipelines_ : lamp_pipelines_;
            set_viewport(commands,
                         {{static_cast<std::int32_t>(map->x), static_cast<std::int32_t>(map->y)},
                          {map->texels, map->texels}});
            draw(commands, list, draw_layout_.get(), map->clip_from_world,
                 select(list,
                        [&](const Placement& placement) {
                            return (placement.casts_on & map->caster_layers) != 0 &&
                                   frustum.may_touch(placement.bounds);
                        }),
                 [&](const Batch& batch) {
                     const bool solid =
                         batch.part->material.alpha_mode == scene::AlphaMode::opaque &&
                         !batch.has_open_backs;
                     return pipelines[solid ? 0 : 1].get();
                 });
        }
        vkCmdEndRenderPass(commands);
    }
}

void Surfaces::draw_opaque(Frame& frame, const DrawList& list) const {
    VkCommandBuffer commands = frame.commands();
    begin_pass(commands, opaque_pass_.get(), opaque_framebuffer_.get(), extent_);
    start_drawing(commands, draw_layout_.get());
    draw(commands, list, draw_layout_.get(), clip_from_world_, select_visible(list, false),
         [&](const Batch& batch) { return opaque_pipelines_[batch.detailed ? 1 : 0].get(); });
    vkCmdEndRenderPass(commands);
}

void Surfaces::shade(Frame& frame, const gpu::Image& target, VkDescriptorSet lookup) const {
    VkCommandBuffer commands = frame.commands();
    VkSampler nearest = nearest_sampler_.get();
    const std::array sets{
        surface_set_,
        frame.make_set(shade_set_layout_.get(),
                       {sampled(glow_.view(), nearest), sampled(albedo_.view(), nearest),
                        sampled(normal_.view(), nearest),
                        sampled(depth_.view(), nearest, depth_layout), storage(target)}),
        lookup};
    discard_to_general(commands, target);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shade_pipeline_.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shade_layout_.get(), 0,
                            lookup != VK_NULL_HANDLE ? 3 : 2, sets.data(), 0, nullptr);
    vkCmdDispatch(commands, gpu::divide_up(extent_.width, shade_tile_pixels),
                  gpu::divide_up(extent_.height, shade_tile_pixels), 1);
    full_barrier(device_.gpu(), commands);
}

void Surfaces::draw_blended(Frame& frame, const DrawList& list, VkDescriptorSet lookup) const {
    const std::vector<std::uint32_t> instances = select_visible(list, true);
    if (instances.empty()) {
        return;
    }
    VkCommandBuffer commands = frame.commands();
    begin_pass(commands, blend_pass_.get(), blend_framebuffer_.get(), extent_);
    start_drawing(commands, blend_layout_.get());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, blend_layout_.get(), 2, 1,
                            &lookup, 0, nullptr);
    draw(commands, list, blend_layout_.get(), clip_from_world_, instances,
         [&](const Batch&) { return blend_pipeline_.get(); });
    vkCmdEndRenderPass(commands);
}

} // namespace brume::stage
