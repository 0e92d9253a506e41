// Values as TOML.
#pragma once

#include "scene/toml/keys.hpp"

namespace brume::scene {

// A key's value. Empty if it has none.
std::string toml_value(const Key& key);

// One number, or a list of them. A colour is in hex if that says exactly the same.
std::string toml_numbers(std::span<const double> numbers, bool is_color = false);

// A string that holds `text`, whatever is in it. Bytes that are not UTF-8 become U+FFFD.
std::string toml_string(std::string_view text);
// The same in triple quotes, with its lines as they are.
std::string toml_long_string(std::string_view text);
// The same with no quotes, for a comment.
std::string toml_comment(std::string_view text);

// A bare word if it can be one, and otherwise a string.
std::string toml_key(std::string_view name);

// A list with one of these on each line.
std::string toml_rows(const std::vector<std::string>& rows);

} // namespace brume::scene
