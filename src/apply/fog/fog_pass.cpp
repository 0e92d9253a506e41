#include "apply/fog/fog_pass.hpp"

#include "common/tint.hpp"
#include "scene/moment.hpp"
#include "stage/shot.hpp"

#include <algorithm>
#include <cmath>

namespace brume::apply {
namespace {

constexpr VkFormat target_format = VK_FORMAT_R32G32B32A32_SFLOAT;

VkBufferImageCopy whole(const gpu::Image& image) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = image.desc().extent};
}

// Leaves only what casts a shadow, and an empty mesh for the depth if that does.
scene::Scene with_casters_only(scene::Scene scene, Shadows shadows) {
    // Shadows that were asked for are wanted from some light.
    const bool any_shadowed = std::ranges::any_of(scene.lights, &scene::Light::shadows);
    for (scene::Light& light : scene.lights) {
        light.shadows = light.shadows || (shadows == Shadows::depth && !any_shadowed);
    }
    std::erase_if(scene.meshes, [&](const scene::Mesh& mesh) {
        return !mesh.shadows || shadows == Shadows::none;
    });
    for (scene::Mesh& mesh : scene.meshes) {
        mesh.visible = false;
    }
    if (shadows == Shadows::depth) {
        scene.meshes.emplace_back();
    }
    scene.background.panorama =
        scene.fog.sky_ambient > 0 || stage::can_be_set(scene.fog, "aerial_perspective",
                                                       scene.fog.aerial_perspective != 0)
            ? scene.background.panorama
            : nullptr;
    return scene;
}

} // namespace

class FogPass::Lease {
public:
    explicit Lease(FogPass& pass) : pass_(pass) {
        pass_.free_transfers_.acquire();
        const std::scoped_lock lock(pass_.transfers_mutex_);
        if (!pass_.transfers_.empty()) {
            transfer = std::move(pass_.transfers_.back());
            pass_.transfers_.pop_back();
        }
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
        const std::scoped_lock lock(pass_.transfers_mutex_);
        pass_.transfers_.push_back(std::move(transfer));
        pass_.free_transfers_.release();
    }

    Transfer transfer;

private:
    FogPass& pass_;
};

FogPass::FogPass(const stage::GpuDevice& device, scene::Scene scene, stage::ShaderPack pack,
                 Shadows shadows)
    : device_(device), scene_(with_casters_only(std::move(scene), shadows)), pack_(std::move(pack)),
      first_pre_exposure_(stage::choose_pre_exposure(scene_)), textures_(device),
      fog_(device, scene_, pack_, stage::FogNeeds::of(scene_, pack_, false, false)),
      frame_(device) {
    transfers_.reserve(max_transfers);
    if (!scene_.meshes.empty() && std::ranges::any_of(scene_.lights, &scene::Light::shadows)) {
        casters_.emplace(device, textures_);
        depth_casts_ = shadows == Shadows::depth;
    }
    // A fault of the scene's is found now, and not once for every picture.
    resize({1, 1});
    set_scene(0, glm::dvec3(scene::world_from_camera(scene_.camera, 0)[3]), nullptr);
}

glm::vec3 FogPass::tint_exponents(double time) {
    const std::scoped_lock lock(gpu_mutex_);
    return brume::tint_exponents(scene::Moment(scene_, time).scene().fog.extinction_tint);
}

void FogPass::resize(glm::uvec2 size) {
    const VkExtent3D extent = target_.desc().extent;
    if (target_.handle() != VK_NULL_HANDLE && size == glm::uvec2(extent.width, extent.height)) {
        return;
    }
    target_ = {};
    brume_view_desc desc = stage::view_desc_of(scene_.render, {size.x, size.y});
    desc.output = BRUME_OUTPUT_FOG_IMAGE;
    desc.target_format = target_format;
    fog_.set_view(scene_, desc);
    depth_ =
        gpu::Image(device_.gpu(), {VK_FORMAT_R32_SFLOAT,
                                   {size.x, size.y, 1},
                                   VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    target_ =
        gpu::Image(device_.gpu(), {target_format,
                                   {size.x, size.y, 1},
                                   VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
}

void FogPass::set_scene(double time, const glm::dvec3& origin, const ShadowCasters* casters) {
    fog_.begin_frame(std::make_shared<stage::FogCost>());
    const scene::Moment moment(scene_, time);
    stage::FogScene fog_scene(moment.scene(), time, scene::pose_at(scene_, time), origin, pack_,
                              textures_);
    if (casters != nullptr) {
        casters->add_to(fog_scene);
    }
    fog_.set_scene(scene_, fog_scene);
}

void FogPass::draw_sample(const FogRequest& request, const Transfer& transfer, std::uint32_t sample,
                          float pre_exposure) {
    const stage::View view = request.camera.view();
    frame_.begin();
    if (casters_ && sample == 0) {
        casters_->draw(frame_, scene_, scene::pose_at(scene_, request.time), view);
    }
    set_scene(request.time, view.origin, casters_ ? &*casters_ : nullptr);
    VkCommandBuffer commands = frame_.commands();
    const VkBufferImageCopy region = whole(target_);
    if (sample == 0) {
        constexpr VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        stage::change_layout(commands, depth_.handle(), VK_IMAGE_LAYOUT_UNDEFINED, copying);
        vkCmdCopyBufferToImage(commands, transfer.depth.handle(), depth_.handle(), copying, 1,
                               &region);
        stage::change_layout(commands, depth_.handle(), copying,
                             VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    }
    stage::discard_to_general(commands, target_);

    brume_frame desc = brume_default_frame();
    stage::store(desc.camera.view_from_world, view.view_from_world);
    stage::store(desc.camera.clip_from_view, request.camera.clip_from_view());
    desc.depth.view = depth_.view();
    desc.depth.encoding = BRUME_DEPTH_LINEAR;
    desc.target = target_.view();
    desc.pre_exposure = pre_exposure;
    desc.sample_index = sample;
    desc.cut = sample == 0 ? VK_TRUE : VK_FALSE;
    fog_.record(scene_, frame_, desc, {}, request.progress);
    stage::change_layout(commands, target_.handle(), VK_IMAGE_LAYOUT_GENERAL,
                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, target_.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           transfer.fog.handle(), 1, &region);
    frame_.flush();
}

// As for a still from the stage, a method that dithers is averaged until the dither is gone, and
// one that settles is drawn until it has.
void FogPass::draw_mean(const FogRequest& request, const Transfer& transfer, float pre_exposure,
                        std::span<glm::vec4> fog) {
    const scene::RenderSettings& render = scene_.render;
    const std::uint32_t count = render.method == scene::Method::march ? stage::dither_samples : 1;
    for (std::uint32_t frame = 0; frame <= stage::settling_frames(render); ++frame) {
        draw_sample(request, transfer, frame, pre_exposure);
    }
    if (count == 1 && pre_exposure == 1) {
        return;
    }
    std::vector<glm::vec4> sum(fog.begin(), fog.end());
    for (std::uint32_t sample = 1; sample < count; ++sample) {
        draw_sample(request, transfer, sample, pre_exposure);
        std::ranges::transform(sum, fog, sum.begin(), std::plus());
    }
    const glm::vec4 total = glm::vec4(glm::vec3(pre_exposure), 1) * static_cast<float>(count);
    std::ranges::transform(sum, fog.begin(), [&](const glm::vec4& pixel) { return pixel / total; });
}

void FogPass::draw(const FogRequest& request, const std::function<void(FogImage)>& use) {
    const std::span<const float> depth = pixels_of(request.view_depth);
    const std::size_t pixel_count = depth.size();
    const scene::Mesh depth_mesh =
        depth_casts_ ? mesh_of_depth(request.camera, request.view_depth) : scene::Mesh();
    Lease lease(*this);
    Transfer& transfer = lease.transfer;
    if (transfer.depth.size() < depth.size_bytes()) {
        transfer = {};
        transfer = {{device_.gpu(), depth.size_bytes(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                     gpu::MemoryUse::staging},
                    {device_.gpu(), pixel_count * sizeof(glm::vec4),
                     VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::MemoryUse::readback}};
    }
    std::ranges::copy(std::as_bytes(depth), transfer.depth.mapped().begin());
    const std::span fog(reinterpret_cast<glm::vec4*>(transfer.fog.mapped().data()), pixel_count);

    // Light that nears the ceiling of the half floats in libbrume's grid is drawn again, dimmer.
    for (float pre_exposure = first_pre_exposure_, tried = 0; pre_exposure != tried;) {
        std::unique_lock lock(gpu_mutex_);
        resize(request.camera.size());
        if (depth_casts_) {
            scene_.meshes.back() = depth_mesh;
        }
        draw_mean(request, transfer, pre_exposure, fog);
        const bool has_halves = scene_.render.method != scene::Method::reference;
        lock.unlock();
        tried = pre_exposure;
        if (has_halves) {
            pre_exposure = stage::pre_exposure_for({&fog[0].r, 4 * pixel_count}, tried);
        }
    }
    use(fog);
}

} // namespace brume::apply
