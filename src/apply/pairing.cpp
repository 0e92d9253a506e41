#include "apply/pairing.hpp"

#include "common/utf8_paths.hpp"
#include "scene/base/error.hpp"
#include "scene/base/files.hpp"
#include "system/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace brume::apply {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view wildcard = "{}";

std::string with_lower_case_ending(std::string_view path) {
    const std::string ending = scene::file_ending(path);
    return std::string(path.substr(0, path.size() - ending.size())) + ending;
}

// What each wildcard stands for. All but the last take as little as they can.
std::optional<std::vector<std::string>> match(std::string_view pattern, std::string_view path) {
    const std::size_t first = pattern.find(wildcard);
    if (!path.starts_with(pattern.substr(0, first))) {
        return std::nullopt;
    }
    path.remove_prefix(first);
    pattern.remove_prefix(first + wildcard.size());
    std::vector<std::string> texts;
    for (std::size_t next = 0; (next = pattern.find(wildcard)) != std::string_view::npos;) {
        const std::size_t found = path.find(pattern.substr(0, next), 1);
        if (found == std::string_view::npos) {
            return std::nullopt;
        }
        texts.emplace_back(path.substr(0, found));
        path.remove_prefix(found + next);
        pattern.remove_prefix(next + wildcard.size());
    }
    if (!path.ends_with(pattern) && !with_lower_case_ending(path).ends_with(pattern)) {
        return std::nullopt;
    }
    texts.emplace_back(path.substr(0, path.size() - pattern.size()));
    return texts;
}

std::string substitute(const std::string& pattern, const std::vector<std::string>& texts) {
    std::string path;
    std::size_t next = 0;
    for (std::string_view rest = pattern; !rest.empty();) {
        const bool is_numbered = rest.size() >= 3 && rest[0] == '{' && rest[1] >= '1' &&
                                 rest[1] <= '9' && rest[2] == '}';
        if (!is_numbered && !rest.starts_with(wildcard)) {
            path += rest.front();
            rest.remove_prefix(1);
            continue;
        }
        const std::size_t index = is_numbered ? static_cast<std::size_t>(rest[1] - '1') : next++;
        if (index >= texts.size()) {
            throw scene::Error({pattern}, fmt::format("this uses {{}} number {}, but the colour's "
                                                      "pattern has only {}",
                                                      index + 1, texts.size()));
        }
        path += texts[index];
        rest.remove_prefix(is_numbered ? 3 : 2);
    }
    return path;
}

// Data sets are often put together from symbolic links, so those are followed, each folder once.
// Hidden entries are passed over, as a shell's * does: macOS leaves a "._" twin beside every file.
template <typename Visit>
void walk(const std::string& root, const Visit& visit) {
    std::set<std::optional<system::FileId>> seen;
    std::set<std::string> folders{root};
    while (!folders.empty()) {
        const std::string folder = std::move(folders.extract(folders.begin()).value());
        const std::string spelt = folder.empty() ? "." : folder;
        if (!seen.insert(system::file_id(spelt)).second) {
            continue;
        }
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(to_path(spelt), error)) {
            const std::string name = entry.path().filename().string();
            if (name.starts_with('.') || name == "lost+found") {
                continue;
            }
            if (std::error_code unknown; entry.is_directory(unknown)) {
                folders.insert(folder + name + '/');
            } else {
                visit(folder + name);
            }
        }
        if (error) {
            throw scene::Error({spelt}, "cannot read the folder: " + error.message());
        }
    }
}

} // namespace

bool is_pattern(const std::string& path) {
    return path.find(wildcard) != std::string::npos;
}

std::vector<Files> pair_files(const Files& patterns) {
    if (!is_pattern(patterns.color)) {
        return {patterns};
    }
    const std::string color = scene::with_slashes(patterns.color);
    std::vector<Files> all;
    walk(color.substr(0, color.rfind('/', color.find(wildcard)) + 1), [&](const std::string& path) {
        if (const auto texts = match(color, path)) {
            all.push_back({path, substitute(patterns.depth, *texts),
                           substitute(patterns.camera, *texts), substitute(patterns.output, *texts),
                           substitute(patterns.transmittance, *texts)});
        }
    });
    if (all.empty()) {
        throw scene::Error({color}, "no file matches this pattern");
    }
    // "{}.png" also matches the depths that "{}_depth.png" names.
    std::set<std::string> depths;
    for (const Files& files : all) {
        if (scene::with_slashes(files.depth) != files.color) {
            depths.insert(scene::with_slashes(files.depth));
        }
    }
    std::erase_if(all, [&](const Files& files) { return depths.contains(files.color); });
    std::ranges::sort(all, {}, &Files::color);
    return all;
}

void check_outputs(std::span<const Files> all, std::span<const std::string> other_inputs) {
    std::set<std::optional<system::FileId>> inputs;
    for (const std::string& path : other_inputs) {
        inputs.insert(system::file_id(path));
    }
    for (const Files& files : all) {
        inputs.insert({system::file_id(files.color), system::file_id(files.depth),
                       system::file_id(files.camera)});
    }
    inputs.erase(std::nullopt);

    std::map<std::string, const Files*> outputs;
    for (const Files& files : all) {
        for (const std::string* path : {&files.output, &files.transmittance}) {
            if (path->empty()) {
                continue;
            }
            // Resolved first, since "new/../a.png" names no file until its folder is made.
            const std::string real = scene::real_path(*path);
            if (inputs.contains(system::file_id(real))) {
                throw scene::Error({*path}, "this is an input, so it will not be overwritten");
            }
            const auto [earlier, is_new] = outputs.emplace(real, &files);
            if (!is_new) {
                throw scene::Error(
                    {*path},
                    earlier->second == &files
                        ? "the picture and the transmittance would both be written here"
                        : fmt::format("{} and {} would both be written here; use every {{}} "
                                      "in the output's name",
                                      earlier->second->color, files.color));
            }
        }
    }
}

} // namespace brume::apply
