#include "stage/renderer.hpp"

#include "common/tint.hpp"
#include "scene/moment.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cstring>

namespace brume::stage {
namespace {

constexpr float taa_weight = 0.08F;

bool has_blended_parts(const scene::Scene& scene) {
    return std::ranges::any_of(scene.meshes, [](const scene::Mesh& mesh) {
        return mesh.visible && std::ranges::any_of(mesh.parts, [](const scene::Part& part) {
                   return part.material.alpha_mode == scene::AlphaMode::blend;
               });
    });
}

brume_inspect inspect_for(Show show) {
    switch (show) {
    case Show::density:
        return BRUME_INSPECT_DENSITY;
    case Show::lamps:
        return BRUME_INSPECT_LAMP_COUNT;
    case Show::volumes:
        return BRUME_INSPECT_VOLUME_COUNT;
    default:
        return BRUME_INSPECT_NONE;
    }
}

// How the stage itself is to turn the fog's image into the picture, if libbrume does not.
std::optional<std::uint32_t> combine_mode(const scene::Scene& scene, Show show) {
    switch (show) {
    case Show::picture:
        return scene.fog.legacy_blending ? std::optional(records::combine_legacy) : std::nullopt;
    case Show::light:
        return records::combine_light;
    case Show::transmittance:
        return records::combine_transmittance;
    case Show::depth:
        return records::combine_depth;
    default:
        return std::nullopt;
    }
}

bool shows_radiance(Show show) {
    return show == Show::picture || show == Show::light;
}

// The R2 sequence, which starts at the pixel's centre and covers it evenly at any length.
glm::dvec2 jitter_pixels(std::uint32_t number) {
    const glm::dvec2 step(0.7548776662466927, 0.5698402909980532);
    return glm::fract(0.5 + step * static_cast<double>(number)) - 0.5;
}

records::Develop develop_settings(const scene::PostSettings& post, Encoding encoding, Show show) {
    records::Develop settings{.scale = 1,
                              .tone_mapper = records::tone_linear,
                              .encode_srgb = encoding == Encoding::display ? 1U : 0U};
    if (encoding == Encoding::model || show == Show::transmittance) {
        return settings;
    }
    if (shows_radiance(show)) {
        settings.scale = post.exposure;
        settings.bloom = post.bloom;
        settings.tone_mapper = static_cast<std::uint32_t>(post.tone_mapper);
        settings.white = post.white.value_or(0);
        settings.agx_contrast = post.agx_contrast;
    } else {
        settings.scale = show == Show::density ? 100 : 4;
        settings.tone_mapper = records::tone_heat;
    }
    return settings;
}

float brightest(const glm::vec3& color) {
    return std::max({std::abs(color.r), std::abs(color.g), std::abs(color.b)});
}

// Not every device can blend and filter whole floats.
VkFormat color_format(const GpuDevice& device, const RenderOptions& options) {
    constexpr VkFormat whole = VK_FORMAT_R32G32B32A32_SFLOAT;
    constexpr VkFormatFeatureFlags uses = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT |
                                          VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    return !options.half_floats && device.supports(whole, uses) ? whole
                                                                : VK_FORMAT_R16G16B16A16_SFLOAT;
}

} // namespace

float choose_pre_exposure(const scene::Scene& scene) {
    float radiance = std::max(brightest(scene.fog.ambient), brightest(scene.fog.emission));
    for (const scene::Volume& volume : scene.volumes) {
        radiance = std::max(radiance, brightest(volume.emission));
    }
    // One blinding lamp must not push all the rest into the dark, so the median speaks for them.
    std::vector<float> lamps;
    for (const scene::Light& light : scene.lights) {
        const float intensity = brightest(light.color * (light.intensity * light.fog_intensity));
        if (light.type == scene::LightType::directional) {
            radiance = std::max(radiance, intensity);
        } else if (intensity > 0) {
            lamps.push_back(intensity);
        }
    }
    if (!lamps.empty()) {
        const auto median = lamps.begin() + static_cast<std::ptrdiff_t>((lamps.size() - 1) / 2);
        std::ranges::nth_element(lamps, median);
        radiance = std::max(radiance, *median / 100);
    }
    if (!std::isnormal(radiance)) {
        return 1;
    }
    // A shader's glow is unknown, so a scene with shaders is never taken to be faint.
    const float least = scene.shaders.empty() ? 1.0F / 64 : 0;
    const float factor = std::clamp(radiance, least, 1024.0F) / radiance;
    return std::exp2(std::clamp(std::floor(std::log2(factor)), -60.0F, 20.0F));
}

Renderer::Renderer(const GpuDevice& device, const scene::Scene& scene, ShaderPack pack,
                   const RenderOptions& options)
    : device_(device), pack_(std::move(pack)), options_(options),
      format_(color_format(device, options)), has_lookup_(has_blended_parts(scene)),
      needs_(
          FogNeeds::of(scene, pack_, has_lookup_, inspect_for(options.show) != BRUME_INSPECT_NONE)),
      textures_(device),
      fog_(device, scene, pack_, options.whole_context ? needs_.with_defaults() : needs_),
      surfaces_(device, textures_, format_,
                {fog_.lookup_layout(), has_lookup_, needs_.filter_light(), needs_.slots.shadow_2d}),
      post_(device.gpu()), frames_{Frame(device), Frame(device)} {}

Renderer::~Renderer() {
    if (frame_count_ > 0) {
        vkQueueWaitIdle(device_.queue());
    }
}

bool Renderer::suits(const scene::Scene& scene, Show show) const {
    return has_lookup_ == has_blended_parts(scene) &&
           needs_.cover(
               FogNeeds::of(scene, pack_, has_lookup_, inspect_for(show) != BRUME_INSPECT_NONE));
}

void Renderer::fit_targets(const scene::Scene& scene) {
    const VkExtent2D extent = options_.extent;
    const bool combines = combine_mode(scene, options_.show).has_value();
    brume_view_desc desc = view_desc_of(scene.render, extent);
    desc.output = combines ? BRUME_OUTPUT_FOG_IMAGE : BRUME_OUTPUT_COMPOSITE;
    desc.target_format = format_;
    desc.lookup = has_lookup_ ? VK_TRUE : VK_FALSE;
    desc.timings = options_.timings ? VK_TRUE : VK_FALSE;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): 32-bit members, and no padding.
    if (std::memcmp(&desc, &view_desc_, sizeof desc) == 0) {
        return;
    }
    fog_.set_view(scene, desc, options_.view_count);

    device_.wait_idle();
    const gpu::ImageDesc image{format_,
                               {extent.width, extent.height, 1},
                               VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    result_ = nullptr;
    post_.release_images();
    color_ = gpu::Image(device_.gpu(), image);
    unfogged_ = combines ? gpu::Image(device_.gpu(), image) : gpu::Image();
    fog_image_ = combines ? gpu::Image(device_.gpu(), image) : gpu::Image();
    surfaces_.resize(color_);
    view_desc_ = desc;
}

Frame& Renderer::begin_frame(std::shared_ptr<FogCost> cost) {
    Frame& frame = frames_[frame_count_++ % frames_.size()];
    frame.begin();
    fog_.begin_frame(std::move(cost));
    return frame;
}

std::shared_ptr<const FogCost> Renderer::draw(const scene::Scene& animated,
                                              const FrameRequest& request) {
    const scene::Moment moment(animated, request.time);
    const scene::Scene& scene = moment.scene();
    fit_targets(scene);
    const glm::dvec2 size(options_.extent.width, options_.extent.height);
    const scene::Pose pose = scene::pose_at(scene, request.time);
    const View view(scene.camera, pose.world_from_camera, size.x / size.y);
    const DrawList list(scene, pose, view, request.pre_exposure, options_.shadow_texels);
    const glm::dvec2 jitter = request.jitter ? jitter_pixels(request.number) : glm::dvec2(0);
    const glm::dmat4 jittered =
        glm::translate(glm::dmat4(1), {2.0 * jitter / size, 0}) * view.lens.clip_from_view();

    const auto cost = std::make_shared<FogCost>();
    Frame& frame = begin_frame(cost);
    surfaces_.prepare(frame, scene, list, view, jittered, request.pre_exposure);
    FogScene fog_scene(scene, request.time, pose, view.origin, pack_, textures_);
    fog_scene.add_shadows(list.shadows, surfaces_.shadow_layers());
    fog_.set_scene(scene, fog_scene);

    const std::optional<std::uint32_t> combine = combine_mode(scene, options_.show);
    if (request.blend != Blend::mean || request.number == 0) {
        surfaces_.draw_shadows(frame, list);
    }
    surfaces_.draw_opaque(frame, list);

    brume_frame desc = brume_default_frame();
    store(desc.camera.view_from_world, view.view_from_world);
    store(desc.camera.clip_from_view, view.lens.clip_from_view());
    store(desc.camera.jitter_pixels, jitter);
    desc.camera.depth_order = BRUME_DEPTH_ORDER_REVERSED;
    desc.depth.view = surfaces_.depth().view();
    desc.depth.layout = depth_layout;
    desc.target = combine ? fog_image_.view() : color_.view();
    desc.pre_exposure = request.pre_exposure;
    // With nothing to resolve it, a dither that stands still is the less distracting.
    desc.sample_index = request.blend != Blend::none ? request.number : 0;
    desc.cut = request.number == 0 && !request.is_settled ? VK_TRUE : VK_FALSE;
    desc.inspect = inspect_for(options_.show);
    desc.inspect_distance = options_.slice_distance;
    if (combine) {
        discard_to_general(frame.commands(), fog_image_);
    }
    const gpu::Image& lit = combine ? unfogged_ : color_;
    // A fog image has to be written whole.
    const auto rows = std::span(options_.only_rows).first(combine ? 0 : options_.only_rows.size());
    if (needs_.filter_light()) {
        fog_.record_around(scene, frame, desc, rows, request.progress,
                           [&] { surfaces_.shade(frame, lit, fog_.lookup_set()); });
    } else {
        surfaces_.shade(frame, lit, VK_NULL_HANDLE);
        fog_.record(scene, frame, desc, rows, request.progress);
    }
    if (combine) {
        post_.combine(frame, unfogged_, fog_image_, surfaces_.depth(),
                      {glm::inverse(view.lens.clip_from_view()),
                       tint_exponents(scene.fog.extinction_tint), *combine},
                      color_);
    }
    if (has_lookup_ && options_.show == Show::picture) {
        surfaces_.draw_blended(frame, list, fog_.lookup_set());
    }
    blend_with_history(frame, request, view);
    frame.submit();
    return cost;
}

void Renderer::blend_with_history(Frame& frame, const FrameRequest& request, const View& view) {
    const bool has_history = result_ != nullptr && result_ != &color_;
    result_ = &color_;
    result_scale_ = shows_radiance(options_.show) ? request.pre_exposure : 1;
    if (request.blend != Blend::none) {
        const float mean_weight = has_history ? 1 / (static_cast<float>(request.number) + 1) : 1;
        const bool taa = request.blend == Blend::taa;
        const glm::dmat4 previous_clip_from_clip =
            previous_view_.clip_from_world() *
            glm::translate(glm::dmat4(1), view.origin - previous_view_.origin) *
            glm::inverse(view.clip_from_world());
        result_ = &post_.resolve(frame, color_, surfaces_.depth(),
                                 {.previous_clip_from_clip = previous_clip_from_clip,
                                  .weight = taa ? std::max(mean_weight, taa_weight) : mean_weight,
                                  .reproject = taa ? 1U : 0U});
    }
    previous_view_ = view;
}

void Renderer::finish() {
    device_.wait_idle();
    for (std::uint32_t i = 0; i < frames_in_flight; ++i) {
        fog_.begin_frame(std::make_shared<FogCost>());
    }
}

void Renderer::develop(Frame& frame, const scene::PostSettings& post, Encoding encoding,
                       const gpu::Image& target, VkOffset2D first_pixel) {
    if (result_ == nullptr) {
        throw std::logic_error("no frame has been drawn");
    }
    records::Develop settings = develop_settings(post, encoding, options_.show);
    settings.first_pixel = {first_pixel.x, first_pixel.y};
    settings.scale /= result_scale_;
    post_.develop(frame, *result_, settings, target);
}

scene::Image Renderer::read(const scene::PostSettings& post, Encoding encoding,
                            std::optional<VkRect2D> part) {
    const auto [offset, extent] = part.value_or(VkRect2D{{}, options_.extent});
    const bool display = encoding == Encoding::display;
    const gpu::Image target(device_.gpu(),
                            {display ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32G32B32A32_SFLOAT,
                             {extent.width, extent.height, 1},
                             VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    scene::Image image =
        scene::make_image(extent.width, extent.height, 4,
                          display ? scene::SampleType::uint8 : scene::SampleType::float32);
    const gpu::Buffer buffer(device_.gpu(), image.bytes.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                             gpu::MemoryUse::readback);
    Frame frame(device_);
    frame.begin();
    develop(frame, post, encoding, target, offset);
    const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = target.desc().extent};
    change_layout(frame.commands(), target.handle(), VK_IMAGE_LAYOUT_GENERAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(frame.commands(), target.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           buffer.handle(), 1, &copy);
    frame.flush();
    std::ranges::copy(buffer.mapped(), image.bytes.begin());
    return image;
}

} // namespace brume::stage
