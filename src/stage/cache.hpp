// Build products kept between runs in the user's cache folder. The cache only saves time: an entry
// that is missing, damaged or cannot be written is no error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace brume::stage {

// The value last stored under exactly these bytes.
std::optional<std::string> read_cache(std::string_view key);

// Also removes the oldest entries once the folder has grown large.
void write_cache(std::string_view key, std::string_view value);

} // namespace brume::stage
