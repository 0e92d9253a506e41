// Textures from image files and from settings. docs/textures.md describes each key.
#pragma once

#include "scene/data/scene.hpp"
#include "scene/images/image.hpp"

#include <array>
#include <variant>

namespace brume::scene {

class Loading;

inline constexpr std::uint32_t max_texture_side = 16384;
inline constexpr std::size_t max_generated_texels = (std::size_t{1} << 24) / work_limit_divisor;
inline constexpr std::uint32_t max_noise_octaves = 10;

// Width, height and depth. A depth of 0 makes a flat texture.
using TextureSize = std::array<std::uint32_t, 3>;

struct ImageRecipe {
    std::string file;
    TextureKind kind = TextureKind::flat;
    // Unless flat, the image is a grid of slices, read row by row.
    std::uint32_t columns = 1;
    std::uint32_t rows = 1;
    bool crop = false; // Pixels that are left over at the right and the bottom are no mistake.
    // 16-bit samples are sRGB too. They are decoded here, as only 8-bit ones can be when sampled.
    bool srgb = false;
};

struct ColorStop {
    float offset = 0;
    glm::vec4 color{0};
};

void sort_by_offset(std::vector<ColorStop>& stops);

struct Ramp {
    std::vector<ColorStop> stops; // In order of offset.
    Interpolation interpolation = Interpolation::linear;

    [[nodiscard]] glm::vec4 at(float offset) const;
};

enum class NoiseType : std::uint8_t { perlin, simplex, value, cellular };
enum class Fractal : std::uint8_t { fbm, ridged, ping_pong };
enum class CellDistance : std::uint8_t { euclidean, squared, manhattan, hybrid };
enum class CellValue : std::uint8_t { random, nearest, second, sum, difference, product, ratio };

struct NoiseRecipe {
    NoiseType type = NoiseType::perlin;
    TextureSize size{64, 64, 64};
    std::uint32_t seed = 0;
    float frequency = 4; // Lattice cells across the width.
    glm::vec3 offset{0}; // In cells.
    Fractal fractal = Fractal::fbm;
    std::uint32_t octaves = 4;
    float lacunarity = 2;
    float gain = 0.5F;
    float weighting = 0; // How much an octave's troughs mute the next one.
    float ping_pong_strength = 2;
    CellDistance cell_distance = CellDistance::euclidean;
    CellValue cell_value = CellValue::nearest;
    float jitter = 1;
    float warp = 0; // In cells.
    float warp_frequency = 4;
    bool seamless = true;
    // 0: the lattice wraps, which rounds the frequencies. Above: they are kept, and this share of
    // the texture fades into the opposite side.
    float seam_blend = 0;
    bool normalize = true;
    bool invert = false;
    Ramp ramp;      // No stops: grey.
    float bump = 0; // Above 0: a normal map of this strength.
};

enum class Fill : std::uint8_t { linear, radial, square, conic };

struct GradientRecipe {
    Ramp ramp;
    TextureSize size{256, 1, 0};
    Fill fill = Fill::linear;
    glm::vec2 from{0, 0};
    glm::vec2 to{1, 0};
    Wrap wrap = Wrap::clamp;
    bool srgb = false; // Eight bits, which source_color decodes. Otherwise linear floats.
};

struct CurvePoint {
    glm::vec2 position{0};
    float left_slope = 0;
    float right_slope = 0;
};
using Curve = std::vector<CurvePoint>; // In order of x.

void sort_by_x(Curve& curve);

struct CurveRecipe {
    Curve red;
    std::optional<Curve> green; // None: the same as red.
    std::optional<Curve> blue;
    TextureSize size{256, 1, 0};
};

struct TextureRecipe {
    std::variant<ImageRecipe, NoiseRecipe, GradientRecipe, CurveRecipe> settings;
};

// Refusals point at `location`. The texels come with Loading::run_deferred(). Given an `excuse`, a
// literal, an image that cannot be read gets that note in place of a refusal: the texture is then
// null, or white if the damage lies past the header.
TexturePtr make_texture(Loading& loading, TextureRecipe recipe, const Location& location,
                        std::string_view excuse = {});

// With its texels, for a scene that has been loaded already.
TexturePtr make_texture_now(TextureRecipe recipe, const Location& location);

// Noise of the default settings, for a flat or a volume texture.
NoiseRecipe default_noise(TextureKind kind);

// Null unless the texture is noise.
const NoiseRecipe* noise_of(const TexturePtr& texture);

// The same for a texture and for what as_volume_texture() makes of it.
const void* identity_of(const Texture& texture);

// As make_texture, from the bytes of an image file, which `layout` names and slices.
std::shared_ptr<Texture> decode_texture(Loading& loading, std::string bytes,
                                        const ImageRecipe& layout, const Location& location,
                                        std::string_view excuse);

// For an image that is no file of its own. `layout` says how it is sliced.
TexturePtr texture_from_image(Loading& loading, Image image, const ImageRecipe& layout,
                              const Location& location);

// The slices one below the other.
Image image_from_texture(const Texture& texture);

// Any texture as a volume, for density_texture: a flat one has one slice.
TexturePtr as_volume_texture(Loading& loading, TexturePtr texture, const Location& location);

// Values from 0 to 1, before `invert` and the ramp. In noise.cpp.
std::vector<float> generate_noise(const NoiseRecipe& recipe);

} // namespace brume::scene
