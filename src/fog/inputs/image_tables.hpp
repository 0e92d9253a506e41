// The distinct images that a scene names, by table.
#pragma once

#include "fog/base/abilities.hpp"
#include "fog/base/checker.hpp"

namespace brume::fog {

struct HostImage {
    brume_image image = 0;
    brume_layout layout = 0;
};

// Its sRGB view, if it holds colours and has one.
inline HostImage image_of(const brume_texture& texture, bool is_color) {
    return {is_color && texture.srgb_view != 0 ? texture.srgb_view : texture.view, texture.layout};
}

class ImageTables {
public:
    void reset(const Abilities& abilities);
    // The image's slot. A full table is refused in the name of `member`, and so is a wrong layout
    // unless that has a member of its own.
    std::uint32_t add(Table table, HostImage given, const Checker& check, std::string_view member,
                      std::string_view layout_member = {});
    [[nodiscard]] bool has_room_for(Table table, brume_image image) const;
    // To take back all that is added after a count.
    using Counts = std::array<std::uint32_t, table_infos.size()>;
    [[nodiscard]] const Counts& counts() const { return counts_; }
    void truncate(const Counts& counts) { counts_ = counts; }
    [[nodiscard]] std::span<const HostImage> images(std::size_t table) const {
        return std::span(images_[table]).first(counts_[table]);
    }

private:
    const Abilities* abilities_ = nullptr;
    std::array<std::array<HostImage, most_table_slots>, table_infos.size()> images_{};
    Counts counts_{};
};

} // namespace brume::fog
