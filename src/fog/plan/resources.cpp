#include "fog/plan/resources.hpp"

#include "common/divide_up.hpp"
#include "fog/plan/lookup_texture.hpp"

#include <bit>

namespace brume::fog {
namespace {

static_assert(static_cast<std::size_t>(Resource::count) <= BRUME_MAX_RESOURCES);

constexpr std::array<const char*, static_cast<std::size_t>(Resource::count)> resource_names = {
    "frame",           "rows",        "words", "blank",          "columns",        "grid",
    "scattering",      "details",     "queue", "idle queue",     "idle queue out", "idle columns",
    "idle scattering", "core pixels", "band",  "ray fog",        "ray nearness",   "resolved depth",
    "fog map atlas",   "fog image",   "edges", "lookup texture", "cells"};

constexpr auto resource_slots = std::to_array<std::pair<Binding, Resource>>({
    {Binding::brume_frame, Resource::frame},
    {Binding::brume_rows, Resource::rows},
    {Binding::brume_words, Resource::words},
    {Binding::brume_columns, Resource::columns},
    {Binding::brume_grid, Resource::grid},
    {Binding::brume_scattering, Resource::scattering},
    {Binding::brume_details, Resource::details},
    {Binding::brume_queue, Resource::idle_queue},
    {Binding::brume_queue_out, Resource::queue},
    {Binding::brume_core_pixels, Resource::core_pixels},
    {Binding::brume_cells, Resource::cells},
    {Binding::brume_band, Resource::band},
    {Binding::brume_ray_fog, Resource::ray_fog},
    {Binding::brume_ray_fog_out, Resource::ray_fog},
    {Binding::brume_ray_nearness, Resource::ray_nearness},
    {Binding::brume_ray_nearness_out, Resource::ray_nearness},
    {Binding::brume_resolved_depth_out, Resource::resolved_depth},
    {Binding::brume_fog_map_atlas, Resource::fog_map_atlas},
    {Binding::brume_atlas_out_rg16f, Resource::fog_map_atlas},
    {Binding::brume_atlas_out_rgba16f, Resource::fog_map_atlas},
    {Binding::brume_fog_image, Resource::fog_image},
    {Binding::brume_target_rgba16f, Resource::fog_image},
    {Binding::brume_edges, Resource::edges},
    {Binding::brume_lookup_texture_out, Resource::lookup_texture},
});

} // namespace

Resources::Resources(const Abilities& abilities, const Settings& settings) : settings_(settings) {
    for (std::size_t i = 0; i < all_.size(); ++i) {
        all_[i].name = resource_names[i];
    }
    constexpr std::uint64_t first_upload_bytes = 1 << 15;
    grow_buffer(Resource::frame, sizeof(glsl::BrumeFrame));
    grow_buffer(Resource::rows, first_upload_bytes);
    grow_buffer(Resource::words, first_upload_bytes);
    // The lookup declares these whether or not the view fills them.
    for (const Resource resource :
         {Resource::columns, Resource::grid, Resource::scattering, Resource::details}) {
        grow_buffer(resource, sizeof(glsl::BrumeColumn));
    }

    const brume_view_desc& desc = settings.desc;
    if (settings.builds_grid()) {
        const std::uint64_t column_count = settings.most_columns();
        const std::uint32_t slices = settings.preset.grid_slices;
        grow_buffer(Resource::grid, column_count * (slices + 1) * sizeof(glm::uvec2));
        fit_details({settings, settings.grid_for(settings.max_size())});
        const std::uint64_t budget =
            settings.lattice_count() > 0
                ? block_budget(settings.preset, settings.most_columns(), true)
                : 0;
        grow_buffer(Resource::queue,
                    (QUEUE_HEADER_WORDS + QUEUE_CLASSES * budget) * sizeof(std::uint32_t));
        grow_buffer(Resource::idle_queue, QUEUE_HEADER_WORDS * sizeof(std::uint32_t));
        grow_buffer(Resource::idle_queue_out, QUEUE_HEADER_WORDS * sizeof(std::uint32_t));
        grow_buffer(Resource::idle_columns, sizeof(glsl::BrumeColumn));
        grow_buffer(Resource::idle_scattering, sizeof(glm::uvec4));
        grow_buffer(Resource::columns, column_count * sizeof(glsl::BrumeColumn));
        if (abilities.has(BRUME_FEATURE_LAMPS) && abilities.has(BRUME_FEATURE_VOLUMES)) {
            grow_buffer(Resource::scattering, column_count * slices * sizeof(std::uint32_t));
        }
    }
    if (desc.method == BRUME_METHOD_FROXEL && abilities.has(BRUME_FEATURE_LAMPS)) {
        fit_core_pixels(1);
    }
    if (desc.method == BRUME_METHOD_REFERENCE || abilities.has(BRUME_FEATURE_INSPECT)) {
        const bool has_paths = desc.method == BRUME_METHOD_REFERENCE &&
                               abilities.has(BRUME_FEATURE_MULTIPLE_SCATTERING);
        grow_buffer(Resource::band, std::uint64_t{desc.max_extent.width} * settings.band_rows() *
                                        (has_paths ? 1 + PATH_ROWS : 1) * sizeof(glm::vec4));
    }
    if (abilities.has(BRUME_FEATURE_MULTIPLE_SCATTERING)) {
        fit_cells(1);
    }
    if (desc.method == BRUME_METHOD_MARCH) {
        const glm::uvec3 rays(settings.rays_for(settings.max_size()), 1);
        set_image(Resource::ray_fog, BRUME_FORMAT_RGBA16F, rays);
        set_image(Resource::ray_nearness, BRUME_FORMAT_R32F, rays);
    }
    if (desc.depth_samples != 1) {
        set_image(Resource::resolved_depth, BRUME_FORMAT_R32F, {settings.max_size(), 1});
    }
    if (settings.draws()) {
        set_image(Resource::fog_image, BRUME_FORMAT_RGBA16F, {settings.max_size(), 1});
    }
    if (settings.draws_samples()) {
        const glm::uvec2 tiles = divide_up(settings.max_size(), glm::uvec2(EDGE_TILE));
        grow_buffer(Resource::edges, sizeof(std::uint32_t) * EDGE_TILE_WORDS * tiles.x * tiles.y);
    }
    if (const glm::uvec3 size = own_lookup_size(settings); size.x > 0) {
        set_image(Resource::lookup_texture, BRUME_FORMAT_RGBA16F, size);
    }
}

void Resources::grow_buffer(Resource resource, std::uint64_t bytes) {
    brume_resource& buffer = (*this)[resource];
    if (bytes > buffer.byte_count) {
        if (bytes > settings_.caps.max_buffer_bytes) {
            require_cap("max_buffer_bytes", settings_.caps.max_buffer_bytes, bytes,
                        std::string("the view's buffer of ") + buffer.name);
        }
        buffer.kind =
            resource <= Resource::blank ? BRUME_RESOURCE_UPLOADED_BUFFER : BRUME_RESOURCE_BUFFER;
        buffer.byte_count = bytes;
        ++buffer.generation;
    }
}

void Resources::set_image(Resource resource, brume_format format, glm::uvec3 size) {
    brume_resource& image = (*this)[resource];
    image = {.name = image.name,
             .kind = BRUME_RESOURCE_IMAGE,
             .generation = image.generation + 1,
             .image_type = size.z > 1 ? BRUME_IMAGE_3D : BRUME_IMAGE_2D,
             .format = format,
             .size = {size.x, size.y, size.z}};
}

void Resources::fit_upload(Resource resource, std::uint64_t bytes) {
    if (bytes > (*this)[resource].byte_count) {
        const std::uint64_t roomy =
            divide_up(bytes + bytes / 2, sizeof(glm::uvec4)) * sizeof(glm::uvec4);
        grow_buffer(resource, std::max(bytes, std::min(roomy, settings_.caps.max_buffer_bytes)));
    }
}

// A smaller viewport may have finer cells, and so a few more nodes.
void Resources::fit_details(const Lattices& lattices) {
    grow_buffer(Resource::details, std::uint64_t{lattices.nodes} * sizeof(glm::uvec2));
}

// Cores seldom touch more than a third of the picture's squares, so it grows by thirds.
void Resources::fit_core_pixels(std::uint32_t square_count) {
    const glm::uvec2 squares = divide_up(settings_.max_size(), glm::uvec2(BRUME_CORE_BIN_PIXELS));
    const std::uint32_t third = divide_up(squares.x * squares.y, 3U);
    const std::uint64_t roomy = glsl::core_slot_bytes * third * divide_up(square_count, third);
    grow_buffer(Resource::core_pixels,
                std::max<std::uint64_t>(std::min(roomy, settings_.caps.max_buffer_bytes),
                                        glsl::core_slot_bytes * square_count));
}

void Resources::fit_fog_map_atlas(glm::uvec3 size) {
    if (size.y > (*this)[Resource::fog_map_atlas].size[1]) {
        set_image(Resource::fog_map_atlas,
                  settings_.caps.stores_rg16f != 0 ? BRUME_FORMAT_RG16F : BRUME_FORMAT_RGBA16F,
                  size);
    }
}

// Each cell has its medium and three equations.
void Resources::fit_cells(std::uint32_t bounce_map_count) {
    if (bounce_map_count > 0) {
        grow_buffer(Resource::cells, std::uint64_t{std::bit_ceil(bounce_map_count)} * 4 *
                                         glsl::bounce_cells * sizeof(glm::uvec4));
    }
}

void Resources::fill(Sources& sources, const Scene& scene, const brume_frame& given,
                     bool has_fog_maps) const {
    sources.fill({.resource = BRUME_NO_RESOURCE});
    const auto source = [&](Binding binding, std::uint32_t slot = 0) -> brume_binding& {
        return sources[static_cast<std::size_t>(binding) + slot];
    };
    const auto bind = [&](brume_binding& slot, HostImage host) {
        slot = {.resource = BRUME_NO_RESOURCE, .layout = host.layout, .image = host.image};
    };
    for (const auto& [binding, resource] : resource_slots) {
        if (has_fog_maps || resource != Resource::fog_map_atlas) {
            source(binding).resource = id_of(resource);
        }
    }
    for (std::size_t table = 0; table < table_infos.size(); ++table) {
        std::uint32_t slot = 0;
        for (const HostImage image : scene.images.images(table)) {
            bind(source(table_infos[table].first, slot++), image);
        }
    }
    for (std::uint32_t format = 0; !settings_.draws() && format < target_formats.size(); ++format) {
        bind(source(Binding::brume_source_rgba16f, format),
             {given.source != 0 ? given.source : given.target});
        bind(source(Binding::brume_target_rgba16f, format), {given.target});
    }
    if (settings_.desc.lookup_texture == BRUME_LOOKUP_TEXTURE_HOSTS) {
        bind(source(Binding::brume_lookup_texture_out), {given.lookup_target.view});
    }
    const bool is_resolved = settings_.desc.depth_samples != 1 && given.depth.view != 0;
    bind(source(is_resolved ? Binding::brume_depth_samples : Binding::brume_scene_depth),
         {given.depth.view, given.depth.layout});
    if (is_resolved) {
        source(Binding::brume_scene_depth).resource =
            static_cast<std::uint32_t>(Resource::resolved_depth);
    }
}

} // namespace brume::fog
