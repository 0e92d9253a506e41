// What brume accepts in a shader and Godot 4.6 does not.
#pragma once

#include "language/sources.hpp"

#include <map>

namespace brume::language {

class GodotRefusals {
public:
    // Notes "Godot refuses WHAT; CURE", unless the line has a refusal already: one often brings on
    // the next.
    void add(Location location, const std::string& what, const std::string& cure) {
        constexpr std::size_t most = 100;
        const auto place = [](Location at) { return std::pair(at.file, at.line); };
        if (found_.size() < most) {
            found_.try_emplace(place(location),
                               Warning{location, "Godot refuses " + what + "; " + cure});
        }
    }

    // By file, and then by line.
    [[nodiscard]] std::vector<Warning> list() const {
        std::vector<Warning> warnings;
        warnings.reserve(found_.size());
        for (const auto& entry : found_) {
            warnings.push_back(entry.second);
        }
        return warnings;
    }

private:
    std::map<std::pair<std::uint32_t, std::uint32_t>, Warning> found_;
};

} // namespace brume::language
