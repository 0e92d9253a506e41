#include "scene/toml/keys.hpp"

#include "scene/data/pose.hpp"
#include "scene/toml/hex_color.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace brume::scene {
namespace {

template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

constexpr Names<3> interpolations{"linear", "smooth", "step"};
constexpr Names<3> skies{"color", "gradient", "panorama"};
constexpr Names<3> light_types{"directional", "point", "spot"};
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

// Stores one value, whatever the type of its key.
class Store {
public:
    Store(const Value& value, const Key& key)
        : value_(value), range_(key.range), is_color_(key.is_color) {}

    void operator()(std::monostate /*none*/) const {}
    void operator()(bool* target) const { *target = value_.as_bool(); }
    void operator()(float* target) const { *target = to_float(checked(value_.as_number())); }
    void operator()(double* target) const { *target = checked(value_.as_number()); }
    void operator()(std::string* target) const { *target = value_.as_text(); }
    void operator()(std::uint32_t* target) const {
        *target = static_cast<std::uint32_t>(value_.as_integer(0, UINT32_MAX));
    }

    // One number stands for all components.
    template <int Length, typename Number>
    void operator()(glm::vec<Length, Number>* target) const {
        if (is_color_ && value_.kind == Value::Kind::text) {
            const glm::vec4 linear = decode_srgb(hex_color_in(value_));
            if (linear.a != 1) {
                value_.must_be(R"(a colour with no alpha, such as "#ff8800")");
            }
            *target = glm::vec<Length, Number>(linear);
            return;
        }
        const bool single = value_.kind == Value::Kind::number;
        if (!single && value_.numbers.size() != Length) {
            value_.must_be(fmt::format("a list of {} numbers", Length));
        }
        for (int i = 0; i < Length; ++i) {
            const double number = checked(single ? value_.number : value_.numbers[i]);
            if constexpr (std::is_same_v<Number, float>) {
                (*target)[i] = to_float(number);
            } else {
                (*target)[i] = number;
            }
        }
    }

    template <typename Inner>
    void operator()(std::optional<Inner>* target) const {
        Inner inner{};
        (*this)(&inner);
        *target = std::move(inner);
    }

    void operator()(const Choice& target) const {
        const auto found = std::find(target.names.begin(), target.names.end(), value_.as_text());
        if (found == target.names.end()) {
            std::string all;
            for (const std::string_view name : target.names) {
                all += fmt::format("{}{}", all.empty() ? "" : ", ", name);
            }
            value_.fail(fmt::format("{} is not a {}; did you mean {}? The choices are {}",
                                    in_quotes(value_.text), value_.key,
                                    in_quotes(nearest_word(value_.text, target.names)), all));
        }
        *target.value = static_cast<std::uint8_t>(found - target.names.begin());
    }

    void operator()(TextureSize* target) const {
        const std::span<const double> sides = value_.as_numbers();
        if (sides.size() != 2 && sides.size() != 3) {
            value_.must_be("[width, height] or [width, height, depth]");
        }
        *target = {};
        Value side{.kind = Value::Kind::number,
                   .line = value_.line,
                   .file = value_.file,
                   .key = value_.key};
        for (std::size_t i = 0; i < sides.size(); ++i) {
            side.number = sides[i];
            target->at(i) = static_cast<std::uint32_t>(side.as_integer(1, max_texture_side));
        }
    }

    void operator()(std::vector<ColorStop>* target) const {
        target->clear();
        for (const Value& stop : value_.as_list()) {
            if (stop.kind == Value::Kind::list && stop.items.size() == 2) {
                const glm::vec4 srgb = hex_color_in(stop.items[1]);
                target->push_back(
                    {to_float(stop.items[0].as_finite()), is_color_ ? decode_srgb(srgb) : srgb});
                continue;
            }
            const std::vector<float> n =
                row(stop, {2, 4, 5},
                    R"([offset, grey], [offset, r, g, b(, a)] or [offset, "#rrggbb"])");
            target->push_back({n[0], n.size() == 2
                                         ? glm::vec4(n[1], n[1], n[1], 1)
                                         : glm::vec4(n[1], n[2], n[3], n.size() == 5 ? n[4] : 1)});
        }
        sort_by_offset(*target);
    }

    void operator()(Curve* target) const {
        target->clear();
        for (const Value& point : value_.as_list()) {
            std::vector<float> n = row(point, {2, 4}, "[x, y] or [x, y, left slope, right slope]");
            n.resize(4);
            target->push_back({{n[0], n[1]}, n[2], n[3]});
        }
        sort_by_x(*target);
    }

private:
    static std::vector<float> row(const Value& list, std::initializer_list<std::size_t> lengths,
                                  std::string_view form) {
        if (std::find(lengths.begin(), lengths.end(), list.numbers.size()) == lengths.end()) {
            list.fail(fmt::format("each entry of {} must be {}", in_quotes(list.key), form));
        }
        std::vector<float> numbers;
        for (const double number : list.as_finite_numbers(list.numbers.size())) {
            numbers.push_back(to_float(number));
        }
        return numbers;
    }

    [[nodiscard]] double checked(double number) const {
        const auto require = [&](bool holds, std::string_view what) {
            if (!holds) {
                value_.fail(
                    fmt::format("{} must be {}, not {}", in_quotes(value_.key), what, number));
            }
        };
        require(range_ == Range::any || fits_float(number),
                std::isfinite(number) ? "from -3.4e38 to 3.4e38" : "finite");
        require(range_ != Range::not_negative || number >= 0, "0 or more");
        require(range_ != Range::positive || to_float(number) > 0, "above 0");
        require(range_ != Range::unit || (number >= 0 && number <= 1), "from 0 to 1");
        return number;
    }

    const Value& value_;
    Range range_;
    bool is_color_;
};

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

bool takes_keyframes(const Key& key) {
    // Whether the sky lights the fog at all is built into the kernels. Its `intensity` can move.
    return key.name != "sky_ambient" &&
           (is_channel_key(key.name) || std::holds_alternative<float*>(key.target) ||
            std::holds_alternative<glm::vec3*>(key.target));
}

std::vector<double> numbers_of(const Key& key) {
    if (float* const* number = std::get_if<float*>(&key.target)) {
        return {**number};
    }
    glm::dvec3 vector(0);
    if (glm::vec3* const* floats = std::get_if<glm::vec3*>(&key.target)) {
        vector = **floats;
    } else if (glm::dvec3* const* doubles = std::get_if<glm::dvec3*>(&key.target)) {
        vector = **doubles;
    } else {
        vector = std::get<std::optional<glm::dvec3>*>(key.target)->value_or(vector);
    }
    return {vector.x, vector.y, vector.z};
}

void set_numbers(const Key& key, std::span<const double> numbers) {
    const Value value{.kind = numbers.size() == 1 ? Value::Kind::number : Value::Kind::numbers,
                      .number = numbers.front(),
                      .numbers = {numbers.begin(), numbers.end()}};
    std::visit(Store(value, {}), key.target);
}

glm::vec4 hex_color_in(const Value& value) {
    const std::optional<glm::vec4> srgb = parse_hex(value.text);
    if (!srgb) {
        value.must_be(R"(numbers, or a hex colour such as "#ff8800")");
    }
    return *srgb;
}

void read_keys(const Value& table, std::string_view title, const Keys& keys, Source& source) {
    for (const Value& value : table.as_table()) {
        const auto key = std::find_if(keys.begin(), keys.end(),
                                      [&](const Key& known) { return known.name == value.key; });
        if (key == keys.end()) {
            std::vector<std::string_view> names;
            for (const Key& known : keys) {
                names.push_back(known.name);
            }
            value.fail(fmt::format("{} has no key {}; did you mean {}?", title,
                                   in_quotes(value.key),
                                   in_quotes(nearest_word(value.key, names))));
        }
        std::visit(Store(value, *key), key->target);
        source.set(value.key, value.file, value.line);
    }
}

} // namespace brume::scene
