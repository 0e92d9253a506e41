// What a camera's Environment, attributes and BrumeSettings say of its fog.
#pragma once

#include "godot/backend/program.hpp"
#include "godot/reading/sky.hpp"

namespace brume::godot {

struct Camera {
    // `from` is one of the add-on's camera.gd.
    void read(const Variant& from, const Project& project);

    // The features that its fog takes.
    [[nodiscard]] std::uint32_t features() const;
    // Without what other features would draw.
    [[nodiscard]] brume_fog fog_within(const Needs& needs) const;

    std::uint64_t world = 0;
    std::uint32_t cull_mask = 0;
    float exposure = 1;
    brume_fog fog = brume_default_fog();
    Rid sky_texture{};
    bool awaits_sky = false;
    float map_length = 0; // Of the fog map.
    float map_spread = 0;
    brume_method method = BRUME_METHOD_FROXEL;
    brume_quality quality = BRUME_QUALITY_MEDIUM;
    std::uint64_t frame = 0; // When it was last read.

private:
    void read_ambient(const Variant& from, const Variant& environment);

    SkyLight sky_light_;
    bool has_sky_light_ = false;
};

} // namespace brume::godot
