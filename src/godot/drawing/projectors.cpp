#include "godot/drawing/projectors.hpp"

#include "common/divide_up.hpp"
#include "godot/reading/textures.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace brume::godot {
namespace {

constexpr std::uint32_t projector_code[] = {
#include "projector.spv.inc"
};

struct ProjectorPass {
    glm::uvec2 size;
    std::uint32_t is_omni;
    float level;
};

} // namespace

Owned Projectors::convert(Rid source, bool is_omni) {
    constexpr std::uint32_t longest_side = 512; // Fog shows nothing finer.
    constexpr std::uint32_t group_side = 8;
    if (pipeline_.pipeline == Rid::none) {
        pipeline_ = device_.make_pipeline("projector", projector_code);
    }
    const glm::uvec2 given = device_.format_of(source).size;
    const glm::uvec2 size =
        is_omni ? glm::uvec2(longest_side, longest_side / 2) : glm::min(given, longest_side);
    const ProjectorPass pass{size, is_omni, std::log2(static_cast<float>(given.x) / longest_side)};
    Owned cookie = device_.make_texture({.size = {size, 1}});
    const Rid set = device_.uniform_set(
        pipeline_.shader,
        {{0, Use::sampler, device_.sampler(BRUME_SAMPLER_LINEAR | BRUME_SAMPLER_MIPMAPS, false)},
         {1, Use::texture, source},
         {2, Use::image, cookie.get()}});
    device_.run_together(std::array{Dispatch{&pipeline_,
                                             set,
                                             std::as_bytes(std::span(&pass, 1)),
                                             {divide_up(size, glm::uvec2(group_side)), 1}}});
    return cookie;
}

brume_texture Projectors::cookie_of(Rid projector, bool is_omni) {
    const brume_texture source = resolve_texture(device_, projector, true);
    if (source.view_type != BRUME_IMAGE_2D) {
        return {};
    }
    Cookie& cookie = cookies_[{projector, is_omni}];
    if (cookie.source != source.view) {
        cookie = {source.view, convert(Rid{source.view}, is_omni)};
    }
    return {.view = image_of(cookie.texture.get()), .view_type = BRUME_IMAGE_2D};
}

void Projectors::keep_only(std::span<const Rid> projectors) {
    std::erase_if(cookies_, [&](const auto& entry) {
        return std::ranges::find(projectors, entry.first.first) == projectors.end();
    });
}

} // namespace brume::godot
