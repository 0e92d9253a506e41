#include "scene/textures/texture.hpp"

#include "scene/data/loading.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace brume::scene {
namespace {

std::size_t texel_bytes(TexelFormat format) {
    return format == TexelFormat::rgba8 ? 4 : sizeof(glm::vec4);
}

std::size_t texel_count(const Texture& texture) {
    return std::size_t{texture.width} * texture.height * texture.depth;
}

std::size_t byte_count(const Texture& texture) {
    return texel_count(texture) * texel_bytes(texture.format);
}

// Counts it against the limits. Its texels are yet to be made.
std::shared_ptr<Texture> admit(Loading& loading, Texture texture) {
    if (std::max({texture.width, texture.height, texture.depth}) > max_texture_side) {
        throw Error(texture.location,
                    fmt::format("the texture is {}x{}x{}; the limit is {} each way", texture.width,
                                texture.height, texture.depth, max_texture_side));
    }
    loading.reserve_bytes(byte_count(texture), texture.location);
    return std::make_shared<Texture>(std::move(texture));
}

void store(Texture& texture, std::size_t index, glm::vec4 color) {
    for (int channel = 0; channel < 4; ++channel) {
        // Renderers leave infinities at the sun, and NaN here and there.
        constexpr float largest = 1e30F;
        float& value = color[channel];
        value = std::isnan(value) ? 0 : std::clamp(value, -largest, largest);
        if (texture.format == TexelFormat::rgba8) {
            texture.texels[(4 * index) + channel] =
                static_cast<std::byte>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 255));
        }
    }
    if (texture.format == TexelFormat::rgba32f) {
        std::memcpy(&texture.texels[index * sizeof color], &color, sizeof color);
    }
}

void copy_pixel(const Image& image, std::size_t pixel, bool srgb, Texture& texture,
                std::size_t index) {
    const std::size_t first = pixel * image.channels;
    const std::size_t step = image.channels >= 3 ? 1 : 0;
    const std::size_t alpha = first + image.channels - 1;
    const bool has_alpha = image.channels % 2 == 0;
    if (image.type == SampleType::uint8) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            texture.texels[(4 * index) + channel] = image.bytes[first + (channel * step)];
        }
        texture.texels[(4 * index) + 3] = has_alpha ? image.bytes[alpha] : std::byte{255};
        return;
    }
    glm::vec4 color(has_alpha ? image.sample(alpha) : 1);
    for (int channel = 0; channel < 3; ++channel) {
        const float sample = image.sample(first + (channel * step));
        color[channel] =
            srgb && image.type == SampleType::uint16 ? linear_from_srgb(sample) : sample;
    }
    store(texture, index, color);
}

// The texture that an image is cut into, without its texels.
Texture sliced(const Image& image, const ImageRecipe& layout, const Location& location) {
    const std::uint32_t columns = layout.columns;
    const std::uint32_t rows = layout.rows;
    if (columns == 0 || rows == 0 || columns > image.width || rows > image.height ||
        (!layout.crop && (image.width % columns != 0 || image.height % rows != 0))) {
        throw Error(location, fmt::format("a {}x{} image does not divide into {} by {} slices",
                                          image.width, image.height, columns, rows));
    }
    Texture texture{.kind = layout.kind,
                    .format =
                        image.type == SampleType::uint8 ? TexelFormat::rgba8 : TexelFormat::rgba32f,
                    .width = image.width / columns,
                    .height = image.height / rows,
                    .depth = columns * rows,
                    .location = location};
    if (layout.kind == TextureKind::cube &&
        (texture.depth != 6 || texture.width != texture.height)) {
        throw Error(location, fmt::format("a cube needs 6 square slices, not {} of {}x{}",
                                          texture.depth, texture.width, texture.height));
    }
    if (layout.kind == TextureKind::flat && texture.depth != 1) {
        throw Error(location, "a 2D texture has no slices");
    }
    return texture;
}

void copy_slices(Image image, const ImageRecipe& layout, Texture& texture) {
    if (image.type == SampleType::uint8 && image.channels == 4 && texture.depth == 1) {
        texture.texels = std::move(image.bytes);
        return;
    }
    texture.texels.resize(byte_count(texture));
    const std::uint32_t columns = layout.columns;
    std::size_t index = 0;
    for (std::size_t slice = 0; slice < texture.depth; ++slice) {
        for (std::size_t y = 0; y < texture.height; ++y) {
            const std::size_t first = ((slice / columns * texture.height + y) * image.width) +
                                      (slice % columns * texture.width);
            for (std::size_t x = 0; x < texture.width; ++x) {
                copy_pixel(image, first + x, layout.srgb, texture, index++);
            }
        }
    }
}

float gradient_offset(const GradientRecipe& recipe, glm::vec2 uv) {
    const glm::vec2 axis = recipe.to - recipe.from;
    const glm::vec2 point = uv - recipe.from;
    if (axis == glm::vec2(0)) {
        return 0;
    }
    switch (recipe.fill) {
    case Fill::linear:
        return glm::dot(point, axis) / glm::dot(axis, axis);
    case Fill::radial:
        return glm::length(point) / glm::length(axis);
    case Fill::square:
        return std::max(std::abs(point.x), std::abs(point.y)) /
               std::max(std::abs(axis.x), std::abs(axis.y));
    case Fill::conic:
        break;
    }
    return glm::fract((std::atan2(point.y, point.x) - std::atan2(axis.y, axis.x)) /
                      (2 * std::numbers::pi_v<float>));
}

float wrapped(float offset, Wrap wrap) {
    if (wrap == Wrap::repeat) {
        return glm::fract(offset);
    }
    return wrap == Wrap::mirror ? 1 - std::abs(glm::mod(offset, 2.0F) - 1)
                                : std::clamp(offset, 0.0F, 1.0F);
}

// A cubic through each pair of points with their slopes; level beyond the ends.
float curve_at(const Curve& curve, float x) {
    const auto next =
        std::upper_bound(curve.begin(), curve.end(), x,
                         [](float at, const auto& point) { return at < point.position.x; });
    if (next == curve.begin()) {
        return curve.empty() ? 0 : next->position.y;
    }
    const CurvePoint& last = *(next - 1);
    if (next == curve.end()) {
        return last.position.y;
    }
    const float span = next->position.x - last.position.x;
    const float t = (x - last.position.x) / span;
    return glm::mix(last.position.y, next->position.y, t * t * (3 - 2 * t)) +
           (span * t * (1 - t) * ((1 - t) * last.right_slope - t * next->left_slope));
}

void paint(const NoiseRecipe& recipe, Texture& texture) {
    const std::vector<float> values = generate_noise(recipe);
    const auto color = [&](std::size_t index) {
        const float value = recipe.invert ? 1 - values[index] : values[index];
        return recipe.ramp.stops.empty() ? glm::vec4(value, value, value, 1)
                                         : recipe.ramp.at(value);
    };
    for (std::size_t index = 0; index < values.size(); ++index) {
        glm::vec4 texel = color(index);
        if (recipe.bump > 0) {
            const std::size_t x = index % texture.width;
            const float right = color(index - x + ((x + 1) % texture.width)).r;
            const float below = color((index + texture.width) % values.size()).r;
            const glm::vec3 normal = glm::normalize(
                glm::vec3(recipe.bump * (texel.r - right), recipe.bump * (below - texel.r), 1));
            texel = glm::vec4(normal * 0.5F + 0.5F, 1);
        }
        store(texture, index, texel);
    }
}

// The first and last texel stand at 0 and 1, so that a ramp reaches both of its ends.
template <typename Color>
void paint_by_uv(Texture& texture, Color color_at) {
    const glm::vec2 last = glm::max(glm::vec2(texture.width, texture.height) - 1.0F, 1.0F);
    for (std::size_t index = 0; index < texel_count(texture); ++index) {
        const glm::vec2 texel(index % texture.width, index / texture.width % texture.height);
        store(texture, index, color_at(texel / last));
    }
}

void paint(const GradientRecipe& recipe, Texture& texture) {
    paint_by_uv(texture, [&](glm::vec2 uv) {
        return recipe.ramp.at(wrapped(gradient_offset(recipe, uv), recipe.wrap));
    });
}

void paint(const CurveRecipe& recipe, Texture& texture) {
    paint_by_uv(texture, [&](glm::vec2 uv) {
        const float red = curve_at(recipe.red, uv.x);
        return glm::vec4(red, recipe.green ? curve_at(*recipe.green, uv.x) : red,
                         recipe.blue ? curve_at(*recipe.blue, uv.x) : red, 1);
    });
}

// Starts the texture for each kind of recipe.
struct Maker {
    Loading& loading;
    const Location& location;
    std::string_view excuse;

    std::shared_ptr<Texture> operator()(const ImageRecipe& recipe) const {
        return decode_texture(loading, loading.read(recipe.file, location), recipe, location,
                              excuse);
    }
    std::shared_ptr<Texture> operator()(const NoiseRecipe& recipe) const {
        return generate(recipe, TexelFormat::rgba8);
    }
    std::shared_ptr<Texture> operator()(const GradientRecipe& recipe) const {
        return generate(recipe, recipe.srgb ? TexelFormat::rgba8 : TexelFormat::rgba32f);
    }
    std::shared_ptr<Texture> operator()(const CurveRecipe& recipe) const {
        return generate(recipe, TexelFormat::rgba32f);
    }

    template <typename Recipe>
    [[nodiscard]] std::shared_ptr<Texture> generate(const Recipe& recipe,
                                                    TexelFormat format) const {
        const TextureSize& size = recipe.size;
        Texture blank{.kind = size[2] == 0 ? TextureKind::flat : TextureKind::volume,
                      .format = format,
                      .width = size[0],
                      .height = size[1],
                      .depth = std::max(size[2], 1U),
                      .location = location};
        if (texel_count(blank) == 0 || texel_count(blank) > max_generated_texels) {
            throw Error(location,
                        fmt::format("a generated texture holds 1 to {} texels, not {}x{}x{}",
                                    max_generated_texels, size[0], size[1], blank.depth));
        }
        std::shared_ptr<Texture> texture = admit(loading, std::move(blank));
        loading.defer([texture, recipe] {
            texture->texels.resize(byte_count(*texture));
            paint(recipe, *texture);
        });
        return texture;
    }
};

} // namespace

void sort_by_offset(std::vector<ColorStop>& stops) {
    std::ranges::stable_sort(stops, {}, &ColorStop::offset);
}

void sort_by_x(Curve& curve) {
    std::ranges::stable_sort(curve, {}, [](const CurvePoint& point) { return point.position.x; });
}

glm::vec4 Ramp::at(float offset) const {
    const auto next = std::upper_bound(stops.begin(), stops.end(), offset,
                                       [](float at, const auto& stop) { return at < stop.offset; });
    if (next == stops.begin()) {
        return stops.empty() ? glm::vec4(0, 0, 0, 1) : next->color;
    }
    const auto last = next - 1;
    if (next == stops.end() || interpolation == Interpolation::step) {
        return last->color;
    }
    const float t = (offset - last->offset) / (next->offset - last->offset);
    if (interpolation == Interpolation::linear) {
        return glm::mix(last->color, next->color, t);
    }
    const glm::vec4 before = (last == stops.begin() ? last : last - 1)->color;
    const glm::vec4 after = (next + 1 == stops.end() ? next : next + 1)->color;
    return glm::mix(last->color, next->color, t * t * (3 - 2 * t)) +
           0.5F * t * (1 - t) * ((1 - t) * (next->color - before) - t * (after - last->color));
}

TexturePtr texture_from_image(Loading& loading, Image image, const ImageRecipe& layout,
                              const Location& location) {
    const std::shared_ptr<Texture> texture = admit(loading, sliced(image, layout, location));
    copy_slices(std::move(image), layout, *texture);
    return texture;
}

std::shared_ptr<Texture> decode_texture(Loading& loading, std::string bytes,
                                        const ImageRecipe& layout, const Location& location,
                                        std::string_view excuse) {
    const auto decode = [&loading, layout, location, excuse](std::string_view file, Decode part) {
        try {
            return decode_image(file, layout.file, part);
        } catch (const Error& error) {
            if (excuse.empty() || dynamic_cast<const UnreadableImage*>(&error) == nullptr) {
                throw Error(location, error.what());
            }
            loading.note(excuse, error.what());
            return Image();
        }
    };
    const Image header = decode(bytes, Decode::header);
    if (header.width == 0) {
        return nullptr;
    }
    std::shared_ptr<Texture> texture = admit(loading, sliced(header, layout, location));
    const std::size_t held_bytes = bytes.size();
    loading.defer(
        [texture, decode, layout, file = std::move(bytes)] {
            if (Image image = decode(file, Decode::all); image.width > 0) {
                copy_slices(std::move(image), layout, *texture);
            } else {
                texture->format = TexelFormat::rgba8;
                texture->width = texture->height = 1;
                texture->texels.assign(byte_count(*texture), std::byte{255});
            }
        },
        held_bytes);
    return texture;
}

Image image_from_texture(const Texture& texture) {
    return {texture.width, texture.height * texture.depth, 4,
            texture.format == TexelFormat::rgba8 ? SampleType::uint8 : SampleType::float32,
            texture.texels};
}

TexturePtr make_texture(Loading& loading, TextureRecipe recipe, const Location& location,
                        std::string_view excuse) {
    const std::shared_ptr<Texture> texture =
        std::visit(Maker{loading, location, excuse}, recipe.settings);
    if (texture) {
        texture->recipe = std::make_shared<const TextureRecipe>(std::move(recipe));
    }
    return texture;
}

TexturePtr make_texture_now(TextureRecipe recipe, const Location& location) {
    Loading loading(location.file);
    TexturePtr texture = make_texture(loading, std::move(recipe), location);
    loading.run_deferred();
    return texture;
}

NoiseRecipe default_noise(TextureKind kind) {
    return kind == TextureKind::flat ? NoiseRecipe{.size = {256, 256, 0}} : NoiseRecipe();
}

const NoiseRecipe* noise_of(const TexturePtr& texture) {
    return texture && texture->recipe ? std::get_if<NoiseRecipe>(&texture->recipe->settings)
                                      : nullptr;
}

const void* identity_of(const Texture& texture) {
    return texture.recipe ? static_cast<const void*>(texture.recipe.get()) : &texture;
}

TexturePtr as_volume_texture(Loading& loading, TexturePtr texture, const Location& location) {
    if (!texture || texture->kind == TextureKind::volume) {
        return texture;
    }
    loading.reserve_bytes(byte_count(*texture), location);
    const auto copy = std::make_shared<Texture>();
    const auto update = [copy, texture] {
        *copy = *texture;
        copy->kind = TextureKind::volume;
    };
    update();
    loading.defer(update); // By then the original has its texels.
    return copy;
}

} // namespace brume::scene
