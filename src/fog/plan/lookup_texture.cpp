#include "fog/plan/lookup_texture.hpp"

#include "fog/base/checker.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <bit>
#include <cmath>

namespace brume::fog {
namespace {

glm::uvec3 checked_size(const Checker& check, const char* member,
                        std::span<const std::uint32_t, 3> size, std::uint32_t least,
                        std::uint32_t most) {
    return {check.within(member, size[0], least, most), check.within(member, size[1], least, most),
            check.within(member, size[2], least, most)};
}

bool has_default_size(const brume_view_desc& desc) {
    return std::ranges::count(desc.lookup_size, 0U) == 3;
}

// A power law is even where the grid's slices are, and has more texels nearby as they do.
float spread_like_slices(const glsl::BrumeFrame& frame) {
    const float range_m = frame.max_distance - frame.start_distance;
    return std::clamp(0.5F + 0.5F * std::log(1 + range_m / frame.slice_knee), 1.0F, 4.0F);
}

// Fog starts at a distance along each ray, which is the least view depth in a corner.
float first_foggy_depth(const glsl::BrumeFrame& frame) {
    float stretch = 1;
    for (const int x : {0, frame.last_pixel.x}) {
        for (const int y : {0, frame.last_pixel.y}) {
            stretch =
                std::max(stretch, glm::length(frame.ray_direction +
                                              static_cast<float>(x) * frame.ray_direction_dx +
                                              static_cast<float>(y) * frame.ray_direction_dy));
        }
    }
    return frame.start_distance / stretch;
}

void place_in_depth(const brume_lookup_target& target, const glsl::BrumeFrame& frame,
                    glsl::LookupTexturePass& texels) {
    const Checker check("lookup_target");
    texels.spread = target.spread != 0 ? check.within("spread", target.spread, 0.1F, 16.0F)
                                       : spread_like_slices(frame);
    texels.length_m = check.not_negative("length", target.length);
    texels.near_share = 1;
    if (texels.length_m > 0) {
        return;
    }
    // Distant fog takes a third of the slices, of which the sky has the last.
    const std::uint32_t tail =
        frame.has_distant_fog != 0 && texels.size.z >= 6 ? texels.size.z / 3 : 0;
    const auto slices = static_cast<float>(texels.size.z);
    texels.start_m = frame.haze_density > 0 ? 0 : first_foggy_depth(frame);
    texels.length_m = frame.max_distance - texels.start_m;
    texels.near_share = (slices - static_cast<float>(tail) - 0.5F) / slices;
    if (tail > 0) {
        constexpr float least_reach_m = 50000; // Of a fog with no end. Few horizons are farther.
        const float endless_m = std::max(least_reach_m, 16 * frame.max_distance);
        const float end_m =
            frame.haze_density > 0 ? endless_m : std::min(frame.far_distance, endless_m);
        const float octaves = std::max(std::log2((end_m - texels.start_m) / texels.length_m), 0.1F);
        texels.share_per_octave = static_cast<float>(tail - 1) / slices / octaves;
    }
}

brume_lookup_constants constants_of(const glsl::LookupTexturePass& texels, glm::vec2 image_size,
                                    const glsl::BrumeFrame& frame) {
    const glm::vec2 scale = 1.0F / (texels.pixel_step * image_size);
    const glm::vec2 offset = 0.5F / image_size - texels.first_pixel * scale;
    const float slice = 1 / static_cast<float>(texels.size.z);
    const float first_depth = std::pow(0.5F * slice / texels.near_share, texels.spread);
    return std::bit_cast<brume_lookup_constants>(
        glsl::BrumeLookup{.u_row = frame.pixel_x_row * scale.x + frame.pixel_w_row * offset.x,
                          .v_row = frame.pixel_y_row * scale.y + frame.pixel_w_row * offset.y,
                          .divisor_row = frame.pixel_w_row,
                          .depth_row = glm::vec4(frame.forward, -texels.start_m) / texels.length_m,
                          .eye = frame.eye,
                          .inverse_spread = 1 / texels.spread,
                          .last_uv = (glm::vec2(texels.size) - 0.5F) / image_size,
                          .fade_in = 1 / std::max(first_depth, 1e-20F),
                          .sky_affect = frame.sky_affect,
                          .tint_exponents = frame.tint_exponents,
                          .near_share = texels.near_share,
                          .far_share = std::max(1 - 1.5F * slice - texels.near_share, 0.0F),
                          .share_per_octave = texels.share_per_octave});
}

} // namespace

glm::uvec3 own_lookup_size(const Settings& settings) {
    constexpr std::uint32_t most_texels_across = 1024;
    const brume_view_desc& desc = settings.desc;
    const Checker check("");
    check.within<int>("lookup_texture", desc.lookup_texture, BRUME_LOOKUP_TEXTURE_NONE,
                      BRUME_LOOKUP_TEXTURE_HOSTS);
    if (desc.lookup_texture != BRUME_LOOKUP_TEXTURE_OWN) {
        return glm::uvec3(0);
    }
    const std::uint32_t most = std::min(most_texels_across, settings.caps.max_image_side_3d);
    if (!has_default_size(desc)) {
        return checked_size(check, "lookup_size", desc.lookup_size, 2, most);
    }
    const std::uint32_t near_slices = settings.preset.grid_slices;
    const std::uint32_t slices = near_slices + (settings.has_distance ? near_slices / 2 : 0);
    return glm::min(glm::uvec3(settings.grid_for(settings.max_size()).columns(), slices), most);
}

LookupTexture::LookupTexture(const Settings& settings, const brume_lookup_target& target,
                             const glsl::BrumeFrame& frame) {
    const bool is_hosts = target.view != 0;
    const Checker check("lookup_target");
    check.require(!is_hosts || settings.desc.lookup_texture == BRUME_LOOKUP_TEXTURE_HOSTS, "view",
                  "needs a view with BRUME_LOOKUP_TEXTURE_HOSTS");
    texels.size = is_hosts
                      ? checked_size(check, "size", target.size, 1, settings.caps.max_image_side_3d)
                      : own_lookup_size(settings);
    if (!is_filled()) {
        return;
    }
    const glm::uvec2 image_size = texels.size;
    needs_whole_grid = is_hosts || !has_default_size(settings.desc) ||
                       glm::min(frame.column_count, image_size) != frame.column_count;
    if (needs_whole_grid) {
        texels.pixel_step = glm::vec2(frame.last_pixel + 1) / glm::vec2(image_size);
        texels.first_pixel = 0.5F * texels.pixel_step - 0.5F;
    } else {
        texels.pixel_step = frame.cell_pixels;
        texels.size = {frame.column_count, texels.size.z};
    }
    place_in_depth(is_hosts ? target : brume_lookup_target{}, frame, texels);
    constants = constants_of(texels, image_size, frame);
}

} // namespace brume::fog
