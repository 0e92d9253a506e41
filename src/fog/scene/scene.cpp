#include "fog/scene/scene.hpp"

#include "fog/api/refusal.hpp"

namespace brume::fog {
namespace {

// At 1 the phase function is a spike of no width.
constexpr float max_anisotropy = 0.99F;

brume_fog checked_fog(const brume_fog* given) {
    const Checker check("fog");
    brume_fog fog = given != nullptr ? check.sized(given, brume_init_fog) : brume_default_fog();
    check.not_negative("density", fog.density);
    check.not_negative("albedo", fog.albedo);
    check.not_negative("emission", fog.emission);
    check.within("anisotropy", fog.anisotropy, -max_anisotropy, max_anisotropy);
    const glm::vec3 up = check.direction("up", fog.up);
    std::memcpy(fog.up, &up, sizeof up);
    check.number("height_base", fog.height_base);
    fog.height_falloff = std::max(check.number("height_falloff", fog.height_falloff), 0.0F);
    check.not_negative("ambient", fog.ambient);
    check.not_negative("start_distance", fog.start_distance);
    check.not_negative("max_distance", fog.max_distance);
    check.not_negative("extinction_scale", fog.extinction_scale);
    check.within("sky_affect", fog.sky_affect, 0, 1);
    return fog;
}

} // namespace

void ImageTables::reset(const brume_image_slots& slots) {
    const std::array<std::pair<const char*, std::uint32_t>, table_count> limits = {
        {{"shadow_2d", slots.shadow_2d},
         {"shadow_2d_array", slots.shadow_2d_array},
         {"shadow_2d", slots.shadow_2d},
         {"shadow_2d_array", slots.shadow_2d_array},
         {"texture_2d", slots.texture_2d},
         {"texture_3d", slots.texture_3d},
         {"texture_2d_array", slots.texture_2d_array},
         {"texture_cube", slots.texture_cube}}};
    for (std::size_t i = 0; i < table_count; ++i) {
        tables_[i].count = 0;
        std::tie(tables_[i].name, tables_[i].capacity) = limits[i];
    }
}

std::uint32_t ImageTables::add(Table table, VkImageView view, VkImageLayout layout,
                               const Checker& check, std::string_view member) {
    Slots& slots = tables_[static_cast<std::size_t>(table)];
    for (std::uint32_t slot = 0; slot < slots.count; ++slot) {
        if (slots.images[slot].imageView == view) {
            return slot;
        }
    }
    if (slots.count == slots.capacity) {
        check.refuse(member,
                     "is one image too many: the context's image_slots." + std::string(slots.name) +
                         " is " + std::to_string(slots.capacity),
                     BRUME_ERROR_LIMIT);
    }
    slots.images[slots.count] = {VK_NULL_HANDLE, view, layout};
    return slots.count++;
}

std::span<const VkDescriptorImageInfo> ImageTables::images(Table table) const {
    const Slots& slots = tables_[static_cast<std::size_t>(table)];
    return std::span(slots.images).first(slots.count);
}

void read_scene(const brume_scene& given, const brume_context_desc& context, const pack::Pack& pack,
                Scene& scene) {
    const Checker check("");
    scene.fog = checked_fog(given.fog);
    scene.time = check.number("time", given.time);
    for (int axis = 0; axis < 3; ++axis) {
        scene.origin[axis] =
            check.within("origin", given.origin[axis], -max_magnitude, max_magnitude);
    }
    check.require(!pack.has_host_visibility || given.visibility_set != VK_NULL_HANDLE,
                  "visibility_set", "is required, since the pack was compiled with visibility()");
    scene.visibility_set = pack.has_host_visibility ? given.visibility_set : VK_NULL_HANDLE;
    scene.images.reset(context.image_slots);
    Checker("fog").require(scene.fog.self_shadow == VK_FALSE ||
                               (context.features & BRUME_FEATURE_SELF_SHADOW) != 0,
                           "self_shadow", "needs a context with BRUME_FEATURE_SELF_SHADOW");
    scene.ambient = read_ambient(scene.fog, context.features, scene.images);
    read_lights(given, context, pack, scene);
    read_volumes(given, context, pack, scene);
}

} // namespace brume::fog
