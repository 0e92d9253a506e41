// Everything that one view's kernels read in one frame, and the steps that work it out. The memory
// is reused from frame to frame, so that a steady scene allocates nothing.
#pragma once

#include "fog/frame/bins.hpp"
#include "fog/frame/settings.hpp"

namespace brume::fog {

// The lists of lamps and volumes for a dispatch that evaluates the medium, a group to a tile.
struct TileLists {
    glsl::MediumRule rule{};
    glm::uvec2 tiles{};
    // In any one bin.
    std::uint32_t most_lamps = 0;
    std::uint32_t most_volumes = 0;
};

// The squares of the picture that lamp cores touch.
struct CoreSquares {
    glsl::CoresPass list{};
    std::uint32_t slots = 0; // As CompositePass::core_slots.
};

// The temporal option keeps its pixels while the viewport's size stays within this of its first.
inline constexpr std::uint32_t settled_drift_pixels = 4;

// The lattices between the columns of a grid.
struct Lattices {
    Lattices() = default;
    Lattices(const Settings& settings, const GridShape& grid);

    std::array<glsl::BrumeLattice, BRUME_LATTICES> all{};
    std::uint32_t spatial_count = 0;
    std::uint32_t spatial_nodes = 0;
    std::uint32_t nodes = 0;
};

// Where hundreds of lamps or volumes overlap, their sum is smooth and each ray is dear. So such a
// frame is refined less, or not at all.
struct Crowd {
    Crowd() = default;
    Crowd(const Scene& scene, const glsl::BrumeFrame& frame, const glm::dvec3& eye);

    [[nodiscard]] float share_refined() const;
    // What scales the radii of point lights' cores, if unscaled they are `pixels` wide.
    [[nodiscard]] float core_scale(float pixels, const glsl::BrumeFrame& frame) const;

    float overlap = 0; // How many lie over a pixel, on average.
    float lamps_in_view = 0;
};

struct FrameData {
    [[nodiscard]] glm::uvec2 size() const { return frame.last_pixel + 1; }

    glsl::BrumeFrame frame{};
    glm::dvec3 eye{}; // In the host's coordinates.
    glm::dvec3 eye_in_world{};
    // The records of brume_rows: what is in view or shades it, relative to the camera.
    // Lamps in view, then those whose light may only bounce into view, then glows.
    std::vector<glsl::BrumeLight> lights;
    std::uint32_t lamps_in_view = 0;
    std::uint32_t lamp_count = 0; // All but the glows.
    std::vector<glsl::BrumeArea> areas;
    std::vector<glsl::BrumeShadowMap> shadow_maps;
    std::vector<glsl::BrumeCookie> cookies; // All of the scene's.
    std::vector<glsl::BrumeFogMap> fog_maps;
    std::vector<glsl::Volume> volumes;
    std::vector<std::uint32_t> volume_sources; // For those in view, the index in the scene.
    std::vector<std::uint32_t> uneven_volumes; // Those in view with a texture or a shader.
    std::vector<std::uint32_t> words;
    glm::uvec2 path_volumes{}; // As in ReferencePass.
    bool has_shaders = false;
    bool lists_all_lamps = false; // Even those that the grid leaves wholly to their cores.
    Lattices lattices;
    Crowd crowd;

    std::vector<Placed> placed_lamps;
    std::vector<Placed> placed_cores;
    std::vector<Placed> placed_volumes;
    std::vector<Placed> spare_placed;
};

// description.cpp

// Starts a frame with its camera, its fog and the shape of its grid. Refuses a wrong `given`.
void describe_frame(const Scene& scene, const Settings& settings, const brume_frame& given,
                    FrameData& data);
// How wide a pixel is at a depth along the view axis.
float pixel_m_at(const glsl::BrumeFrame& frame, float depth_m);
// Within this distance of the camera lies all the fog in view.
float reach_of_fog(const glsl::BrumeFrame& frame);
// As pixel_footprint, for a square of a cell's area.
glm::vec2 cell_footprint(const glsl::BrumeFrame& frame);
// Any run of these covers 0 to 1 about evenly.
float golden_sequence(std::uint32_t index);

// lattices.cpp

// Lamps aside, whether there is more than even fog in even light.
bool varies_along_rays(const glsl::BrumeFrame& frame);
// After `gather`.
void describe_lattices(const Settings& settings, FrameData& data);
// The most blocks of the spatial lattices that a frame may trace.
std::uint32_t block_budget(const Preset& preset, std::uint32_t column_count, bool has_only_suns);

// outlines.cpp

// As Volume::widths, for one that is relative to the camera.
glm::uvec2 widths_in_cells(const glsl::Volume& volume, const glsl::BrumeFrame& frame);
// Roughly how much of the picture a spot's cone covers, if it is in view.
float share_of_picture(const glsl::BrumeLight& spot, const glsl::BrumeFrame& frame);
// Within this distance from a lamp, its light is too sharp for the grid.
float core_radius_of(const glsl::BrumeLight& lamp, const Settings& settings, const FrameData& data);
// Adds the parts of `bounds` that a spot's cone covers, one for each row of squares.
void place_cone(const glsl::BrumeLight& spot, const Placed& bounds, const glsl::BrumeFrame& frame,
                std::vector<Placed>& placed);

// gather.cpp

// Takes from the scene the volumes and lights that are in view.
void gather(const Scene& scene, const Settings& settings, FrameData& data);
// Appends one of the scene's volumes, and returns its index.
std::uint32_t add_volume(const Scene& scene, const Volume& source, FrameData& data);

// tiles.cpp

TileLists list_for_tiles(glm::uvec2 tiles, glm::vec2 tile_pixels, glm::vec2 overhang_pixels,
                         FrameData& data);
CoreSquares list_cores(FrameData& data);

} // namespace brume::fog
