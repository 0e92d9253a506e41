// The methods of the class BrumeNative. The add-on's native.gd gives their types.
#pragma once

#include "godot/drawing/fog.hpp"

namespace brume::godot {

struct Native {
    std::mutex mutex; // Godot may draw on a thread of its own.
    std::unique_ptr<Fog> fog;
    std::string problem; // The first since it was last taken.
};

using Arguments = std::span<const Variant* const>;

struct Method {
    const char* name;
    std::size_t argument_count;
    Variant (*run)(Native& native, Arguments arguments);
    enum Needs : std::uint8_t { fog, lock, nothing } needs = fog;
};

std::span<const Method> methods();

} // namespace brume::godot
