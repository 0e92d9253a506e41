// Fog on one picture, from its files to its files.
#pragma once

#include "apply/fog_pass.hpp"
#include "apply/holes.hpp"
#include "apply/pairing.hpp"

namespace brume::apply {

enum class Missing : std::uint8_t { fill, far, keep };

// What holds for every picture.
struct Settings {
    PlateFormat format;
    Curve curve = Curve::srgb;
    Missing missing = Missing::fill;
    scene::Camera camera;
    std::optional<Calibration> calibration; // Files::camera replaces it.
    bool needs_airlight = false;            // The fog is a visibility_scene.
    std::optional<glm::vec3> airlight;      // None: estimated from each picture.
    bool legacy_blending = false;
    double time = 0;
    std::optional<double> fps; // Adds the last number in the colour's name, over this, to the time.
    bool makes_folders = false;
};

struct Report {
    double missing_share = 0;
    std::optional<glm::vec3> estimated_airlight;
};

bool names_jpeg(const std::string& path);

// One for each thread.
class Worker {
public:
    Worker(const Settings& settings, FogPass& pass) : settings_(settings), pass_(pass) {}

    // Throws scene::Error for a fault of these files.
    Report run(const Files& files, const stage::Progress& progress = {});

private:
    // Returns the share that was missing.
    double treat_holes(const Files& files, Plate& plate);
    void write(const std::string& path, const scene::Image& image) const;

    const Settings& settings_;
    FogPass& pass_;
    HoleFiller filler_;
};

} // namespace brume::apply
