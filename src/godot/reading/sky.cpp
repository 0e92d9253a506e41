#include "godot/reading/sky.hpp"

#include "scene/godot/sky_fit.hpp"

namespace brume::godot {
namespace {

// With the sky's -Z in their middle.
std::vector<glm::vec3> cells_of(const Variant& panorama) {
    const Variant small = panorama.call("duplicate"_name);
    small.call("resize"_name, scene::sky_columns, scene::sky_rows);
    const Variant data = small.call("get_data"_name);
    const std::span<const std::byte> texels = data.bytes();
    std::vector<glm::vec3> cells(scene::sky_columns * scene::sky_rows);
    for (std::size_t i = 0; i < cells.size() && texels.size() == cells.size() * sizeof(glm::vec4);
         ++i) {
        glm::vec3& cell = cells[i ^ (scene::sky_columns / 2)];
        std::memcpy(&cell, &texels[i * sizeof(glm::vec4)], sizeof cell);
        cell = glm::clamp(glm::mix(cell, glm::vec3(0), glm::isnan(cell)), 0.0F, 1e9F);
    }
    return cells;
}

} // namespace

const std::optional<scene::Harmonics>& SkyLight::of(const Variant& panorama, const Look& look) {
    if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        harmonics_ = job_.get();
    }
    const bool is_new_sky =
        panorama.as<Object*>() != panorama_.as<Object*>() || look.blur != look_.blur;
    if (!job_.valid() && (is_new_sky || look != look_)) {
        panorama_ = panorama;
        look_ = look;
        job_ = std::async(
            std::launch::async,
            [this, look, sharp = is_new_sky ? cells_of(panorama) : std::vector<glm::vec3>()] {
                if (!sharp.empty()) {
                    blurred_ = mapping::blur_cells(sharp, look.blur);
                }
                return mapping::fit_sky_light(blurred_, look.world_from_sky, look.anisotropy,
                                              look.forward, look.half_fov);
            });
    }
    return harmonics_;
}

} // namespace brume::godot
