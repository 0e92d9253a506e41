// What an image file says about its samples, in a form that can be written to any other format.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace brume::scene {

// CIE x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;
inline constexpr Chromaticities rec709{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};

// Linear light for an integer sample that has been scaled to 0..1.
using TransferCurve = std::function<float(float)>;

struct PixelRect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const PixelRect&) const = default;
};

struct ExrHeader;

struct ImageTags {
    // What the tags mean.
    Chromaticities chromaticities = rec709;
    TransferCurve curve;            // Empty: sRGB's.
    double pixel_aspect = 1;        // A pixel's width over its height.
    double pixels_per_metre = 0;    // Along a row, in print. 0: not given.
    int orientation = 1;            // A JPEG's Exif code, 1 to 8. It is never written.
    std::optional<PixelRect> frame; // An EXR's display window, if the image has overscan round it.

    // The tags as they were stored, so that they return to their own format unchanged.
    std::string icc_profile;
    std::map<std::string, std::string> png_color_chunks; // By type, such as "cHRM".
    std::shared_ptr<const ExrHeader> exr_header;

    // Takes the curve and the chromaticities from `icc_profile`, as far as it has them.
    void interpret_icc_profile();

    // The stored profile if it suits the channels, or else one that is made to say the same. Empty
    // for plain sRGB.
    [[nodiscard]] std::string icc_profile_for(bool is_grey) const;
};

// A power curve, or sRGB's for the 2.2 that files give when they mean that.
TransferCurve gamma_curve(float gamma);

} // namespace brume::scene
