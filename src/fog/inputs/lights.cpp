// Checks lights, and brings every kind of shadow map to the one form that the kernels read.
#include "common/finite.hpp"
#include "fog/base/checker.hpp"
#include "fog/inputs/scene.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>
#include <numbers>

namespace brume::fog {
namespace {

struct Placement {
    bool is_directional;
    glm::dvec3 position;
    glm::dvec3 direction;
};

brume_rect checked_rect(const brume_shadow_map& given, const Checker& check) {
    check.require(given.extent.width > 0 && given.extent.height > 0, "extent", "is required");
    if (given.rect.extent.width == 0 || given.rect.extent.height == 0) {
        return {{0, 0}, given.extent};
    }
    const auto [offset, extent] = given.rect;
    check.require(offset.x >= 0 && offset.y >= 0 &&
                      std::int64_t{offset.x} + extent.width <= given.extent.width &&
                      std::int64_t{offset.y} + extent.height <= given.extent.height,
                  "rect", "must lie within the extent");
    return given.rect;
}

void place_in_image(const brume_shadow_map& given, const glm::dmat4& clip_rows,
                    const Checker& check, ShadowMap& result) {
    const brume_rect rect = checked_rect(given, check);
    const glm::dvec2 texels(given.extent.width, given.extent.height);
    const glm::dvec2 half_size = glm::dvec2(rect.extent.width, rect.extent.height) / (2.0 * texels);
    const glm::dvec2 center = glm::dvec2(rect.offset.x, rect.offset.y) / texels + half_size;
    result.rows[0] = clip_rows[0] * half_size.x + clip_rows[3] * center.x;
    result.rows[1] =
        clip_rows[1] * (given.flip_y != 0 ? -half_size.y : half_size.y) + clip_rows[3] * center.y;
    result.rows[3] = clip_rows[3];
    result.map.low = glm::vec3(center - half_size + 0.5 / texels, -glsl::far);
    result.map.high = glm::vec3(center + half_size - 0.5 / texels, glsl::far);
    result.map.image.texels = texels;
    result.map.image.layer = static_cast<float>(given.layer);
}

void decode_depth(const brume_shadow_map& given, const glm::dmat4& clip_rows,
                  const Placement& light, const Checker& check, ShadowMap& result) {
    const double scale = check.number("depth_scale", given.depth_scale);
    const double offset = check.number("depth_offset", given.depth_offset);
    check.require(scale != 0, "depth_scale", "must not be 0");
    double rises = scale;
    if (given.encoding == BRUME_DEPTH_PROJECTED) {
        result.map.encoding = BRUME_ENCODING_PROJECTED;
        result.rows[2] = clip_rows[2] * scale + clip_rows[3] * offset;
        // In perspective, depth is a constant plus clip z at the lamp over distance.
        rises *= light.is_directional ? glm::dot(glm::dvec3(clip_rows[2]), light.direction)
                                      : -glm::dot(clip_rows[2], glm::dvec4(light.position, 1));
    } else if (given.encoding == BRUME_DEPTH_LINEAR) {
        const glm::dvec3 axis =
            light.is_directional ? light.direction : glm::normalize(glm::dvec3(clip_rows[3]));
        result.map.encoding = BRUME_ENCODING_LINEAR;
        result.rows[2] = glm::dvec4(axis * scale, offset - scale * glm::dot(axis, light.position));
    } else {
        const bool is_radial = given.encoding == BRUME_DEPTH_RADIAL;
        check.require((is_radial || given.encoding == BRUME_DEPTH_PARABOLOID) &&
                          !light.is_directional,
                      "encoding", "must be PROJECTED, LINEAR or, for a lamp, RADIAL or PARABOLOID");
        result.map.encoding = is_radial ? BRUME_ENCODING_RADIAL : BRUME_ENCODING_PARABOLOID;
        result.rows[2] = {scale, 0, 0, offset};
    }
    result.map.image.depth_sign = rises > 0 ? 1 : -1;
}

// Hardware comparison cannot tell an empty texel from a caster at the same depth, so the depth that
// is compared stops just short of it.
glm::vec2 reference_range(const brume_shadow_map& given, float depth_sign, const Checker& check) {
    check.require(
        depth_sign > 0 ? given.empty_value > 0 : given.empty_value < 1, "empty_value",
        depth_sign > 0
            ? "must be the far end of a depth format; this map's depth rises with distance"
            : "must be the far end of a depth format; this map's depth falls with distance");
    const bool is_16_bit = given.format == BRUME_FORMAT_D16 || given.format == BRUME_FORMAT_D16_S8;
    const float step = is_16_bit ? 1.0F / 65535 : 1.2e-7F;
    return depth_sign > 0 ? glm::vec2(-glsl::far, given.empty_value)
                          : glm::vec2(given.empty_value + step, glsl::far);
}

// A cascade knows nothing of casters outside its near and far planes, so a coarser one takes over.
void bound_by_clip_planes(const glm::dvec4& clip_z_row, const Placement& sun, ShadowMap& result) {
    const double per_clip_z = glm::dot(glm::dvec3(result.rows[2]), sun.direction) /
                              glm::dot(glm::dvec3(clip_z_row), sun.direction);
    const double at_zero = result.rows[2].w - per_clip_z * clip_z_row.w;
    result.map.low.z = static_cast<float>(std::min(at_zero, at_zero + per_clip_z));
    result.map.high.z = static_cast<float>(std::max(at_zero, at_zero + per_clip_z));
}

// The rows of a perspective along the paraboloid's axis, to which the kernels add the distance.
glm::dmat4 paraboloid_rows(const glm::dmat4& given_rows, const Placement& lamp,
                           std::uint32_t features, const Checker& check) {
    check.require((features & BRUME_FEATURE_PARABOLOIDS) != 0, "encoding",
                  "is PARABOLOID, and the context lacks BRUME_FEATURE_PARABOLOIDS");
    const auto through_lamp = [&](int row) {
        const glm::dvec3 axis = given_rows[row];
        check.require(std::abs(glm::length(axis) - 1) < 1e-3, "clip_from_world",
                      "must not scale, for a paraboloid");
        return glm::dvec4(axis, -glm::dot(axis, lamp.position));
    };
    return {through_lamp(0), through_lamp(1), {0, 0, 0, 1}, through_lamp(2)};
}

Table table_of(const brume_shadow_map& map) {
    const bool is_array = map.view_type == BRUME_IMAGE_2D_ARRAY;
    if (map.format >= BRUME_FORMAT_D16 && map.format <= BRUME_FORMAT_D32F_S8) {
        return is_array ? Table::depth_array : Table::depth_2d;
    }
    return is_array ? Table::color_array : Table::color_2d;
}

// A lamp's map that finds no slot is given BRUME_NONE.
ShadowMap read_shadow_map(const brume_shadow_map& given, const Placement& light, bool is_last,
                          std::uint32_t features, const Checker& check, ImageTables& images) {
    glm::dmat4 clip_rows = glm::transpose(check.matrix("clip_from_world", given.clip_from_world));
    check.require(glm::determinant(clip_rows) != 0, "clip_from_world", "is singular");
    if (given.encoding == BRUME_DEPTH_PARABOLOID && !light.is_directional) {
        clip_rows = paraboloid_rows(clip_rows, light, features, check);
    }
    check.require(light.is_directional == (glm::dvec3(clip_rows[3]) == glm::dvec3(0)),
                  "clip_from_world",
                  "must be orthographic for a directional light, and perspective for a lamp");
    if (light.is_directional) {
        clip_rows /= clip_rows[3].w;
    }

    ShadowMap result{};
    place_in_image(given, clip_rows, check, result);
    decode_depth(given, clip_rows, light, check, result);
    result.map.bias = check.number("bias", given.bias);
    check.require(!is_nan(given.empty_value), "empty_value", "must be a number");
    result.map.image.empty_value = given.empty_value;
    check.require(given.max_view_depth > 0, "max_view_depth", "must be above 0");
    result.map.max_view_depth = std::min(given.max_view_depth, max_magnitude);
    if (light.is_directional) {
        if (!is_last && !is_finite(given.max_view_depth)) {
            bound_by_clip_planes(clip_rows[2], light, result);
        }
        result.rows[2].w -= given.bias * glm::dot(glm::dvec3(result.rows[2]), light.direction);
    }

    check.require(given.view != 0, "view", "is required");
    const bool is_array = given.view_type == BRUME_IMAGE_2D_ARRAY;
    check.require(is_array || given.view_type == BRUME_IMAGE_2D, "view_type",
                  "must be 2D or 2D_ARRAY; view a cube as an array of six layers");
    check.require(is_array || given.layer == 0, "layer", "must be 0 unless view_type is 2D_ARRAY");
    check.require(given.format != 0, "format", "is required");
    const Table table = table_of(given);
    result.map.image.slot = is_array ? BRUME_SHADOW_2D_TABLE : 0;
    if (table == Table::depth_2d || table == Table::depth_array) {
        result.map.image.reference_range =
            reference_range(given, result.map.image.depth_sign, check);
    } else {
        check.require((features & BRUME_FEATURE_COLOR_SHADOW_MAPS) != 0, "format",
                      "is a colour format, and the context lacks BRUME_FEATURE_COLOR_SHADOW_MAPS");
        result.map.image.slot += BRUME_SHADOW_DEPTH_SLOTS;
    }
    if (!light.is_directional && !images.has_room_for(table, given.view)) {
        result.map.image.slot = BRUME_NONE;
        return result;
    }
    result.map.image.slot += images.add(table, {given.view, given.layout}, check, "view", "layout");
    return result;
}

// Appends a light's maps to the scene's, and returns how many. A lamp gets all or none.
std::uint32_t read_shadow_maps(const brume_light& source, const Placement& light,
                               std::int32_t index, std::uint32_t features, Scene& scene) {
    const Checker check("lights.shadow_maps", index);
    const std::size_t first = scene.shadow_maps.size();
    const ImageTables::Counts before = scene.images.counts();
    std::optional<Table> full;
    for (std::uint32_t map = 0; map < source.shadow_map_count; ++map) {
        const brume_shadow_map given = check.sized(source.shadow_maps, brume_init_shadow_map, map);
        scene.shadow_maps.push_back(read_shadow_map(
            given, light, map + 1 == source.shadow_map_count, features, check, scene.images));
        if (scene.shadow_maps.back().map.image.slot == BRUME_NONE) {
            full = table_of(given);
        }
    }
    if (!full) {
        return source.shadow_map_count;
    }
    scene.shadow_maps.resize(first);
    scene.images.truncate(before);
    if (!scene.warning) {
        scene.warning = make_error(
            BRUME_ERROR_LIMIT, "lights.shadow_maps", index,
            "find no free slot, so the lamp casts no shadow in the fog: share an atlas or an "
            "array, or raise the context's image_slots (a planner's tables." +
                std::string(table_infos[static_cast<std::size_t>(*full)].name) + ")");
    }
    return 0;
}

// So that lamps which come earlier leave them room. What is wrong with a map is refused later.
void give_suns_their_slots(const brume_scene& given, ImageTables& images) {
    for (std::uint32_t i = 0; i < given.light_count; ++i) {
        const auto index = static_cast<std::int32_t>(i);
        const brume_light light = Checker("lights", index).sized(given.lights, brume_init_light, i);
        if (light.type != BRUME_LIGHT_DIRECTIONAL || light.host_visibility != 0 ||
            light.shadow_map_count > BRUME_MAX_SHADOW_MAPS_PER_LIGHT) {
            continue;
        }
        const Checker check("lights.shadow_maps", index);
        for (std::uint32_t k = 0; k < light.shadow_map_count; ++k) {
            const brume_shadow_map map = check.sized(light.shadow_maps, brume_init_shadow_map, k);
            if (images.has_room_for(table_of(map), map.view)) {
                images.add(table_of(map), {map.view, map.layout}, check, "view", "layout");
            }
        }
    }
}

glsl::BrumeLight read_lamp(const brume_light& given, glsl::BrumeLight light, const Checker& check) {
    constexpr float hard_edge = 1e6F;
    constexpr float max_decay = 100;
    light.range = std::max(check.positive("range", given.range), 1e-9F);
    const float radius = std::max(check.positive("radius", given.radius), 1e-6F);
    light.radius_squared = radius * radius;
    light.half_decay = 0.5F * check.within("decay", given.decay, -max_decay, max_decay);
    light.cos_outer = -2;
    light.cone_scale = hard_edge;
    light.cone_falloff = 1;
    if (given.type == BRUME_LIGHT_SPOT) {
        // The margin lets pi in, however it was rounded.
        check.require(given.outer_angle >= 0 && given.outer_angle <= std::numbers::pi + 1e-6,
                      "outer_angle", "must be from 0 to half a turn");
        check.require(given.inner_angle >= 0 && given.inner_angle <= given.outer_angle,
                      "inner_angle", "must be from 0 to outer_angle");
        light.cos_outer = std::cos(given.outer_angle);
        light.cone_scale =
            1 / std::max(std::cos(given.inner_angle) - light.cos_outer, 1 / hard_edge);
        light.cone_falloff = check.positive("cone_falloff", given.cone_falloff);
    }
    return light;
}

// Gives a lamp its rectangle. To all but its own falloff, it is a point light that is as wide as
// the rectangle is narrow and that reaches as far as its corners' light.
void add_area(const brume_light& given, const Checker& check, glsl::BrumeLight& lamp,
              Scene& scene) {
    const float half_width =
        std::max(0.5F * check.positive("area_size", given.area_size[0]), 1e-5F);
    const float half_height =
        std::max(0.5F * check.positive("area_size", given.area_size[1]), 1e-5F);
    const Axes axes = axes_about(lamp.direction, check.direction("cookie_up", given.cookie_up));
    lamp.kind = static_cast<std::uint32_t>(scene.areas.size());
    scene.areas.push_back({axes.right, half_width, axes.up, half_height, axes.forward, lamp.range});
    lamp.range += std::hypot(half_width, half_height);
    lamp.radius_squared = std::min(half_width * half_width, half_height * half_height);
}

// As BrumeLight::first_faces. Only a cube's faces may be tried in any order.
std::uint32_t first_faces_of(std::span<const ShadowMap> maps) {
    constexpr std::uint32_t sides = 6;
    std::uint32_t faces = 0;
    for (std::uint32_t side = 0; maps.size() == sides && side < sides; ++side) {
        const auto facing = [&](const ShadowMap& map) {
            return map.rows[3][static_cast<int>(side / 2)] * (side % 2 == 0 ? -1 : 1);
        };
        faces |=
            static_cast<std::uint32_t>(std::ranges::max_element(maps, {}, facing) - maps.begin())
            << 3 * side;
    }
    return faces;
}

glsl::BrumeSun make_sun(const glsl::BrumeLight& light, std::span<const ShadowMap> maps) {
    glsl::BrumeSun sun{.color = light.color,
                       .shadow_strength = light.shadow_strength,
                       .direction = light.direction,
                       .visibility_id = light.visibility_id,
                       .splits = glm::vec3(max_magnitude),
                       .first_shadow_map = light.first_shadow_map,
                       .cookie = light.cookie,
                       .first_fog_map = BRUME_NONE,
                       .shadow_map_count = light.shadow_map_count};
    float deepest = 0;
    for (int i = 0; i < 3 && i < static_cast<int>(sun.shadow_map_count); ++i) {
        sun.splits[i] = deepest =
            std::max(deepest, maps[sun.first_shadow_map + i].map.max_view_depth);
    }
    return sun;
}

} // namespace

void read_lights(const brume_scene& given, const Abilities& abilities, const pack::Pack& pack,
                 Scene& scene) {
    Checker("").limit("light_count", given.light_count, BRUME_MAX_LIGHTS);
    scene.suns.clear();
    scene.lamps.clear();
    scene.areas.clear();
    scene.shadow_maps.clear();
    scene.cookies.clear();
    give_suns_their_slots(given, scene.images);
    for (std::uint32_t i = 0; i < given.light_count; ++i) {
        const Checker check("lights", static_cast<std::int32_t>(i));
        const brume_light source = check.sized(given.lights, brume_init_light, i);
        check.within<int>("type", source.type, BRUME_LIGHT_DIRECTIONAL, BRUME_LIGHT_AREA);
        const bool is_directional = source.type == BRUME_LIGHT_DIRECTIONAL;
        const bool asks_host = source.host_visibility != 0;
        check.require(is_directional || (abilities.features & BRUME_FEATURE_LAMPS) != 0, "type",
                      "is a lamp, and the context lacks BRUME_FEATURE_LAMPS");
        check.require(source.type != BRUME_LIGHT_AREA || abilities.has(BRUME_FEATURE_AREA_LIGHTS),
                      "type", "is an area light, and the context lacks BRUME_FEATURE_AREA_LIGHTS");
        check.require(!asks_host || pack.has_host_visibility, "host_visibility",
                      "needs a pack that was compiled with visibility()");
        check.require(source.visibility_id != BRUME_NONE, "visibility_id",
                      "must be below UINT32_MAX");
        check.limit("shadow_map_count", source.shadow_map_count, BRUME_MAX_SHADOW_MAPS_PER_LIGHT);

        glsl::BrumeLight light{
            .position = check.vector("position", source.position),
            .direction = source.type == BRUME_LIGHT_POINT
                             ? glm::vec3(0)
                             : check.direction("direction", source.direction),
            .cookie = read_cookie(source, abilities.features, check, scene),
            .first_shadow_map = static_cast<std::uint32_t>(scene.shadow_maps.size()),
            .visibility_id = asks_host ? source.visibility_id : BRUME_NONE,
            .shadow_strength = check.within("shadow_strength", source.shadow_strength, 0, 1),
            .fog_map = BRUME_NONE,
            .color = check.not_negative("color", source.color) *
                     check.number("intensity", source.intensity),
            .kind = BRUME_NONE};
        if (!asks_host) {
            light.shadow_map_count =
                read_shadow_maps(source, {is_directional, light.position, light.direction},
                                 static_cast<std::int32_t>(i), abilities.features, scene);
        }

        const bool is_dark = light.color == glm::vec3(0);
        if (!is_directional) {
            glsl::BrumeLight lamp = read_lamp(source, light, check);
            if (source.type == BRUME_LIGHT_AREA) {
                add_area(source, check, lamp, scene);
            }
            if (source.type != BRUME_LIGHT_SPOT) {
                lamp.first_faces =
                    first_faces_of(std::span(scene.shadow_maps).subspan(lamp.first_shadow_map));
            }
            if (!is_dark) {
                scene.lamps.push_back(lamp);
            }
        } else if (!is_dark || scene.fog.self_shadow != 0) {
            // A sun that the fog does not scatter may still light surfaces through it.
            if (scene.suns.size() == BRUME_MAX_DIRECTIONAL_LIGHTS) {
                check.refuse("type",
                             "makes one directional light more than the limit of " +
                                 std::to_string(scene.suns.size()),
                             BRUME_ERROR_LIMIT);
            }
            scene.suns.push_back(make_sun(light, scene.shadow_maps));
        }
    }
}

} // namespace brume::fog
