#include "stage/fog_scene.hpp"

#include "scene/load.hpp"
#include "scene/vdb/material.hpp"
#include "stage/raster.hpp"

#include <glm/trigonometric.hpp>

#include <bit>
#include <set>

namespace brume::stage {
namespace {

using Shaders = std::span<const brume_shader_info* const>;

bool is_drawn(const scene::Scene& scene, const scene::Volume& volume) {
    return scene.fog.enabled && volume.visible;
}

Shaders shader_of(const scene::Volume& volume, Shaders shaders) {
    return volume.shader ? shaders.subspan(*volume.shader, 1) : Shaders();
}

// How shaders read a sampler. A global one may be read both ways.
struct Reading {
    bool plain = true;
    bool srgb = false;
};

Reading reading_of(const std::string& name, Shaders shaders) {
    Reading reading{.plain = false};
    for (const brume_shader_info* shader : shaders) {
        for (const brume_uniform_info* info : std::span(shader->uniforms, shader->uniform_count)) {
            if (name == info->name) {
                (info->is_color != 0 ? reading.srgb : reading.plain) = true;
            }
        }
    }
    return reading.srgb ? reading : Reading();
}

brume_texture texture_of(const scene::TexturePtr& texture, Reading reading,
                         const FogImages& textures) {
    if (!texture) {
        return {};
    }
    return {.view = textures.view(texture, !reading.plain),
            .srgb_view = reading.srgb ? textures.view(texture, true) : VK_NULL_HANDLE,
            .view_type = view_type_of(texture->kind)};
}

// libbrume's limit. Asking for no more lets it name the light that has one too many.
constexpr std::uint32_t max_cookies = 12;
constexpr Reading as_color{.plain = false, .srgb = true};

void add_shaped_ambient(const scene::Scene& scene, const scene::Pose& pose,
                        const glm::dvec3& origin, const FogImages& textures, brume_fog& fog) {
    const scene::Fog& from = scene.fog;
    if (from.sky_ambient > 0) {
        const auto harmonics = from.godot_rules ? textures.sky_light.godot_harmonics(scene, pose)
                                                : textures.sky_light.harmonics(scene.background);
        for (std::size_t i = 0; i < harmonics.size(); ++i) {
            store(fog.sky_harmonics[i], harmonics[i] * from.sky_ambient);
        }
    }
    fog.ambient_texture = texture_of(from.ambient_texture, as_color, textures);
    const scene::Transform box{.position = from.ambient_position - origin,
                               .rotation_degrees = from.ambient_rotation_degrees,
                               .scale = from.ambient_size};
    store(fog.world_from_ambient, box.matrix());
    fog.ambient_intensity = from.ambient_intensity;
}

void add_sky_behind(const scene::Background& background, const FogImages& textures,
                    brume_fog& fog) {
    if (fog.aerial_perspective > 0) {
        fog.sky_texture =
            texture_of(textures.sky_light.panorama_of(background), as_color, textures);
        const float turn = glm::radians(background.rotation_degrees);
        store(fog.sky_middle, glm::vec3(-std::sin(turn), 0, -std::cos(turn)));
        fog.sky_intensity = background.intensity;
    }
}

brume_fog fog_of(const scene::Fog& from) {
    brume_fog fog = brume_default_fog();
    fog.density = from.enabled ? from.density : 0;
    store(fog.albedo, from.albedo);
    store(fog.emission, from.emission);
    fog.anisotropy = from.anisotropy;
    fog.height_base = from.height_base;
    fog.height_falloff = from.height_falloff;
    store(fog.ambient, from.ambient);
    fog.start_distance = from.start_distance;
    fog.max_distance = from.max_distance;
    fog.extinction_scale = from.extinction_scale;
    fog.sky_affect = from.sky_affect;
    fog.self_shadow = from.self_shadow ? VK_TRUE : VK_FALSE;
    fog.multiple_scattering = from.multiple_scattering ? VK_TRUE : VK_FALSE;
    store(fog.extinction_tint, from.extinction_tint);
    fog.far_distance = from.far_distance;
    fog.haze_density = from.haze_density;
    store(fog.haze_color, from.haze_color);
    fog.haze_sky_affect = from.haze_sky_affect;
    fog.aerial_perspective = from.aerial_perspective;
    fog.godot_rules = from.godot_rules ? VK_TRUE : VK_FALSE;
    return fog;
}

void check_count(std::size_t count, std::size_t limit, const scene::Source& source,
                 std::string_view key, std::string_view what) {
    if (count > limit) {
        throw scene::Error(source.of(key), "this passes the limit of " + std::to_string(limit) +
                                               ' ' + std::string(what));
    }
}

// The different views of textures that fog reads, by scene::TextureKind.
class TextureViews {
public:
    TextureViews(const scene::Scene& scene, Shaders shaders) {
        for (const scene::Volume& volume : scene.volumes) {
            if (is_drawn(scene, volume)) {
                add(volume.density_texture, {}, volume.source, "density_texture");
                add_vdb(volume);
                add_all(volume.uniforms, shader_of(volume, shaders), volume.source, "uniforms.");
            }
        }
        add_all(scene.globals, shaders, scene.globals_source, "");
        add(scene.fog.ambient_texture, as_color, scene.fog.source, "ambient_texture");
    }

    std::array<std::uint32_t, 4> counts{};

private:
    void count(scene::TextureKind of, const scene::Source& source, const std::string& key) {
        static constexpr std::array limits{24U, 24U, 4U, 4U}; // Those of brume_image_slots.
        static constexpr std::array names{"2D textures", "3D textures", "texture arrays",
                                          "cube textures"};
        const auto kind = static_cast<std::size_t>(of);
        check_count(++counts.at(kind), limits.at(kind), source, key,
                    std::string("different ") + names.at(kind) + " in fog");
    }

    void add(const scene::TexturePtr& texture, Reading reading, const scene::Source& source,
             const std::string& key) {
        for (const bool srgb : {!reading.plain, reading.srgb}) {
            if (texture && views_.emplace(texture.get(), srgb).second) {
                count(texture->kind, source, key);
            }
        }
    }

    // Volumes that share their files show the same frame, unless they loop differently.
    void add_vdb(const scene::Volume& volume) {
        if (volume.vdb && vdbs_.emplace(volume.vdb.get(), volume.motion.loop_seconds).second) {
            count(scene::TextureKind::volume, volume.source, "vdb");
            add(volume.vdb->ramp(), as_color, volume.source, "vdb");
        }
    }

    void add_all(const std::vector<scene::Uniform>& uniforms, Shaders shaders,
                 const scene::Source& source, const std::string& prefix) {
        for (const scene::Uniform& uniform : uniforms) {
            for (const scene::TexturePtr& texture : uniform.textures) {
                add(texture, reading_of(uniform.name, shaders), source, prefix + uniform.name);
            }
        }
    }

    std::set<std::pair<const scene::Texture*, bool>> views_;
    std::set<std::pair<const scene::VdbSequence*, double>> vdbs_;
};

} // namespace

bool can_be_set(const scene::Fog& fog, std::string_view key, bool is_set) {
    return is_set || std::ranges::count(fog.motion.value_tracks, key, &scene::ValueTrack::key) > 0;
}

void check_counts(const scene::Scene& scene, const ShaderPack& pack) {
    std::size_t count = 0;
    for (const scene::Light& light : scene.lights) {
        check_count(++count, BRUME_MAX_LIGHTS, light.source, {}, "lights");
    }
    count = 0;
    for (const scene::Volume& volume : scene.volumes) {
        count += is_drawn(scene, volume) ? 1 : 0;
        check_count(count, BRUME_MAX_VOLUMES, volume.source, {}, "volumes");
    }
    static_cast<void>(texture_slots(scene, pack));
}

brume_image_slots texture_slots(const scene::Scene& scene, const ShaderPack& pack) {
    std::set<const scene::Texture*> cookies;
    for (const scene::Light& light : scene.lights) {
        if (light.cookie) {
            cookies.insert(light.cookie.get());
        }
    }
    if (can_be_set(scene.fog, "aerial_perspective", scene.fog.aerial_perspective != 0)) {
        cookies.insert(nullptr); // The sky's.
    }
    const auto [flat, volume, array, cube] = TextureViews(scene, pack.shaders()).counts;
    return {.shadow_2d = std::min(static_cast<std::uint32_t>(cookies.size()), max_cookies),
            .texture_2d = flat,
            .texture_3d = volume,
            .texture_2d_array = array,
            .texture_cube = cube};
}

FogImages::FogImages(Textures& textures)
    : view(std::bind_front(&Textures::view, &textures)), sky_light(textures.sky_light),
      max_side_3d(textures.max_side_3d()) {}

FogImages::FogImages(SkyLight& sky)
    : view([](const scene::TexturePtr& texture, bool srgb) {
          return std::bit_cast<VkImageView>(
              std::uint64_t{std::bit_cast<std::uintptr_t>(texture.get())} + (srgb ? 1 : 0));
      }),
      sky_light(sky) {}

FogScene::FogScene(const scene::Scene& scene, double time, const scene::Pose& pose,
                   const glm::dvec3& origin, const ShaderPack& pack, const FogImages& textures)
    : fog_(fog_of(scene.fog)), desc_(brume_default_scene()) {
    desc_.fog = &fog_;
    desc_.time = static_cast<float>(time);
    for (int axis = 0; axis < 3; ++axis) {
        desc_.origin[axis] = origin[axis];
    }
    add_shaped_ambient(scene, pose, origin, textures, fog_);
    add_sky_behind(scene.background, textures, fog_);
    add_lights(scene, pose, origin, textures);
    add_volumes(scene, time, pose, origin, pack.shaders(), textures);
    desc_.globals = add_uniforms(scene.globals, pack.shaders(), textures);
    desc_.global_count = static_cast<std::uint32_t>(scene.globals.size());
}

void FogScene::add_lights(const scene::Scene& scene, const scene::Pose& pose,
                          const glm::dvec3& origin, const FogImages& textures) {
    lights_.assign(scene.lights.size(), brume_default_light());
    for (std::size_t i = 0; i < lights_.size(); ++i) {
        const scene::Light& from = scene.lights[i];
        brume_light& light = lights_[i];
        light.type = static_cast<brume_light_type>(from.type);
        store(light.position, pose.lights[i].position - origin);
        store(light.direction, pose.lights[i].direction);
        store(light.color, from.color);
        light.intensity = from.intensity * from.fog_intensity;
        light.range = from.range;
        light.radius = from.radius;
        light.decay = from.decay;
        light.inner_angle = glm::radians(from.inner_angle_degrees);
        light.outer_angle = glm::radians(from.outer_angle_degrees);
        light.cone_falloff = from.cone_falloff;
        light.shadow_strength = from.shadow_strength;
        light.cookie = texture_of(from.cookie, as_color, textures);
        store(light.cookie_up, from.cookie_up);
        light.cookie_size = from.cookie_size;
        store(light.area_size, from.size);
        shadow_distances_.push_back(from.fog_shadow_distance.value_or(HUGE_VALF));
    }
    desc_.lights = lights_.data();
    desc_.light_count = static_cast<std::uint32_t>(lights_.size());
}

void FogScene::add_volumes(const scene::Scene& scene, double time, const scene::Pose& pose,
                           const glm::dvec3& origin, Shaders shaders, const FogImages& textures) {
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        const scene::Volume& given = scene.volumes[i];
        if (!is_drawn(scene, given)) {
            continue;
        }
        glm::dmat4 world_from_local = pose.world_from_volume[i];
        if (given.vdb) {
            const scene::Voxels voxels =
                given.vdb->at(scene::time_in_loop(given.motion, time), textures.max_side_3d);
            world_from_local *= voxels.file_from_box;
            vdb_boxes_.push_back(scene::as_box(scene, given, voxels));
        }
        const scene::Volume& from = given.vdb ? vdb_boxes_.back() : given;
        brume_volume& volume = volumes_.emplace_back(brume_default_volume());
        volume_indices_.push_back(static_cast<int>(i));
        volume.shape = static_cast<brume_shape>(from.shape);
        store(volume.world_from_local, recentre(world_from_local, origin));
        store(volume.size, from.size);
        volume.density = from.density;
        store(volume.albedo, from.albedo);
        store(volume.emission, from.emission);
        volume.height_falloff = from.height_falloff;
        volume.edge_fade = from.edge_fade;
        volume.density_texture = texture_of(from.density_texture, {}, textures);
        volume.shader = from.shader.value_or(BRUME_BUILT_IN_MATERIAL);
        volume.uniforms = add_uniforms(from.uniforms, shader_of(from, shaders), textures);
        volume.uniform_count = static_cast<std::uint32_t>(from.uniforms.size());
    }
    desc_.volumes = volumes_.data();
    desc_.volume_count = static_cast<std::uint32_t>(volumes_.size());
}

const brume_uniform_value* FogScene::add_uniforms(const std::vector<scene::Uniform>& uniforms,
                                                  Shaders shaders, const FogImages& textures) {
    if (uniforms.empty()) {
        return nullptr;
    }
    std::vector<brume_uniform_value>& values = uniforms_.emplace_back();
    for (const scene::Uniform& uniform : uniforms) {
        std::vector<brume_texture>& bound = textures_.emplace_back();
        for (const scene::TexturePtr& texture : uniform.textures) {
            bound.push_back(texture_of(texture, reading_of(uniform.name, shaders), textures));
        }
        values.push_back({.name = uniform.name.c_str(),
                          .numbers = uniform.numbers.data(),
                          .number_count = static_cast<std::uint32_t>(uniform.numbers.size()),
                          .textures = bound.data(),
                          .texture_count = static_cast<std::uint32_t>(bound.size())});
    }
    return values.data();
}

void FogScene::add_shadows(const ShadowPlan& plan, const gpu::Image& layers) {
    brume_shadow_map map = brume_default_shadow_map();
    map.view = layers.view();
    map.view_type = VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    map.layout = depth_layout;
    map.format = layers.desc().format;
    map.extent = {plan.layer_texels, plan.layer_texels};
    map.empty_value = 0;
    shadow_maps_.reserve(plan.maps.size()); // The lights point into it.
    for (std::size_t i = 0; i < lights_.size(); ++i) {
        lights_[i].shadow_maps = shadow_maps_.data() + shadow_maps_.size();
        for (const ShadowMap& from : plan.maps_of(i)) {
            if (from.surfaces_only) {
                continue;
            }
            map.rect = {{static_cast<std::int32_t>(from.x), static_cast<std::int32_t>(from.y)},
                        {from.texels, from.texels}};
            map.layer = from.layer;
            store(map.clip_from_world, from.clip_from_world);
            map.max_view_depth =
                std::min(static_cast<float>(from.max_view_depth), shadow_distances_[i]);
            shadow_maps_.push_back(map);
            ++lights_[i].shadow_map_count;
        }
    }
}

void FogScene::blame(const scene::Scene& scene, const brume_error& error) const {
    const bool names_volume =
        std::string_view(error.field).starts_with("volumes.") && error.index >= 0;
    throw refusal(scene, error, names_volume ? volume_indices_.at(error.index) : error.index);
}

scene::Error refusal(const scene::Scene& scene, const brume_error& error, int index) {
    const std::string_view field = error.field;
    if (field.empty()) {
        const bool is_machines =
            error.result == BRUME_ERROR_OUT_OF_MEMORY || error.result == BRUME_ERROR_VULKAN;
        return {{is_machines ? "brume" : scene.path}, error.message};
    }
    // The line says which item it is. libbrume's other members are named as the scene's keys are.
    const std::string member(field == "origin" ? "the camera's position"
                                               : field.substr(field.rfind('.') + 1));
    return {scene::locate(scene, field, index), member + ' ' + error.reason};
}

} // namespace brume::stage
