// Godot's fog map costs GPU time, and only transparent surfaces read it.
#pragma once

#include "godot/binding/variant.hpp"

namespace brume::godot {

// How many surfaces these nodes have; or -1, unless all are sure to be opaque. It takes a
// PackedInt64Array of instance ids.
std::int64_t count_opaque_surfaces(const Variant& instance_ids);

} // namespace brume::godot
