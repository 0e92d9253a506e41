// Coarse culling on the CPU: where objects lie on screen, and lists of them by place.
#pragma once

#include "fog/inputs/scene.hpp"

#include <glm/ext/vector_uint4_sized.hpp>

#include <optional>

namespace brume::fog {

struct Ball {
    glm::vec3 center;
    float radius;
};

// Holds all that a lamp lights within `reach_m` of it.
Ball bounds_within(const glsl::BrumeLight& lamp, float reach_m);

struct ScreenRect {
    glm::vec2 low; // Pixels.
    glm::vec2 high;
};

class Frustum {
public:
    explicit Frustum(const glsl::BrumeFrame& frame);

    // Bounds the pixels whose rays meet a ball, given relative to the camera. Empty if none does.
    [[nodiscard]] std::optional<ScreenRect> project(const Ball& ball) const;
    [[nodiscard]] ScreenRect everywhere() const { return {{0, 0}, last_pixel_}; }

private:
    std::array<glm::dvec4, 2> pixel_rows_;
    glm::dvec4 w_row_;
    // Dot products of those rows' directions.
    double w_squared_;
    glm::dvec2 rows_squared_{};
    glm::dvec2 rows_by_w_{};
    std::array<glm::vec4, 5> planes_{}; // Normalised, and facing in.
    glm::vec2 last_pixel_;
    float reach_m_;
};

struct Placed {
    ScreenRect rect;
    std::uint32_t object;
    float depth_m;
    glm::u16vec4 bins{}; // For append_bins to keep between its passes.
};

// A bit of a tile's masks stands for a run of a long list, so neighbours should be near in depth.
// `spare` is room to work in.
void sort_if_long(std::vector<Placed>& objects, float max_distance, std::vector<Placed>& spare);

struct BinLayout {
    glm::uvec2 counts;
    glm::vec2 size_pixels;
    glm::vec2 overhang_pixels{}; // How far before its bin a ray may lie.
};

struct BinTable {
    std::uint32_t first_word;
    std::uint32_t longest_list;
};

// Appends a table in the form of brume_words. Each list keeps the objects' order.
BinTable append_bins(std::span<Placed> objects, const BinLayout& layout,
                     std::vector<std::uint32_t>& words);

} // namespace brume::fog
