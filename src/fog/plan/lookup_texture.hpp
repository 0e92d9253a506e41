// Where the texels of the lookup texture lie, for the kernel that fills it and the host's shaders.
#pragma once

#include "fog/frame/frame_data.hpp"

namespace brume::fog {

// 0 for a view that has none of its own. Refuses a wrong description.
glm::uvec3 own_lookup_size(const Settings& settings);

struct LookupTexture {
    // Refuses a wrong `target`.
    LookupTexture(const Settings& settings, const brume_lookup_target& target,
                  const glsl::BrumeFrame& frame);

    [[nodiscard]] bool is_filled() const { return texels.size.x > 0; }

    glsl::LookupTexturePass texels{};
    brume_lookup_constants constants{};
    // A column is built as deep as the pixels of the cells around it. That is deep enough only for
    // texels that stand on the columns.
    bool needs_whole_grid = false;
};

} // namespace brume::fog
