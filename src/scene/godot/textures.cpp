#include "scene/godot/textures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace brume::scene::godot {
namespace {

std::uint32_t side(const Properties& properties, std::string_view name, std::uint32_t fallback) {
    const Value* value = properties.find(name);
    return value != nullptr ? static_cast<std::uint32_t>(value->as_integer(1, max_texture_side))
                            : fallback;
}

// FastNoiseLite counts frequency and distances in texels; a recipe counts them in cells.
NoiseRecipe noise_recipe(const Properties& texture, const Properties& noise,
                         const TextureSize& size) {
    const float frequency = std::min(std::abs(noise.real("frequency", 0.01F)), 1e3F);
    const auto width = static_cast<float>(size[0]);
    const bool has_octaves = noise.integer("fractal_type", 1) != 0;
    const bool seamless = texture.flag("seamless", false);
    NoiseRecipe recipe{
        .type = noise.pick("noise_type", 1,
                           {NoiseType::simplex, NoiseType::simplex, NoiseType::cellular,
                            NoiseType::perlin, NoiseType::value, NoiseType::value}),
        .size = size,
        .seed = static_cast<std::uint32_t>(noise.integer("seed", 0)),
        .frequency = frequency * width,
        .offset = noise.vector("offset", glm::vec3(0)) * frequency,
        .fractal = noise.pick("fractal_type", 1,
                              {Fractal::fbm, Fractal::fbm, Fractal::ridged, Fractal::ping_pong}),
        .octaves = static_cast<std::uint32_t>(
            has_octaves ? std::clamp<int>(noise.integer("fractal_octaves", 5), 1, max_noise_octaves)
                        : 1),
        .lacunarity = noise.real("fractal_lacunarity", 2),
        .gain = noise.real("fractal_gain", 0.5F),
        .weighting = noise.real("fractal_weighted_strength", 0),
        .ping_pong_strength = noise.real("fractal_ping_pong_strength", 2),
        .cell_distance = noise.pick("cellular_distance_function", 0,
                                    {CellDistance::euclidean, CellDistance::squared,
                                     CellDistance::manhattan, CellDistance::hybrid}),
        .cell_value =
            noise.pick("cellular_return_type", 1,
                       {CellValue::random, CellValue::nearest, CellValue::second, CellValue::sum,
                        CellValue::difference, CellValue::product, CellValue::ratio}),
        .jitter = noise.real("cellular_jitter", 1),
        .seamless = seamless,
        .seam_blend =
            seamless ? std::clamp(texture.real("seamless_blend_skirt", 0.1F), 0.01F, 1.0F) : 0,
        .normalize = texture.flag("normalize", true),
        .invert = texture.flag("invert", false),
        .bump = texture.flag("as_normal_map", false)
                    ? std::max(texture.real("bump_strength", 8), 1e-6F)
                    : 0};
    if (noise.flag("domain_warp_enabled", false)) {
        // The first of the warp's octaves, which has about half of its amplitude.
        recipe.warp = 0.5F * noise.real("domain_warp_amplitude", 30) * frequency;
        recipe.warp_frequency = std::abs(noise.real("domain_warp_frequency", 0.05F)) * width;
    }
    return recipe;
}

// An Image resource. Empty if it is compressed.
Image embedded_image(const Value& data) {
    struct Format {
        std::string_view name;
        std::uint32_t channels;
        SampleType type;
    };
    constexpr std::array<Format, 8> formats{{{"Lum8", 1, SampleType::uint8},
                                             {"Red8", 1, SampleType::uint8},
                                             {"LumAlpha8", 2, SampleType::uint8},
                                             {"RGB8", 3, SampleType::uint8},
                                             {"RGBA8", 4, SampleType::uint8},
                                             {"RFloat", 1, SampleType::float32},
                                             {"RGBFloat", 3, SampleType::float32},
                                             {"RGBAFloat", 4, SampleType::float32}}};
    for (const auto& [name, channels, type] : formats) {
        if (name != data.text_or("format")) {
            continue;
        }
        Image image{side(Properties(data), "width", 1), side(Properties(data), "height", 1),
                    channels, type};
        const std::string bytes = bytes_of(data.at("data"));
        const std::size_t size = std::size_t{image.width} * image.height * channels *
                                 (type == SampleType::uint8 ? 1 : 4);
        if (bytes.size() < size) {
            data.fail(fmt::format("a {}x{} image needs {} bytes, not {}", image.width, image.height,
                                  size, bytes.size()));
        }
        image.bytes.resize(size);
        std::memcpy(image.bytes.data(), bytes.data(), size);
        return image;
    }
    return {};
}

} // namespace

TexturePtr Textures::find(const Value* reference, bool is_color) {
    const Resource* resource = project_.resource(reference);
    if (resource == nullptr) {
        return nullptr;
    }
    const auto [entry, added] = made_.try_emplace({resource, is_color && resource->type.empty()});
    if (added) {
        entry->second = make(*resource, is_color);
    }
    return entry->second;
}

TexturePtr Textures::make(const Resource& texture, bool is_color) {
    if (texture.type.empty()) {
        return from_file(texture, is_color);
    }
    TexturePtr made;
    if (texture.type.starts_with("ImageTexture")) {
        made = from_pixels(texture);
    } else if (std::optional<TextureRecipe> settings = recipe(texture)) {
        made = make_texture(project_.loading(), std::move(*settings), texture.location);
    }
    if (!made) {
        project_.loading().note("textures that are empty or of another kind are left out",
                                fmt::format("{} ({})", texture.type, texture.location.text()));
    }
    return made;
}

TexturePtr Textures::from_file(const Resource& file, bool is_color) {
    const Value* named = project_.import_settings(file.path, "remap").find("importer");
    const std::string_view importer = named != nullptr ? named->as_text() : std::string_view();
    const Properties settings = project_.import_settings(file.path, "params");
    ImageRecipe recipe{.file = file.path, .crop = true, .srgb = is_color};
    if (importer == "3d_texture" || importer == "2d_array_texture") {
        recipe.kind = importer == "3d_texture" ? TextureKind::volume : TextureKind::array;
        recipe.columns = side(settings, "slices/horizontal", 8);
        recipe.rows = side(settings, "slices/vertical", 8);
    } else if (importer == "cubemap_texture") {
        recipe.kind = TextureKind::cube;
        recipe.columns = settings.pick("slices/arrangement", 1, {1U, 2U, 3U, 6U});
        recipe.rows = 6 / recipe.columns;
    }
    // Godot imports formats that brume does not read, such as SVG.
    return make_texture(project_.loading(), {std::move(recipe)}, file.location,
                        "textures that cannot be read are left out");
}

TexturePtr Textures::from_pixels(const Resource& texture) {
    const Value* single = texture.properties.find("image");
    const Value* several = texture.properties.find("_images");
    const std::span<const Value> slices =
        several != nullptr ? several->as_list() : std::span(single, single != nullptr ? 1 : 0);
    Image stack;
    for (const Value& slice : slices) {
        const Resource* resource = project_.resource(&slice);
        const Value* data = resource != nullptr ? resource->properties.find("data") : nullptr;
        Image image = data != nullptr ? embedded_image(*data) : Image();
        project_.loading().reserve_bytes(image.bytes.size(), texture.location);
        if (stack.bytes.empty()) {
            stack = std::move(image);
        } else if (image.bytes.size() == stack.bytes.size() / stack.height * image.height &&
                   image.width == stack.width && image.type == stack.type) { // Not a mip level.
            stack.bytes.insert(stack.bytes.end(), image.bytes.begin(), image.bytes.end());
            stack.height += image.height;
        }
    }
    if (stack.bytes.empty()) {
        return nullptr;
    }
    ImageRecipe layout;
    if (several != nullptr) {
        layout = {
            .kind = TextureKind::volume,
            .rows = side(texture.properties, "_depth", static_cast<std::uint32_t>(slices.size()))};
    }
    return texture_from_image(project_.loading(), std::move(stack), layout, texture.location);
}

std::optional<TextureRecipe> Textures::recipe(const Resource& texture) {
    const Properties& from = texture.properties;
    if (texture.type == "NoiseTexture2D" || texture.type == "NoiseTexture3D") {
        const Resource* noise = project_.resource(from.find("noise"));
        if (noise == nullptr) {
            return std::nullopt;
        }
        NoiseRecipe recipe =
            noise_recipe(from, noise->properties,
                         texture.type == "NoiseTexture2D"
                             ? TextureSize{side(from, "width", 512), side(from, "height", 512), 0}
                             : TextureSize{side(from, "width", 64), side(from, "height", 64),
                                           side(from, "depth", 64)});
        recipe.ramp = ramp(from.find("color_ramp"));
        return {{std::move(recipe)}};
    }
    if (texture.type == "GradientTexture1D" || texture.type == "GradientTexture2D") {
        const bool is_line = texture.type == "GradientTexture1D";
        return {{GradientRecipe{
            .ramp = ramp(from.find("gradient")),
            .size = {side(from, "width", is_line ? 256 : 64),
                     is_line ? 1 : side(from, "height", 64), 0},
            .fill = from.pick("fill", 0, {Fill::linear, Fill::radial, Fill::square, Fill::conic}),
            .from = from.vector("fill_from", glm::vec2(0)),
            .to = from.vector("fill_to", glm::vec2(1, 0)),
            .wrap = from.pick("repeat", 0, {Wrap::clamp, Wrap::repeat, Wrap::mirror}),
            .srgb = !from.flag("use_hdr", false)}}};
    }
    const TextureSize line{side(from, "width", 256), 1, 0};
    if (texture.type == "CurveTexture") {
        const std::optional<Curve> others =
            from.integer("texture_mode", 0) == 1 ? std::optional(Curve()) : std::nullopt;
        return {{CurveRecipe{curve(from.find("curve")), others, others, line}}};
    }
    if (texture.type == "CurveXYZTexture") {
        return {{CurveRecipe{curve(from.find("curve_x")), curve(from.find("curve_y")),
                             curve(from.find("curve_z")), line}}};
    }
    return std::nullopt;
}

Ramp Textures::ramp(const Value* reference) {
    const Resource* gradient = project_.resource(reference);
    if (gradient == nullptr) {
        return {};
    }
    const auto numbers = [&](std::string_view name, const std::vector<double>& fallback) {
        const Value* list = gradient->properties.find(name);
        const std::span<const double> found =
            list != nullptr ? list->as_finite_numbers(list->numbers.size()) : fallback;
        return std::vector(found.begin(), found.end());
    };
    const std::vector<double> offsets = numbers("offsets", {0, 1});
    const std::vector<double> colors = numbers("colors", {0, 0, 0, 1, 1, 1, 1, 1});
    project_.loading().reserve_bytes(colors.size() * sizeof(double), gradient->location);
    Ramp ramp{.interpolation = gradient->properties.pick(
                  "interpolation_mode", 0,
                  {Interpolation::linear, Interpolation::step, Interpolation::smooth})};
    for (std::size_t i = 0; i < std::min(offsets.size(), colors.size() / 4); ++i) {
        const double* color = &colors[4 * i];
        ramp.stops.push_back(
            {static_cast<float>(offsets[i]), glm::vec4(color[0], color[1], color[2], color[3])});
    }
    sort_by_offset(ramp.stops);
    return ramp;
}

// Five values for each point: its position, its two tangents and their two modes.
Curve Textures::curve(const Value* reference) {
    const Resource* resource = project_.resource(reference);
    const Value* data = resource != nullptr ? resource->properties.find("_data") : nullptr;
    const std::span<const Value> values =
        data != nullptr ? data->as_list() : std::span<const Value>();
    Curve curve;
    for (std::size_t at = 0; at + 5 <= values.size(); at += 5) {
        project_.loading().reserve_bytes(sizeof(CurvePoint), resource->location);
        const std::span<const double> position = values[at].as_finite_numbers(2);
        curve.push_back({glm::vec2(position[0], position[1]),
                         static_cast<float>(values[at + 1].as_finite()),
                         static_cast<float>(values[at + 2].as_finite())});
    }
    sort_by_x(curve);
    return curve;
}

} // namespace brume::scene::godot
