// Where a Godot project starts, and whether a file lies in it.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>

namespace brume {

// The nearest folder at or above `folder`, which is absolute, that holds a project.godot.
inline std::optional<std::filesystem::path> find_project_root(std::filesystem::path folder) {
    std::error_code error;
    while (!std::filesystem::is_regular_file(folder / "project.godot", error)) {
        if (!folder.has_relative_path()) {
            return std::nullopt;
        }
        folder = folder.parent_path();
    }
    return folder;
}

// Absolute, and with symbolic links followed as far as the path exists.
inline std::filesystem::path resolved(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::absolute(path.empty() ? "." : path, error);
    const std::filesystem::path real = std::filesystem::weakly_canonical(whole, error);
    return error ? whole.lexically_normal() : real;
}

// Whether `path` is in or under `folder`, once symbolic links are followed.
inline bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
    const std::filesystem::path relative = resolved(path).lexically_relative(resolved(folder));
    return !relative.empty() && *relative.begin() != "..";
}

} // namespace brume
