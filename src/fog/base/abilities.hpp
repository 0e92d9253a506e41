// A planner's description, checked: what its kernels and its device can do.
#pragma once

#include "fog/base/bindings.hpp"

#include <string_view>

namespace brume::fog {

struct Abilities {
    explicit Abilities(const brume_planner_desc& desc);

    [[nodiscard]] bool has(brume_feature feature) const { return (features & feature) != 0; }
    [[nodiscard]] bool can_sample(brume_layout layout) const;

    std::uint32_t features;
    brume_caps caps{};
    std::array<std::uint32_t, table_infos.size()> table_sizes{};

private:
    std::array<brume_layout, 16> unreadable_layouts_{};
};

// Refuses, in the name of a member of brume_caps, if `what` needs more than the device has.
void require_cap(std::string_view member, std::uint64_t has, std::uint64_t needs,
                 std::string_view what);

inline constexpr const char* layout_rule =
    "must be a layout that shaders can sample: GENERAL or a read-only one";

} // namespace brume::fog
