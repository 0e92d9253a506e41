// How Godot 4.6 draws each light's shadows into its two atlases.
#pragma once

#include "godot/drawing/picture.hpp"
#include "godot/reading/lights.hpp"

namespace brume::godot {

// A map that covers all of an atlas.
brume_shadow_map whole_atlas(Device& device, Rid atlas);

// The sun is number `index` of the `count` that have shadows in this picture.
void add_cascades(const Light& sun, int index, int count, const Picture& picture,
                  const brume_shadow_map& atlas, std::vector<brume_shadow_map>& maps);

// Only the GPU knows a lamp's rectangle, so its maps take the whole atlas until LampPlacer has run.
void add_lamp_maps(const Light& lamp, const brume_shadow_map& atlas,
                   std::vector<brume_shadow_map>& maps);

} // namespace brume::godot
