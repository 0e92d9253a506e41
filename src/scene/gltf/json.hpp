#pragma once

#include "scene/base/value.hpp"

namespace brume::scene {

// Throws scene::Error. Text inside a binary file has no lines worth naming.
Value parse_json(std::string_view text, const std::string& path, bool count_lines);

} // namespace brume::scene
