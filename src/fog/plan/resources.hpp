// The buffers and images that a view needs, their sizes, and the slots that they go in.
#pragma once

#include "fog/frame/frame_data.hpp"

namespace brume::fog {

enum class Resource : std::uint8_t {
    frame,
    rows,
    words,
    blank, // Zeros.

    columns,
    grid,
    scattering,
    details,
    queue,
    // Stand-ins, where a dispatch has a binding and no use for it.
    idle_queue,
    idle_queue_out,
    idle_columns,
    idle_scattering,

    core_pixels,
    band,
    ray_fog,
    ray_nearness,
    resolved_depth,
    fog_map_atlas,
    fog_image, // What the draws blend.
    edges,
    lookup_texture,
    cells,
    count
};

// What goes in each slot, by its number. The slots themselves are left null.
using Sources = std::array<brume_binding, binding_count>;

class Resources {
public:
    // Refuses what the device has no room for.
    Resources(const Abilities& abilities, const Settings& settings);

    [[nodiscard]] brume_resource_list list() const {
        return {all_.data(), static_cast<std::uint32_t>(all_.size())};
    }

    // BRUME_NO_RESOURCE if the view does not use it.
    [[nodiscard]] std::uint32_t id_of(Resource resource) const {
        const auto id = static_cast<std::uint32_t>(resource);
        return all_[id].kind != BRUME_RESOURCE_UNUSED ? id : BRUME_NO_RESOURCE;
    }

    // These only ever grow a resource.
    void fit_upload(Resource resource, std::uint64_t bytes);
    void fit_details(const Lattices& lattices);
    void fit_core_pixels(std::uint32_t square_count);
    void fit_fog_map_atlas(glm::uvec3 size);
    void fit_cells(std::uint32_t bounce_map_count);

    void fill(Sources& sources, const Scene& scene, const brume_frame& given,
              bool has_fog_maps) const;

private:
    brume_resource& operator[](Resource resource) {
        return all_[static_cast<std::size_t>(resource)];
    }
    void grow_buffer(Resource resource, std::uint64_t bytes);
    void set_image(Resource resource, brume_format format, glm::uvec3 size);

    const Settings& settings_;
    std::array<brume_resource, static_cast<std::size_t>(Resource::count)> all_{};
};

} // namespace brume::fog
