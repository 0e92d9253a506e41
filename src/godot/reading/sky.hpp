// Turns a baked sky into the light that it sheds on fog. That is slow, so a thread does it.
#pragma once

#include "godot/reading/values.hpp"
#include "scene/base/sky_cells.hpp"

#include <future>
#include <optional>

namespace brume::godot {

class SkyLight {
public:
    struct Look {
        glm::mat3 world_from_sky{1};
        float blur = 0;
        float anisotropy = 0;
        glm::vec3 forward{}; // The camera's.
        float half_fov = 0;

        bool operator==(const Look&) const = default;
    };

    // `panorama` is an RGBAF Image as brume lays one out, with the sky's +Z in its middle. The
    // answer lags behind a change by a few frames, and there is none at first.
    const std::optional<scene::Harmonics>& of(const Variant& panorama, const Look& look);

private:
    Variant panorama_;
    Look look_;
    std::vector<glm::vec3> blurred_; // The job's, while there is one.
    std::future<scene::Harmonics> job_;
    std::optional<scene::Harmonics> harmonics_;
};

} // namespace brume::godot
