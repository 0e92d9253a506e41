// A volume's .vdb file, or its numbered files, which are read as their times come.
#pragma once

#include "scene/data/loading.hpp"
#include "scene/textures/texture.hpp"
#include "scene/vdb/voxels.hpp"

#include <mutex>

namespace brume::scene {

// docs/vdb.md describes each key.
struct VdbRecipe {
    std::string file; // The last run of # in its name stands for a frame's number.
    VdbGrids grids;
    std::vector<ColorStop> ramp; // Its offsets are values of the emission grid.
    double fps = 24;
    double frame_offset = 0;
};

// Threads may share one.
class VdbSequence {
public:
    // Finds the files, and reads the one for time 0. Refusals point at `named_at`.
    VdbSequence(Loading& loading, VdbRecipe recipe, Location named_at);

    [[nodiscard]] const VdbRecipe& recipe() const { return recipe_; }
    [[nodiscard]] const TexturePtr& ramp() const { return ramp_; } // Null if there is none.
    [[nodiscard]] bool is_animated() const { return files_.size() > 1; }

    // Only the latest frame is kept. `max_side` is the device's.
    [[nodiscard]] Voxels at(double time, std::uint32_t max_side) const;
    [[nodiscard]] Voxels latest() const;

private:
    VdbRecipe recipe_;
    Location named_at_;
    std::map<double, std::string> files_; // By frame number.
    TexturePtr ramp_;

    mutable std::mutex mutex_;
    mutable const std::string* latest_file_ = nullptr;
    mutable Voxels latest_;
    mutable bool has_told_of_resampling_ = false;
};

} // namespace brume::scene
