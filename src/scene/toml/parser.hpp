// TOML text and --set as a tree of values. Failures throw scene::Error.
#pragma once

#include "scene/base/value.hpp"

namespace brume::scene {

Value parse_toml(std::string_view text, const std::string& path);

// Applies "light.0.intensity=2". A list's entry is picked by its number or its `name`; the number
// after the last adds one. The value is TOML, but text needs no quotes and a list no brackets.
void apply_override(Value& document, const std::string& assignment);

} // namespace brume::scene
