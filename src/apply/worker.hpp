// Fog on one picture, from its files to its files.
#pragma once

#include "apply/depth/refine.hpp"
#include "apply/fog/fog_pass.hpp"
#include "apply/pairing.hpp"

namespace brume::apply {

// What the depth is taken for. `off` takes each pixel's depth at its word.
enum class Refine : std::uint8_t { automatic, off, rendered, measured };

// What holds for every picture.
struct Settings {
    PlateFormat format;
    Missing missing = Missing::fill;
    Refine refine = Refine::automatic;
    scene::Camera camera;
    LensOptions lens;        // Files::camera replaces its calibration.
    FogPass* pass = nullptr; // Draws a scene's fog. Null: the fog is even.
    double fog_metres = 1;   // Even fog's visibility, or how far a scene's fog can be seen into.
    std::optional<glm::vec3> airlight; // Of even fog. None: estimated from each picture.
    bool legacy_blending = false;
    double time = 0;
    std::optional<double> fps; // Adds the last number in the colour's name, over this, to the time.
    bool makes_folders = false;
};

struct Report {
    double missing_share = 0;
    Refine refined = Refine::off;
    std::optional<glm::vec3> estimated_airlight;
    std::vector<std::string> warnings; // About the depth's file.
};

bool names_jpeg(const std::string& path);

// One for each thread.
class Worker {
public:
    explicit Worker(const Settings& settings) : settings_(settings) {}

    // Throws scene::Error for a fault of these files.
    Report run(const Files& files, const stage::Progress& progress = {});

private:
    Report prepare_depth(const Files& files, const Camera& camera, Plate& plate);
    void fit_to_pixels(FogImage fog, const glm::vec3& tint_exponents, const Plate& plate,
                       Refine refined, bool is_premultiplied) const;
    void write(const std::string& path, const scene::Image& image, const Picture& source,
               const scene::ImageTags& tags) const;

    const Settings& settings_;
    DepthRefiner refiner_;
    std::vector<glm::vec4> even_fog_;
};

} // namespace brume::apply
