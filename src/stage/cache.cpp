#include "stage/cache.hpp"

#include "scene/base/error.hpp"
#include "scene/base/files.hpp"
#include "system/system.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

namespace brume::stage {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_folder_bytes = std::uintmax_t{256} << 20;

std::string digest(std::string_view bytes) {
    return std::to_string(std::hash<std::string_view>{}(bytes));
}

// An entry is this and then the value. It holds the whole key, so keys cannot collide.
std::string header(std::string_view key, std::string_view value) {
    return std::string(key) + '\n' + digest(value) + '\n';
}

void remove_oldest(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".entry") {
            entries.emplace_back(entry.last_write_time(), entry.path());
        }
    }
    std::sort(entries.rbegin(), entries.rend());
    std::uintmax_t bytes = 0;
    for (const auto& [time, path] : entries) {
        bytes += fs::file_size(path);
        if (bytes > max_folder_bytes) {
            fs::remove(path);
        }
    }
}

} // namespace

std::optional<std::string> read_cache(std::string_view key) {
    const fs::path folder = system::cache_folder();
    if (folder.empty()) {
        return std::nullopt;
    }
    try {
        const std::string entry = scene::read_file((folder / (digest(key) + ".entry")).string());
        const std::size_t header_end = entry.find('\n', key.size() + 1);
        if (header_end == std::string::npos) {
            return std::nullopt;
        }
        std::string value = entry.substr(header_end + 1);
        return entry.starts_with(header(key, value)) ? std::optional(std::move(value))
                                                     : std::nullopt;
    } catch (const scene::Error&) {
        return std::nullopt;
    }
}

void write_cache(std::string_view key, std::string_view value) {
    const fs::path folder = system::cache_folder();
    if (folder.empty()) {
        return;
    }
    try {
        fs::create_directories(folder);
        scene::write_file((folder / (digest(key) + ".entry")).string(),
                          header(key, value).append(value));
        remove_oldest(folder);
    } catch (const std::runtime_error&) {
        return; // A read-only or full disk costs the next run a compilation, no more.
    }
}

} // namespace brume::stage
