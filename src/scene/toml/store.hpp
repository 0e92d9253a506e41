// Stores a file's values in what their keys point to.
#pragma once

#include "scene/toml/keys.hpp"

namespace brume::scene {

// For a key that takes keyframes.
std::vector<double> numbers_of(const Key& key);
void set_numbers(const Key& key, std::span<const double> numbers);

// The colour, in sRGB, that a value spells in hex. It refuses any other text.
glm::vec4 hex_color_in(const Value& value);

// Stores the members of `table`, and records in `source` where each was. It refuses a key that is
// not listed, naming the nearest that is. `title` is how messages name the table: "[fog]".
void read_keys(const Value& table, std::string_view title, const Keys& keys, Source& source);

} // namespace brume::scene
