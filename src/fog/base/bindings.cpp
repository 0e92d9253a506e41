#include "fog/base/bindings.hpp"

#include <algorithm>

namespace brume::fog {
namespace {

// The words that the table is written in.
namespace row {
constexpr brume_slot_kind DEPTH = BRUME_SLOT_DEPTH_IMAGE;
constexpr brume_slot_kind FILTERED = BRUME_SLOT_FILTERED_IMAGE;
constexpr brume_slot_kind UNFILTERED = BRUME_SLOT_UNFILTERED_IMAGE;
constexpr brume_slot_kind MULTISAMPLED = BRUME_SLOT_MULTISAMPLED_IMAGE;
constexpr brume_image_type texture2D = BRUME_IMAGE_2D;
constexpr brume_image_type texture2DMS = BRUME_IMAGE_2D;
constexpr brume_image_type texture2DArray = BRUME_IMAGE_2D_ARRAY;
constexpr brume_image_type texture3D = BRUME_IMAGE_3D;
constexpr brume_image_type textureCube = BRUME_IMAGE_CUBE;
constexpr brume_image_type image2D = BRUME_IMAGE_2D;
constexpr brume_image_type image3D = BRUME_IMAGE_3D;
constexpr brume_format r32f = BRUME_FORMAT_R32F;
constexpr brume_format rg16f = BRUME_FORMAT_RG16F;
constexpr brume_format rgba16f = BRUME_FORMAT_RGBA16F;
constexpr brume_format rgba32f = BRUME_FORMAT_RGBA32F;
constexpr brume_format r11f_g11f_b10f = BRUME_FORMAT_RG11B10F;
constexpr brume_bool readonly = 0;
constexpr brume_bool writeonly = 1;
} // namespace row

// A number that is taken or too large stops the build, since the tables are constants.
constexpr void add_slot(SlotTable& table, const brume_slot& slot) {
    table.at(table.at(slot.binding).name == nullptr ? slot.binding : binding_count) = slot;
}

// NOLINTBEGIN(readability-duplicate-include): once for each table.
#include <brume/shaders/each_slot.glsl>
#define BRUME_UNIFORM_BUFFER(number, name, type) \
    add_slot(table, {number, BRUME_SLOT_UNIFORM_BUFFER, #name});
#define BRUME_UPLOADED_BUFFER(number, name, type) \
    add_slot(table, {number, BRUME_SLOT_STORAGE_BUFFER, #name});
#define BRUME_WORKING_BUFFER BRUME_UPLOADED_BUFFER
#define BRUME_COMPARE_SAMPLER(number, name) \
    add_slot(table, {number, BRUME_SLOT_COMPARE_SAMPLER, #name});
#define BRUME_SAMPLER(number, name, mode) \
    add_slot(table, {number, BRUME_SLOT_SAMPLER, #name, 0, 0, mode});
#define BRUME_IMAGE(number, name, use, type, hlsl_type) \
    add_slot(table, {number, row::use, #name, row::type});
#define BRUME_TABLE_SLOT(k, start, name, use_and_type) \
    add_slot(table, {(start) + (k), (use_and_type).first, #name #k, (use_and_type).second});
#define BRUME_IMAGE_TABLE(first, name, count, use, type, hlsl_type) \
    BRUME_EACH_OF_##count(BRUME_TABLE_SLOT, first, name, std::pair(row::use, row::type))
#define BRUME_STORAGE_IMAGE(number, name, access, type, format) \
    add_slot(table,                                             \
             {number, BRUME_SLOT_STORAGE_IMAGE, #name, row::type, row::format, 0, row::access});

constexpr SlotTable lookup_table = [] {
    SlotTable table{};
#include <brume/shaders/binding_table.glsl>
    return table;
}();

constexpr SlotTable whole_table = [] {
    SlotTable table{};
    add_slot(table, {constants_binding, BRUME_SLOT_CONSTANTS, "constants"});
#define BRUME_IN_KERNEL
#include <brume/shaders/binding_table.glsl>
    return table;
}();
// NOLINTEND(readability-duplicate-include)

} // namespace

const SlotTable& all_slots() {
    return whole_table;
}

const SlotTable& lookup_slots() {
    return lookup_table;
}

// The tables follow each other with no gap, to the end.
std::uint32_t TableInfo::most_slots() const {
    const auto next = std::ranges::upper_bound(table_infos, first, {}, &TableInfo::first);
    return static_cast<std::uint32_t>(next != table_infos.end() ? next->first
                                                                : Binding::brume_cells) -
           static_cast<std::uint32_t>(first);
}

} // namespace brume::fog
