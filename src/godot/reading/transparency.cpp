#include "godot/reading/transparency.hpp"

#include "godot/binding/getter.hpp"

namespace brume::godot {
namespace {

template <Literal method, std::int64_t hash>
std::int64_t mode_of(Object* material) {
    return Getter<std::int64_t, "BaseMaterial3D", method, hash>()(material);
}

bool is_opaque(Object* material) {
    if (material == nullptr) {
        return true;
    }
    if (!is_a<"BaseMaterial3D">(material)) {
        return false;
    }
    constexpr std::int64_t alpha_scissor = 2;
    constexpr std::int64_t alpha_hash = 3;
    constexpr std::int64_t refraction = 10;
    constexpr std::int64_t no_depth_test = 0;
    const std::int64_t transparency = mode_of<"get_transparency", 990903061>(material);
    const bool is_cut_out = (transparency == alpha_scissor || transparency == alpha_hash) &&
                            mode_of<"get_alpha_antialiasing", 2889939400>(material) == 0;
    return (transparency == 0 || is_cut_out) &&
           mode_of<"get_blend_mode", 4022690962>(material) == 0 &&
           mode_of<"get_depth_draw_mode", 2578197639>(material) == 0 &&
           mode_of<"get_depth_test", 3434785811>(material) == 0 &&
           mode_of<"get_distance_fade", 2694575734>(material) == 0 &&
           !BoolGetter<"BaseMaterial3D", "is_proximity_fade_enabled">()(material) &&
           !Getter<bool, "BaseMaterial3D", "get_feature", 1965241794>()(material, refraction) &&
           !Getter<bool, "BaseMaterial3D", "get_flag", 1286410065>()(material, no_depth_test) &&
           MaterialGetter<"Material", "get_next_pass">()(material).get() == nullptr;
}

bool may_fade(Object* mesh) {
    return RealGetter<"GeometryInstance3D", "get_transparency">()(mesh) > 0 ||
           Getter<std::int64_t, "GeometryInstance3D", "get_visibility_range_fade_mode",
                  2067221882>()(mesh) != 0 ||
           MaterialGetter<"GeometryInstance3D", "get_material_overlay">()(mesh).get() != nullptr;
}

} // namespace

std::int64_t count_opaque_surfaces(const Variant& instance_ids) {
    constexpr std::size_t most_worth_checking = 1024;
    const std::size_t count = instance_ids.size();
    if (count > most_worth_checking) {
        return -1;
    }
    const Variant bytes = instance_ids.call("to_byte_array"_name);
    const std::span ids(reinterpret_cast<const std::uint64_t*>(bytes.bytes().data()), count);
    std::int64_t surfaces = 0;
    Object* last_opaque = nullptr;
    for (const std::uint64_t id : ids) {
        Object* const node = engine.object_get_instance_from_id(id);
        if (is_a<"VisualInstance3D">(node) && !is_a<"GeometryInstance3D">(node)) {
            continue; // A light, a volume or a probe.
        }
        if (!is_a<"MeshInstance3D">(node) || may_fade(node)) {
            return -1;
        }
        const std::int64_t own =
            IntGetter<"MeshInstance3D", "get_surface_override_material_count">()(node);
        for (std::int64_t surface = 0; surface < own; ++surface) {
            const Ref material =
                Getter<Ref, "MeshInstance3D", "get_active_material", 2897466400>()(node, surface);
            if (material.get() != last_opaque && !is_opaque(material.get())) {
                return -1;
            }
            last_opaque = material.get();
        }
        surfaces += own;
    }
    return surfaces;
}

} // namespace brume::godot
