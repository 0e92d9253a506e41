// The options of shaders/base/option_table.glsl, as C++.
#pragma once

#include "fog/base/abilities.hpp"

#include <string>

namespace brume::fog {

enum class Option : std::uint8_t {
#define OPTION(number, type, name) name = number,
#include "fog/shaders/base/option_table.glsl"
#undef OPTION
    count
};

struct Options {
    // Everything that the planner was made for.
    static Options of(const Abilities& abilities);

    std::uint32_t& operator[](Option option) { return values[static_cast<std::size_t>(option)]; }
    std::uint32_t operator[](Option option) const {
        return values[static_cast<std::size_t>(option)];
    }
    std::uint32_t& slots_of(std::size_t table) {
        return values[static_cast<std::size_t>(Option::DEPTH_2D_SLOTS) + table];
    }
    [[nodiscard]] Options with(Option option, std::uint32_t value) const;
    // Whether a kernel with these can draw what one with `needs` can.
    [[nodiscard]] bool cover(const Options& needs) const;
    // Such as "HAS_LAMPS=1 DEPTH_2D_SLOTS=4". Those that are 0 are left out.
    [[nodiscard]] std::string text() const;
    bool operator==(const Options&) const = default;

    std::array<std::uint32_t, static_cast<std::size_t>(Option::count)> values{};
};

// The most steps along a ray from a light that the device's shared memory holds.
std::uint32_t fog_map_steps(const brume_caps& caps);

} // namespace brume::fog
