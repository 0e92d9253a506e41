#include "fog/inputs/image_tables.hpp"

namespace brume::fog {

void ImageTables::reset(const Abilities& abilities) {
    abilities_ = &abilities;
    counts_ = {};
}

bool ImageTables::has_room_for(Table table, brume_image image) const {
    const auto index = static_cast<std::size_t>(table);
    return counts_[index] < abilities_->table_sizes[index] ||
           std::ranges::count(images(index), image, &HostImage::image) > 0;
}

std::uint32_t ImageTables::add(Table table, HostImage given, const Checker& check,
                               std::string_view member, std::string_view layout_member) {
    check.require(abilities_->can_sample(given.layout),
                  layout_member.empty() ? member : layout_member, layout_rule);
    const auto index = static_cast<std::size_t>(table);
    const auto known = images(index);
    const auto slot = static_cast<std::uint32_t>(
        std::ranges::find(known, given.image, &HostImage::image) - known.begin());
    if (slot == abilities_->table_sizes[index]) {
        const TableInfo& info = table_infos[index];
        check.refuse(member,
                     "is one image too many: the context's image_slots." +
                         std::string(info.name_for_vulkan) + " is " + std::to_string(slot) +
                         " (a planner's tables." + info.name + ")",
                     BRUME_ERROR_LIMIT);
    }
    if (slot == known.size()) {
        images_[index][counts_[index]++] = given;
    }
    return slot;
}

} // namespace brume::fog
