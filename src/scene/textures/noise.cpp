// Lattice noise in three dimensions; a flat texture is one slice of it. Each kind spans about
// -1..1.
#include "scene/textures/texture.hpp"

#include <glm/common.hpp>
#include <glm/ext/vector_int3.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

namespace brume::scene {
namespace {

// The random numbers at the corners of a grid that may wrap.
struct Lattice {
    std::uint32_t seed = 0;
    glm::ivec3 period{0}; // In cells. 0: it does not wrap.
    glm::vec3 cells_per_texel{0};
    glm::vec3 offset{0};

    // The part of a corner's hash that depends on one axis.
    [[nodiscard]] std::uint32_t along(int axis, int cell) const {
        constexpr std::array<std::uint32_t, 3> primes{0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU};
        if (period[axis] > 0) {
            cell %= period[axis];
            cell += cell < 0 ? period[axis] : 0;
        }
        return static_cast<std::uint32_t>(cell) * primes[axis];
    }

    [[nodiscard]] glm::vec3 point(const glm::vec3& texel) const {
        constexpr float farthest = 1e9F; // Cells are counted in ints.
        return glm::clamp(texel * cells_per_texel + offset, -farthest, farthest);
    }
};

std::uint32_t scramble(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15U)) * 0x846CA68BU;
    return bits ^ (bits >> 16U);
}

// Three numbers in -1..1.
glm::vec3 random_vector(std::uint32_t hash) {
    return glm::vec3(hash & 1023U, (hash >> 10U) & 1023U, (hash >> 20U) & 1023U) / 511.5F - 1.0F;
}

const glm::vec3& random_direction(std::uint32_t hash) {
    // A Fibonacci spiral covers the sphere evenly, so no axis shows in the noise.
    static const auto directions = [] {
        std::array<glm::vec3, 64> table{};
        for (std::size_t i = 0; i < table.size(); ++i) {
            const float z = 1 - ((static_cast<float>(i) + 0.5F) / 32);
            const float angle = 2.399963F * static_cast<float>(i);
            table[i] = {glm::vec2(std::cos(angle), std::sin(angle)) * std::sqrt(1 - (z * z)), z};
        }
        return table;
    }();
    return directions[hash >> 26U];
}

// Calls visit(unscrambled hash, point - corner) for the Width^3 corners that start at `first`.
template <int Width, typename Visit>
void for_corners(const Lattice& lattice, const glm::vec3& point, const glm::ivec3& first,
                 Visit visit) {
    std::array<std::array<std::uint32_t, Width>, 3> hashes{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < Width; ++i) {
            hashes[axis][i] = lattice.along(axis, first[axis] + i);
        }
    }
    const glm::vec3 from_first = point - glm::vec3(first);
    for (int z = 0; z < Width; ++z) {
        for (int y = 0; y < Width; ++y) {
            for (int x = 0; x < Width; ++x) {
                visit(lattice.seed + hashes[0][x] + hashes[1][y] + hashes[2][z],
                      from_first - glm::vec3(x, y, z));
            }
        }
    }
}

// Perlin's and value noise: what the eight corners give, blended by a quintic.
template <typename Corner>
float blend_corners(const Lattice& lattice, const glm::vec3& point, Corner corner) {
    const glm::vec3 cell = glm::floor(point);
    const glm::vec3 t = point - cell;
    const glm::vec3 weight = t * t * t * (t * (t * 6.0F - 15.0F) + 10.0F);
    std::array<float, 8> values{};
    std::size_t count = 0;
    for_corners<2>(lattice, point, glm::ivec3(cell),
                   [&](std::uint32_t hash, const glm::vec3& from) {
                       values[count++] = corner(scramble(hash), from);
                   });
    for (int axis = 0; axis < 3; ++axis) {
        count /= 2;
        for (std::size_t i = 0; i < count; ++i) {
            values[i] = glm::mix(values[2 * i], values[(2 * i) + 1], weight[axis]);
        }
    }
    return values[0];
}

float perlin(const Lattice& lattice, const glm::vec3& point) {
    return 1.4F * blend_corners(lattice, point, [](std::uint32_t hash, const glm::vec3& from) {
               return glm::dot(random_direction(hash), from);
           });
}

float value(const Lattice& lattice, const glm::vec3& point) {
    return blend_corners(
        lattice, point, [](std::uint32_t hash, const glm::vec3&) { return random_vector(hash).x; });
}

// The simplex lattice is body-centred cubic. As two interleaved grids it wraps at any whole period.
float simplex(Lattice lattice, glm::vec3 point) {
    float sum = 0;
    for (int grid = 0; grid < 2; ++grid) {
        for_corners<2>(lattice, point, glm::ivec3(glm::floor(point)),
                       [&](std::uint32_t hash, const glm::vec3& from) {
                           const float reach = std::max(0.75F - glm::dot(from, from), 0.0F);
                           sum += reach * reach * reach * reach *
                                  glm::dot(random_direction(scramble(hash)), from);
                       });
        point += 0.5F;
        lattice.seed = ~lattice.seed;
    }
    return 13 * sum;
}

float cell_distance(const glm::vec3& to, CellDistance kind) {
    const float squared = glm::dot(to, to);
    const float manhattan = std::abs(to.x) + std::abs(to.y) + std::abs(to.z);
    if (kind == CellDistance::manhattan) {
        return manhattan;
    }
    return kind == CellDistance::hybrid ? manhattan + squared : squared;
}

float cellular(const NoiseRecipe& recipe, const Lattice& lattice, glm::vec3 point) {
    const bool flat = recipe.size[2] == 0;
    point.z = flat ? 0 : point.z;
    float nearest = 1e9F;
    float second = 1e9F;
    std::uint32_t nearest_hash = 0;
    for_corners<3>(lattice, point, glm::ivec3(glm::floor(point - 0.5F)),
                   [&](std::uint32_t bits, const glm::vec3& from) {
                       if (flat && from.z != 0) {
                           return;
                       }
                       const std::uint32_t hash = scramble(bits);
                       glm::vec3 to = from - 0.45F * recipe.jitter * random_vector(hash);
                       to.z = flat ? 0 : to.z;
                       const float distance = cell_distance(to, recipe.cell_distance);
                       second = std::min(second, std::max(distance, nearest));
                       nearest_hash = distance < nearest ? hash : nearest_hash;
                       nearest = std::min(nearest, distance);
                   });
    if (recipe.cell_distance == CellDistance::euclidean) {
        nearest = std::sqrt(nearest);
        second = std::sqrt(second);
    }
    switch (recipe.cell_value) {
    case CellValue::random:
        return random_vector(scramble(nearest_hash)).x;
    case CellValue::nearest:
        return nearest - 1;
    case CellValue::second:
        return second - 1;
    case CellValue::sum:
        return ((nearest + second) / 2) - 1;
    case CellValue::difference:
        return second - nearest - 1;
    case CellValue::product:
        return (nearest * second / 2) - 1;
    case CellValue::ratio:
        break;
    }
    return (nearest / std::max(second, 1e-9F)) - 1;
}

class Field {
public:
    explicit Field(const NoiseRecipe& recipe)
        : recipe_(recipe), size_(recipe.size[0], recipe.size[1], std::max(recipe.size[2], 1U)) {
        float scale = 1;
        float amplitude = 1;
        for (std::uint32_t octave = 0; octave < recipe.octaves; ++octave) {
            octaves_.push_back(lattice(octave, recipe.frequency * scale, recipe.offset * scale));
            amplitude_sum_ += amplitude;
            amplitude *= std::abs(recipe.gain);
            scale *= recipe.lacunarity;
        }
        for (std::uint32_t axis = 0; recipe.warp != 0 && axis < (recipe.size[2] == 0 ? 2 : 3);
             ++axis) {
            warps_.push_back(
                lattice(max_noise_octaves + axis, recipe.warp_frequency, glm::vec3(0)));
        }
    }

    // Near each low face, the field fades in from its continuation past the opposite one.
    [[nodiscard]] float at(const glm::vec3& texel) const {
        if (!recipe_.seamless || recipe_.seam_blend == 0) {
            return fractal(texel);
        }
        glm::vec3 own = glm::smoothstep(glm::vec3(0), size_ * recipe_.seam_blend, texel);
        own.z = recipe_.size[2] == 0 ? 1 : own.z;
        float sum = 0;
        for (unsigned copy = 0; copy < 8; ++copy) {
            const glm::vec3 shift(copy & 1U, (copy >> 1U) & 1U, copy >> 2U);
            const glm::vec3 share = glm::mix(own, 1.0F - own, shift);
            const float weight = share.x * share.y * share.z;
            sum += weight > 0 ? weight * fractal(texel + shift * size_) : 0;
        }
        return sum;
    }

private:
    [[nodiscard]] Lattice lattice(std::uint32_t index, float frequency, glm::vec3 offset) const {
        Lattice result{.seed = scramble(scramble(recipe_.seed) + index + 1),
                       .cells_per_texel = glm::vec3(frequency / size_.x)};
        // Without a shift, every octave of gradient noise would be zero at the same points.
        result.offset = offset + random_vector(result.seed);
        if (recipe_.seamless && recipe_.seam_blend == 0) {
            const glm::vec3 cells =
                glm::clamp(glm::round(result.cells_per_texel * size_), 1.0F, 1e6F);
            result.period = cells;
            result.cells_per_texel = cells / size_;
        }
        return result;
    }

    [[nodiscard]] float octave(const Lattice& lattice, const glm::vec3& texel) const {
        const glm::vec3 point = lattice.point(texel);
        switch (recipe_.type) {
        case NoiseType::perlin:
            return perlin(lattice, point);
        case NoiseType::simplex:
            return simplex(lattice, point);
        case NoiseType::value:
            return value(lattice, point);
        case NoiseType::cellular:
            break;
        }
        return cellular(recipe_, lattice, point);
    }

    [[nodiscard]] float fractal(const glm::vec3& unwarped) const {
        glm::vec3 texel = unwarped;
        int axis = 0;
        for (const Lattice& warp : warps_) {
            texel[axis++] += simplex(warp, warp.point(unwarped)) * recipe_.warp * size_.x /
                             std::max(recipe_.frequency, 1e-6F);
        }
        float sum = 0;
        float amplitude = 1 / amplitude_sum_;
        for (const Lattice& lattice : octaves_) {
            float noise = octave(lattice, texel);
            if (recipe_.fractal == Fractal::ridged) {
                noise = 1 - (2 * std::abs(noise));
            } else if (recipe_.fractal == Fractal::ping_pong) {
                const float folded = glm::mod((noise + 1) * recipe_.ping_pong_strength, 2.0F);
                noise = 1 - (2 * std::abs(folded - 1));
            }
            sum += amplitude * noise;
            amplitude *= recipe_.gain * glm::mix(1.0F, (noise + 1) / 2, recipe_.weighting);
        }
        return sum;
    }

    const NoiseRecipe& recipe_;
    glm::vec3 size_;
    std::vector<Lattice> octaves_;
    std::vector<Lattice> warps_;
    float amplitude_sum_ = 0;
};

} // namespace

std::vector<float> generate_noise(const NoiseRecipe& recipe) {
    const Field field(recipe);
    const std::size_t width = recipe.size[0];
    const std::size_t height = recipe.size[1];
    const std::size_t rows = height * std::max(recipe.size[2], 1U);
    std::vector<float> values(width * rows);

    constexpr std::size_t texels_worth_a_thread = 16384;
    const std::size_t workers =
        std::clamp<std::size_t>(values.size() / texels_worth_a_thread, 1,
                                std::max(std::thread::hardware_concurrency(), 1U));
    std::vector<std::future<void>> work;
    work.reserve(workers);
    for (std::size_t worker = 0; worker < workers; ++worker) {
        work.push_back(std::async([&, worker] {
            for (std::size_t row = worker; row < rows; row += workers) {
                for (std::size_t x = 0; x < width; ++x) {
                    const float noise = field.at(glm::vec3(x, row % height, row / height));
                    values[(row * width) + x] = std::isfinite(noise) ? noise : 0;
                }
            }
        }));
    }
    for (std::future<void>& done : work) {
        done.get();
    }

    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    const float low = recipe.normalize ? *least : -1;
    const float span = recipe.normalize ? *most - *least : 2;
    for (float& noise : values) {
        noise = span > 0 ? std::clamp((noise - low) / span, 0.0F, 1.0F) : 0;
    }
    return values;
}

} // namespace brume::scene
