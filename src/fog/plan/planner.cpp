#include "fog/plan/planner.hpp"

namespace brume::fog {
namespace {

// By default the lookup include declares every slot, which a device with few cannot bind.
std::vector<brume_slot> list_lookup(const Abilities& abilities) {
    constexpr std::uint32_t roomy_image_count = 96;
    SlotTable table = lookup_slots();
    for (std::size_t i = 0;
         abilities.caps.max_sampled_images < roomy_image_count && i < table_infos.size(); ++i) {
        const auto first = table.begin() + static_cast<std::uint32_t>(table_infos[i].first);
        std::fill(first + abilities.table_sizes[i], first + table_infos[i].most_slots(),
                  brume_slot{});
    }
    std::vector<brume_slot> slots(table.begin(), table.end());
    std::erase_if(slots, [](const brume_slot& slot) { return slot.name == nullptr; });
    return slots;
}

} // namespace

Planner::Planner(const brume_planner_desc& desc)
    : abilities_(desc), built_in_(abilities_), lookup_(list_lookup(abilities_)) {
    set_scene(brume_default_scene(), nullptr);
}

void Planner::set_scene(const brume_scene& given, std::shared_ptr<const PackKernels> pack) {
    read_scene(given, abilities_, (pack != nullptr ? *pack : built_in_).pack(), spare_scene_);
    std::swap(scene_, spare_scene_);
    pack_ = std::move(pack);
    ++scene_number_;
}

const PackKernels& Planner::kernels_for(bool has_shaders) const {
    return pack_ != nullptr && (has_shaders || pack_->pack().has_host_visibility) ? *pack_
                                                                                  : built_in_;
}

} // namespace brume::fog
