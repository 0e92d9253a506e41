// Paths are held as UTF-8. std::filesystem::path's own constructor reads a string as that only on
// some systems, so a string always becomes a path through to_path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace brume {

inline std::filesystem::path to_path(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

// With / between its parts.
inline std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

} // namespace brume
