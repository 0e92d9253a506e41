#include "godot/drawing/scene.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace brume::godot {
namespace {

bool is_sun(const Light& light) {
    return light.light.type == BRUME_LIGHT_DIRECTIONAL;
}

// Godot draws a light's shadows even if fog does not scatter that light.
bool draws_shadows(const Light& light, const Camera& camera) {
    return light.has_shadows && (light.layers & camera.cull_mask) != 0;
}

brume_light seen_from(const Light& given, const Camera& camera, const glm::vec3& eye) {
    brume_light light = given.light;
    light.intensity *= camera.exposure;
    if (given.fade) {
        const float distance_m = glm::distance(eye, glm::make_vec3(light.position));
        light.intensity *=
            mapping::distance_fade(distance_m, given.fade->light_m, given.fade->length_m);
        light.shadow_strength *=
            mapping::distance_fade(distance_m, given.fade->shadow_m, given.fade->length_m);
    }
    return light;
}

} // namespace

int shadow_kinds(const Camera& camera, const World& world) {
    int kinds = 0;
    for (const Light& light : world.lights) {
        kinds |= !draws_shadows(light, camera) ? 0 : is_sun(light) ? sun_shadows : lamp_shadows;
    }
    return kinds;
}

brume_scene Scene::describe(const Camera& camera, Nodes& nodes, const Picture& picture,
                            const Found& found, const Needs& needs) {
    const World& world = nodes.world(camera.world);
    const bool has_texture_slots = needs.has_textures_of(nodes.needs());
    nodes.textures().resolve(device_);
    projectors_.keep_only(nodes.projectors());
    cookies_.clear();
    fog_ = camera.fog_within(needs);
    if (camera.sky_texture != Rid::none && fog_.aerial_perspective > 0) {
        fog_.sky_texture = fit_cookie(resolve_texture(device_, camera.sky_texture, false), needs);
    }
    add_lights(camera, world, picture, found, needs);
    add_volumes(camera, world, picture, has_texture_slots);
    globals_.clear();
    std::ranges::copy_if(nodes.globals(), std::back_inserter(globals_),
                         [&](const brume_uniform_value& value) {
                             return has_texture_slots || value.texture_count == 0;
                         });

    brume_scene scene = brume_default_scene();
    scene.fog = &fog_;
    scene.lights = lights_.data();
    scene.light_count = static_cast<std::uint32_t>(lights_.size());
    scene.volumes = volumes_.data();
    scene.volume_count = static_cast<std::uint32_t>(volumes_.size());
    scene.globals = globals_.data();
    scene.global_count = static_cast<std::uint32_t>(globals_.size());
    return scene;
}

// None, once the slots are full.
brume_texture Scene::fit_cookie(const brume_texture& cookie, const Needs& needs) {
    if (std::ranges::find(cookies_, cookie.view) == cookies_.end()) {
        if (cookies_.size() == needs.cookies) {
            return {};
        }
        cookies_.push_back(cookie.view);
    }
    return cookie;
}

void Scene::add_lights(const Camera& camera, const World& world, const Picture& picture,
                       const Found& found, const Needs& needs) {
    const auto shadowed_suns =
        static_cast<int>(std::ranges::count_if(world.lights, [&](const Light& light) {
            return is_sun(light) && draws_shadows(light, camera);
        }));
    lights_.clear();
    maps_.clear();
    maps_.reserve(4 * world.lights.size()); // The lights point into it.
    int suns = 0;
    int sun_index = -1;
    bool places_lamps = false;
    for (const Light& given : world.lights) {
        if ((given.layers & camera.cull_mask) == 0 ||
            (is_sun(given) && ++suns > BRUME_MAX_DIRECTIONAL_LIGHTS) ||
            (given.light.type == BRUME_LIGHT_AREA && !needs.has(BRUME_FEATURE_AREA_LIGHTS))) {
            continue;
        }
        sun_index += is_sun(given) && given.has_shadows ? 1 : 0;
        brume_light light = seen_from(given, camera, picture.world_from_view[3]);
        const bool is_shadowed = given.has_shadows && light.shadow_strength > 0 &&
                                 (is_sun(given) || found.lamps_have_shadows);
        const Rid atlas = is_sun(given) ? found.sun_atlas : found.lamp_atlas;
        // While an atlas is being sought, a frame without its lights is less harm than their leaks.
        if (light.intensity == 0 || (is_shadowed && atlas == Rid::none)) {
            continue;
        }
        const std::size_t first_map = maps_.size();
        if (is_shadowed && is_sun(given)) {
            add_cascades(given, sun_index, std::min(shadowed_suns, BRUME_MAX_DIRECTIONAL_LIGHTS),
                         picture, whole_atlas(device_, atlas), maps_);
        } else if (is_shadowed && light.type == BRUME_LIGHT_AREA) {
            throw std::runtime_error("brume cannot read the shadows of an AreaLight3D");
        } else if (is_shadowed) {
            add_lamp_maps(given, whole_atlas(device_, atlas), maps_);
            places_lamps = true;
        }
        light.shadow_maps = maps_.data() + first_map;
        light.shadow_map_count = static_cast<std::uint32_t>(maps_.size() - first_map);
        if (given.projector != Rid::none) {
            light.cookie = fit_cookie(
                projectors_.cookie_of(given.projector, light.type == BRUME_LIGHT_POINT), needs);
        }
        lights_.push_back(light);
    }
    lamps_to_place_ = places_lamps ? static_cast<std::uint32_t>(lights_.size()) : 0;
}

void Scene::add_volumes(const Camera& camera, const World& world, const Picture& picture,
                        bool has_texture_slots) {
    const glm::vec3 world_size =
        mapping::world_volume_size(picture.size, project_.grid_size, project_.grid_depth);
    const brume_volume blank = brume_default_volume();
    volumes_.clear();
    for (const Volume& given : world.volumes) {
        if ((given.layers & camera.cull_mask) == 0) {
            continue;
        }
        brume_volume& volume = volumes_.emplace_back(blank);
        volume.shape = given.shape;
        store(volume.world_from_local, given.transform.matrix());
        store(volume.size, given.shape == BRUME_SHAPE_WORLD ? world_size : given.size);
        if (given.material == nullptr) {
            describe_without_material(volume);
        } else if (!given.material->describe(fog_.godot_rules != 0, has_texture_slots, volume)) {
            volumes_.pop_back();
        }
    }
}

} // namespace brume::godot
