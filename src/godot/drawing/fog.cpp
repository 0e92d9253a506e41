#include "godot/drawing/fog.hpp"

namespace brume::godot {
namespace {

constexpr std::uint32_t most_cookies = 12;

// Mobile keeps colours of up to 2 in a format that ends at 1.
float pre_exposure_of(const Picture& picture) {
    return picture.color_format.format == BRUME_FORMAT_RGBA16F ? 1.0F : 0.5F;
}

} // namespace

void Fog::start_frame(float time) {
    ++frame_;
    time_ = time;
    nodes_.start_frame();
}

void Fog::read_camera(std::uint64_t id, const Variant& camera) {
    Camera& entry = cameras_[id];
    entry.read(camera, project_);
    entry.frame = frame_;
}

Readiness Fog::finish_frame(std::span<const std::string> shader_keys, const Variant& globals) {
    std::erase_if(cameras_, [&](const auto& entry) { return entry.second.frame != frame_; });
    if (next_program_.valid() &&
        next_program_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        try {
            program_ = next_program_.get();
        } catch (const std::exception& refusal) {
            refused_.emplace(next_needs_, refusal.what());
        }
    }
    nodes_.read_uniforms(shader_keys, globals, program_ != nullptr ? program_->needs.pack : nullptr,
                         pack_);

    Needs needs = nodes_.needs();
    needs.pack = shader_keys.empty() ? nullptr : pack_;
    bool awaits_sky = false;
    for (const auto& [id, camera] : cameras_) {
        needs.features |= camera.features();
        needs.cookies = std::max(needs.cookies, nodes_.needs().cookies +
                                                    (camera.sky_texture != Rid::none ? 1 : 0));
        awaits_sky = awaits_sky || camera.awaits_sky;
    }
    needs.cookies = std::min(needs.cookies, most_cookies);
    needs.features |= needs.cookies > 0 ? BRUME_FEATURE_COOKIES : 0;

    const bool has_shaders = std::ranges::all_of(shader_keys, [&](const std::string& key) {
        return pack_ != nullptr && pack_->index_of(key) != BRUME_BUILT_IN_MATERIAL;
    });
    const bool is_covered = program_ != nullptr && program_->needs.covers(needs);
    // A build is worth starting once the pack and the viewports' formats are known.
    if (!is_covered && has_shaders && !viewports_.empty() && !cameras_.empty()) {
        update_program(needs);
    }
    return program_ == nullptr                        ? Readiness::nothing
           : is_covered && has_shaders && !awaits_sky ? Readiness::all
                                                      : Readiness::part;
}

void Fog::update_program(const Needs& needs) {
    if (next_program_.valid()) {
        return;
    }
    next_needs_ = program_ != nullptr ? program_->needs : Needs();
    next_needs_.grow_to(needs);
    if (refused_ && refused_->first.covers(next_needs_) && next_needs_.covers(refused_->first)) {
        throw std::runtime_error(refused_->second);
    }
    std::vector<brume_view_desc> descs;
    for (const auto& [id, viewport] : viewports_) {
        std::ranges::copy_if(
            viewport.descs, std::back_inserter(descs),
            [](const brume_view_desc& desc) { return desc.method == BRUME_METHOD_FROXEL; });
    }
    next_program_ =
        std::async(std::launch::async, [&device = device_, wanted = next_needs_, descs] {
            return std::make_shared<Program>(device, wanted, descs);
        });
}

int Fog::shadow_kinds_of(std::uint64_t camera) {
    const auto found = cameras_.find(camera);
    return found != cameras_.end() ? shadow_kinds(found->second, nodes_.world(found->second.world))
                                   : 0;
}

void Fog::describe_views(const Camera& camera, const Picture& picture,
                         std::vector<brume_view_desc>& descs) const {
    const bool composites = picture.samples == 1 && !project_.legacy_blending &&
                            picture.color_format.format == BRUME_FORMAT_RGBA16F &&
                            (picture.color_format.usage & TextureFormat::storage_usage) != 0;
    const bool has_method = program_ != nullptr && program_->needs.has(BRUME_FEATURE_REFERENCE);
    brume_view_desc desc = brume_default_view_desc();
    desc.max_extent = {picture.size.x, picture.size.y};
    desc.method = has_method ? camera.method : BRUME_METHOD_FROXEL;
    desc.quality = camera.quality;
    desc.output = composites ? BRUME_OUTPUT_COMPOSITE : BRUME_OUTPUT_DRAW;
    desc.depth_samples = picture.samples;
    desc.lookup_texture =
        picture.eyes.size() == 1 ? BRUME_LOOKUP_TEXTURE_HOSTS : BRUME_LOOKUP_TEXTURE_NONE;
    descs.assign(picture.eyes.size(), desc);
    if (picture.eyes.size() > 1) {
        // Both eyes read one fog map, which is coarser than any grid.
        desc.method = BRUME_METHOD_FROXEL;
        desc.quality = BRUME_QUALITY_LOW;
        desc.output = BRUME_OUTPUT_COMPOSITE;
        desc.depth_samples = 1;
        desc.refine = 0;
        desc.lookup_texture = BRUME_LOOKUP_TEXTURE_HOSTS;
        descs.push_back(desc);
    }
}

void Fog::draw(std::uint64_t camera_id, std::uint64_t viewport_id, const Variant& render_data,
               const Found& found, bool is_shown) {
    const auto entry = cameras_.find(camera_id);
    if (entry == cameras_.end()) {
        return;
    }
    const Camera& camera = entry->second;
    const Picture picture(device_, render_data);
    Viewport& viewport = viewports_[viewport_id];
    describe_views(camera, picture, viewport.descs);
    viewport.views.resize(viewport.descs.size());
    if (program_ == nullptr) {
        return;
    }
    brume_scene scene = scene_.describe(camera, nodes_, picture, found, program_->needs);
    scene.time = time_;
    program_->set_scene(scene);

    for (std::size_t i = 0; i < viewport.views.size(); ++i) {
        const brume_view_desc& desc = viewport.descs[i];
        const bool fills_map =
            desc.lookup_texture == BRUME_LOOKUP_TEXTURE_HOSTS && found.fog_map != Rid::none;
        if (i == picture.eyes.size() && !fills_map) {
            break;
        }
        std::unique_ptr<View>& view = viewport.views[i];
        if (view == nullptr || !view->is_for(*program_, desc)) {
            view = std::make_unique<View>(device_, program_, desc);
        }
        const Eye eye = i < picture.eyes.size() ? picture.eyes[i] : Eye{picture.camera};
        brume_frame frame = brume_default_frame();
        frame.camera = eye.camera;
        frame.depth.view = image_of(eye.depth);
        frame.target = desc.output == BRUME_OUTPUT_COMPOSITE ? image_of(eye.color) : 0;
        frame.pre_exposure = pre_exposure_of(picture);
        if (fills_map) {
            const glm::uvec3 size = device_.format_of(found.fog_map).size;
            frame.lookup_target = {image_of(found.fog_map),
                                   {size.x, size.y, size.z},
                                   camera.map_length,
                                   camera.map_spread};
        }
        view->plan_and_upload(frame);
        if (is_shown) {
            draw_view(*view, eye, picture, found.resolves);
        }
    }
}

void Fog::draw_view(View& view, const Eye& eye, const Picture& picture, bool resolves) {
    if (scene_.lamps_to_place() > 0) {
        placer_.value().place(view, picture, scene_.lamps_to_place());
    }
    view.dispatch();
    if (view.has_draws()) {
        view.draw(Picture::framebuffer(eye, resolves), project_.legacy_blending);
    }
}

} // namespace brume::godot
