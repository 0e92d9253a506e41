#include "scene/vdb/sequence.hpp"

#include "common/utf8_paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace brume::scene {
namespace {

constexpr std::string_view resampling_note = "grids that are too large are resampled";

std::map<double, std::string> numbered_files(const std::string& pattern, const Location& named_at) {
    namespace fs = std::filesystem;
    const fs::path folder = to_path(pattern).parent_path();
    const std::string name = to_utf8(to_path(pattern).filename());
    const std::size_t last = name.rfind('#');
    std::error_code error;
    if (last == std::string::npos || fs::exists(to_path(pattern), error)) {
        return {{0, pattern}};
    }
    const std::size_t first = name.find_last_not_of('#', last) + 1;
    const std::string before = name.substr(0, first);
    const std::string after = name.substr(last + 1);
    std::map<double, std::string> files;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const std::string found = to_utf8(entry.path().filename());
        if (found.size() < name.size() || !found.starts_with(before) || !found.ends_with(after)) {
            continue;
        }
        const std::string digits = found.substr(first, found.size() - first - after.size());
        // As `render` numbers its pictures: zeros only fill the places of the #.
        if (digits.find_first_not_of("0123456789") == std::string::npos &&
            (found.size() == name.size() || digits.front() != '0')) {
            files.emplace(std::stod(digits), to_utf8(folder / entry.path().filename()));
        }
    }
    if (files.empty()) {
        throw Error(named_at, pattern + ": no file matches; each # stands for one digit");
    }
    return files;
}

TexturePtr ramp_texture(std::vector<ColorStop> stops, const Location& named_at) {
    if (stops.empty()) {
        return nullptr;
    }
    const float low = stops.front().offset;
    const float high = stops.back().offset;
    if (!(high > low)) {
        throw Error(named_at, "\"ramp\" needs stops at two different values");
    }
    for (ColorStop& stop : stops) {
        stop.offset = (stop.offset - low) / (high - low);
    }
    return make_texture_now({GradientRecipe{.ramp = {std::move(stops)}, .size = {1024, 1, 0}}},
                            named_at);
}

} // namespace

VdbSequence::VdbSequence(Loading& loading, VdbRecipe recipe, Location named_at)
    : recipe_(std::move(recipe)), named_at_(std::move(named_at)),
      files_(numbered_files(recipe_.file, named_at_)), ramp_(ramp_texture(recipe_.ramp, named_at_)),
      has_told_of_resampling_(true) {
    for (const auto& [number, path] : files_) {
        loading.record(path, named_at_);
    }
    const Voxels first = at(0, max_vdb_side);
    loading.reserve_bytes(first.texture->texels.size(), named_at_);
    has_told_of_resampling_ = !first.resampling.empty();
    if (has_told_of_resampling_) {
        loading.note(resampling_note, *latest_file_ + ' ' + first.resampling);
    }
}

Voxels VdbSequence::at(double time, std::uint32_t max_side) const {
    constexpr double rounding = 1e-4; // A frame's own time, as a fraction, may fall just short.
    const auto next = files_.upper_bound(time * recipe_.fps + recipe_.frame_offset + rounding);
    const std::string& file = (next == files_.begin() ? next : std::prev(next))->second;

    const std::scoped_lock lock(mutex_);
    const Texture* held = latest_.texture.get();
    if (&file == latest_file_ && std::max({held->width, held->height, held->depth}) <= max_side) {
        return latest_;
    }
    VdbGrids grids = recipe_.grids;
    grids.max_side = std::min(grids.max_side, max_side);
    try {
        latest_ = read_voxels(file, grids);
    } catch (const Error& error) {
        throw Error(named_at_, error.what());
    }
    latest_file_ = &file;
    // The scene's notes were printed long ago.
    if (!latest_.resampling.empty() && !std::exchange(has_told_of_resampling_, true)) {
        fmt::print(stderr, "{}: note: {}: {}\n", printable(file), resampling_note,
                   latest_.resampling);
    }
    return latest_;
}

Voxels VdbSequence::latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
}

} // namespace brume::scene
