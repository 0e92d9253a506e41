#include "fog/base/abilities.hpp"

#include "fog/base/checker.hpp"

#include <utility>

namespace brume::fog {

Abilities::Abilities(const brume_planner_desc& desc) : features(desc.features) {
    features |= has(BRUME_FEATURE_MULTIPLE_SCATTERING)
                    ? BRUME_FEATURE_SELF_SHADOW | BRUME_FEATURE_VOLUMES
                    : 0;
    features |= has(BRUME_FEATURE_AREA_LIGHTS) ? BRUME_FEATURE_LAMPS : 0;
    Checker("").require(
        (features & (BRUME_FEATURE_FROXEL | BRUME_FEATURE_MARCH | BRUME_FEATURE_REFERENCE)) != 0,
        "features", "must include FROXEL, MARCH or REFERENCE");
    const Checker check("caps");
    caps = desc.caps != nullptr ? check.sized(desc.caps, brume_init_caps) : brume_default_caps();
    check.limit("unreadable_layout_count", caps.unreadable_layout_count,
                unreadable_layouts_.size());
    check.require(caps.unreadable_layouts != nullptr || caps.unreadable_layout_count == 0,
                  "unreadable_layouts", "must not be null");
    std::copy_n(std::exchange(caps.unreadable_layouts, nullptr), caps.unreadable_layout_count,
                unreadable_layouts_.begin());
    for (std::size_t table = 0; table < table_infos.size(); ++table) {
        const TableInfo& info = table_infos[table];
        Checker("tables").limit(info.name, desc.tables.*info.size, info.most_slots());
        table_sizes[table] = (features & info.features) != 0 ? desc.tables.*info.size : 0;
    }
}

bool Abilities::can_sample(brume_layout layout) const {
    const auto unreadable = std::span(unreadable_layouts_).first(caps.unreadable_layout_count);
    return std::ranges::find(unreadable, layout) == unreadable.end();
}

void require_cap(std::string_view member, std::uint64_t has, std::uint64_t needs,
                 std::string_view what) {
    if (needs > has) {
        Checker("caps").refuse(member,
                               "is " + std::to_string(has) + ", and " + std::string(what) +
                                   " needs " + std::to_string(needs),
                               BRUME_ERROR_LIMIT);
    }
}

} // namespace brume::fog
