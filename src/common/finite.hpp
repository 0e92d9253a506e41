// In place of std::isfinite and std::isnan. A linker keeps one copy of each of those, which in a
// game's debug build may be the game's, compiled with -ffast-math to answer without looking.
#pragma once

#include <cmath>
#include <limits>

namespace brume {

inline bool is_finite(double value) {
    return std::abs(value) <= std::numeric_limits<double>::max();
}

inline bool is_nan(double value) {
    return !(std::abs(value) >= 0);
}

} // namespace brume
