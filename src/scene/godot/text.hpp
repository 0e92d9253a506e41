// The syntax of .tscn, .tres, .import and project.godot.
#pragma once

#include "scene/base/value.hpp"

namespace brume::scene::godot {

// [tag name=value ...], and the `key = value` lines below it. Both are tables.
struct Section {
    std::string tag; // Empty for the lines above the first tag.
    Value attributes;
    Value properties;
};

// A constructor, such as Vector3(1, 2, 3), becomes a list with its name as `text`. Typed arrays and
// dictionaries become plain ones. `value_count` runs over all files of a scene. Throws
// scene::Error.
std::vector<Section> parse_sections(std::string_view text, const Source::File& file,
                                    std::size_t& value_count);

// The bytes of a PackedByteArray, in either of its spellings.
std::string bytes_of(const Value& array);

} // namespace brume::scene::godot
