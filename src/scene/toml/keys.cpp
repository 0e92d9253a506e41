#include "scene/toml/keys.hpp"

#include "scene/data/pose.hpp"
#include "scene/vdb/sequence.hpp"

#include <array>

namespace brume::scene {
namespace {

template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

constexpr Names<3> interpolations{"linear", "smooth", "step"};
constexpr Names<3> skies{"color", "gradient", "panorama"};
constexpr Names<4> light_types{"directional", "point", "spot", "area"};
constexpr Names<5> volume_shapes{"box", "ellipsoid", "cylinder", "cone", "world"};
constexpr Names<5> mesh_shapes{"box", "sphere", "cylinder", "cone", "plane"};
constexpr Names<3> methods{"froxel", "march", "reference"};
constexpr Names<3> qualities{"low", "medium", "high"};
constexpr Names<6> tone_mappers{"linear", "reinhard", "aces", "agx", "filmic", "godot_agx"};
constexpr Names<4> texture_kinds{"2d", "3d", "array", "cube"};
constexpr Names<4> noise_types{"perlin", "simplex", "value", "cellular"};
constexpr Names<3> fractals{"fbm", "ridged", "ping_pong"};
constexpr Names<4> cell_distances{"euclidean", "squared", "manhattan", "hybrid"};
constexpr Names<7> cell_values{"random",     "nearest", "second", "sum",
                               "difference", "product", "ratio"};
constexpr Names<4> fills{"linear", "radial", "square", "conic"};
constexpr Names<3> wraps{"repeat", "clamp", "mirror"};

template <typename Enum>
Choice choice(Enum& value, std::span<const std::string_view> names) {
    static_assert(sizeof value == 1);
    return {reinterpret_cast<std::uint8_t*>(&value), names};
}

template <typename Target>
Key color(std::string_view name, Target* target, Range range = Range::any) {
    return {name, target, range, true};
}

Keys with_keyframes(Keys keys, Motion& motion) {
    keys.insert(keys.end(), {{"interpolation", choice(motion.interpolation, interpolations)},
                             {"loop", &motion.loop_seconds, Range::not_negative},
                             {"keyframes"}});
    return keys;
}

Keys with_motion(Keys keys, Motion& motion) {
    keys.push_back({"velocity", &motion.velocity, Range::finite});
    return with_keyframes(std::move(keys), motion);
}

Keys with_transform(Keys keys, Transform& transform, Motion& motion) {
    keys.insert(keys.begin() + 2, {{"position", &transform.position, Range::finite},
                                   {"rotation", &transform.rotation_degrees, Range::finite},
                                   {"shear", &transform.shear, Range::finite},
                                   {"scale", &transform.scale, Range::finite}});
    return with_motion(std::move(keys), motion);
}

} // namespace

Keys keys_of(Camera& camera) {
    return with_motion({{"position", &camera.position, Range::finite},
                        {"look_at", &camera.look_at, Range::finite},
                        {"up", &camera.up, Range::finite},
                        {"fov", &camera.fov_degrees},
                        {"ortho_height", &camera.ortho_height},
                        {"fit_width", &camera.fit_width},
                        {"fit_shorter", &camera.fit_shorter},
                        {"near", &camera.near},
                        {"far", &camera.far},
                        {"spin", &camera.spin_degrees_per_second, Range::finite}},
                       camera.motion);
}

Keys keys_of(Background& background) {
    return with_keyframes(
        {{"sky", choice(background.sky, skies)},
         color("color", &background.color, Range::not_negative),
         color("zenith", &background.zenith, Range::not_negative),
         color("horizon", &background.horizon, Range::not_negative),
         color("ground", &background.ground, Range::not_negative),
         {"rotation", &background.rotation_degrees, Range::finite},
         {"intensity", &background.intensity, Range::not_negative},
         color("surface_ambient", &background.surface_ambient, Range::not_negative),
         {"panorama"}},
        background.motion);
}

Keys keys_of(Fog& fog) {
    return with_keyframes({{"enabled", &fog.enabled},
                           {"density", &fog.density},
                           color("albedo", &fog.albedo),
                           color("emission", &fog.emission),
                           {"anisotropy", &fog.anisotropy},
                           {"height_base", &fog.height_base},
                           {"height_falloff", &fog.height_falloff},
                           color("ambient", &fog.ambient),
                           {"start_distance", &fog.start_distance},
                           {"max_distance", &fog.max_distance},
                           {"extinction_scale", &fog.extinction_scale},
                           {"sky_affect", &fog.sky_affect},
                           {"self_shadow", &fog.self_shadow},
                           {"multiple_scattering", &fog.multiple_scattering},
                           {"extinction_tint", &fog.extinction_tint},
                           {"far_distance", &fog.far_distance},
                           {"haze_density", &fog.haze_density},
                           color("haze_color", &fog.haze_color),
                           {"haze_sky_affect", &fog.haze_sky_affect},
                           {"aerial_perspective", &fog.aerial_perspective},
                           {"sky_ambient", &fog.sky_ambient, Range::not_negative},
                           {"ambient_texture"},
                           {"ambient_position", &fog.ambient_position, Range::finite},
                           {"ambient_rotation", &fog.ambient_rotation_degrees, Range::finite},
                           {"ambient_size", &fog.ambient_size, Range::positive},
                           {"ambient_intensity", &fog.ambient_intensity, Range::not_negative},
                           {"legacy_blending", &fog.legacy_blending},
                           {"godot_rules", &fog.godot_rules}},
                          fog.motion);
}

Keys keys_of(Light& light) {
    return with_motion({{"name", &light.name},
                        {"type", choice(light.type, light_types)},
                        {"position", &light.position, Range::finite},
                        {"direction", &light.direction, Range::finite},
                        color("color", &light.color),
                        {"intensity", &light.intensity},
                        {"fog_intensity", &light.fog_intensity, Range::finite},
                        {"fog_only", &light.fog_only},
                        {"size", &light.size, Range::positive},
                        {"range", &light.range},
                        {"radius", &light.radius},
                        {"decay", &light.decay},
                        {"inner_angle", &light.inner_angle_degrees},
                        {"outer_angle", &light.outer_angle_degrees},
                        {"cone_falloff", &light.cone_falloff},
                        {"shadows", &light.shadows},
                        {"shadow_strength", &light.shadow_strength},
                        {"shadow_layers", &light.shadow_layers},
                        {"fog_shadow_distance", &light.fog_shadow_distance, Range::positive},
                        {"cookie"},
                        {"cookie_up", &light.cookie_up, Range::finite},
                        {"cookie_size", &light.cookie_size, Range::positive}},
                       light.motion);
}

Keys keys_of(Volume& volume) {
    return with_transform({{"name", &volume.name},
                           {"shape", choice(volume.shape, volume_shapes)},
                           {"size", &volume.size},
                           {"visible", &volume.visible},
                           {"density", &volume.density},
                           color("albedo", &volume.albedo),
                           color("emission", &volume.emission),
                           {"height_falloff", &volume.height_falloff},
                           {"edge_fade", &volume.edge_fade},
                           {"density_texture"},
                           {"vdb"},
                           {"shader"},
                           {"shader_code"},
                           {"uniforms"}},
                          volume.transform, volume.motion);
}

Keys keys_of(Mesh& mesh, MeshOptions& options) {
    return with_transform({{"name", &mesh.name},
                           {"shape", choice(options.shape, mesh_shapes)},
                           {"size", &mesh.size, Range::not_negative},
                           {"file"},
                           {"node", &mesh.node},
                           {"lights", &options.lights},
                           color("color", &options.color, Range::not_negative),
                           color("emission", &options.emission, Range::not_negative),
                           {"opacity", &options.opacity, Range::unit},
                           {"texture"},
                           {"unlit", &options.unlit},
                           {"double_sided", &options.double_sided},
                           {"visible", &mesh.visible},
                           {"shadows", &mesh.shadows},
                           {"shadows_only", &options.shadows_only},
                           {"back_shadows", &mesh.back_shadows},
                           {"layers", &mesh.layers}},
                          mesh.transform, mesh.motion);
}

Keys keys_of(RenderSettings& render) {
    return {{"method", choice(render.method, methods)},
            {"quality", choice(render.quality, qualities)},
            {"grid_rows", &render.grid_rows},
            {"grid_slices", &render.grid_slices},
            {"march_scale", &render.march_scale},
            {"march_steps", &render.march_steps},
            {"refine", &render.refine},
            {"temporal", &render.temporal}};
}

Keys keys_of(PostSettings& post) {
    return {{"taa", &post.taa},
            {"bloom", &post.bloom, Range::unit},
            {"exposure", &post.exposure, Range::positive},
            {"tone_mapper", choice(post.tone_mapper, tone_mappers)},
            {"white", &post.white, Range::positive},
            {"agx_contrast", &post.agx_contrast, Range::positive}};
}

Keys keys_of(ImageRecipe& recipe) {
    return {{"file"},
            {"kind", choice(recipe.kind, texture_kinds)},
            {"columns", &recipe.columns},
            {"rows", &recipe.rows},
            {"crop", &recipe.crop},
            {"srgb", &recipe.srgb}};
}

Keys keys_of(NoiseRecipe& recipe) {
    return {{"noise", choice(recipe.type, noise_types)},
            {"size", &recipe.size},
            {"seed", &recipe.seed},
            {"frequency", &recipe.frequency, Range::not_negative},
            {"offset", &recipe.offset, Range::finite},
            {"fractal", choice(recipe.fractal, fractals)},
            {"octaves", &recipe.octaves},
            {"lacunarity", &recipe.lacunarity, Range::finite},
            {"gain", &recipe.gain, Range::finite},
            {"weighting", &recipe.weighting, Range::finite},
            {"ping_pong_strength", &recipe.ping_pong_strength, Range::finite},
            {"cell_distance", choice(recipe.cell_distance, cell_distances)},
            {"cell_value", choice(recipe.cell_value, cell_values)},
            {"jitter", &recipe.jitter, Range::finite},
            {"warp", &recipe.warp, Range::finite},
            {"warp_frequency", &recipe.warp_frequency, Range::not_negative},
            {"seamless", &recipe.seamless},
            {"seam_blend", &recipe.seam_blend, Range::unit},
            {"normalize", &recipe.normalize},
            {"invert", &recipe.invert},
            {"ramp", &recipe.ramp.stops},
            {"interpolation", choice(recipe.ramp.interpolation, interpolations)},
            {"bump", &recipe.bump, Range::not_negative}};
}

Keys keys_of(GradientRecipe& recipe) {
    return {{"gradient", &recipe.ramp.stops, Range::any, !recipe.srgb},
            {"interpolation", choice(recipe.ramp.interpolation, interpolations)},
            {"size", &recipe.size},
            {"fill", choice(recipe.fill, fills)},
            {"from", &recipe.from, Range::finite},
            {"to", &recipe.to, Range::finite},
            {"wrap", choice(recipe.wrap, wraps)},
            {"srgb", &recipe.srgb}};
}

Keys keys_of(CurveRecipe& recipe) {
    return {{"curve", &recipe.red},
            {"green", &recipe.green},
            {"blue", &recipe.blue},
            {"size", &recipe.size}};
}

Keys keys_of(VdbRecipe& recipe) {
    return {{"file"},
            {"density", &recipe.grids.density},
            {"emission", &recipe.grids.emission},
            color("ramp", &recipe.ramp),
            {"fps", &recipe.fps, Range::positive},
            {"frame_offset", &recipe.frame_offset, Range::finite},
            {"max_side", &recipe.grids.max_side}};
}

bool takes_keyframes(const Key& key) {
    // Whether the sky lights the fog at all is built into the kernels. Its `intensity` can move.
    return key.name != "sky_ambient" &&
           (is_channel_key(key.name) || std::holds_alternative<float*>(key.target) ||
            std::holds_alternative<glm::vec2*>(key.target) ||
            std::holds_alternative<glm::vec3*>(key.target));
}

} // namespace brume::scene
