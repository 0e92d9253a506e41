// The data that kernels and hosts' shaders read. This one text is GLSL, HLSL and C++, so every vec3
// is followed by a scalar, which gives all three the same layout.
//
// Positions are relative to the camera, along the host's world axes. A pixel's coordinates are
// those of its centre, counted from the viewport's corner. "Nearness" is 1 / (view depth +
// nearness_bias), which varies linearly over the picture of a plane.
#ifndef BRUME_TYPES_GLSL
#define BRUME_TYPES_GLSL

#define BRUME_SHADOW_2D_TABLE 12
#define BRUME_SHADOW_ARRAY_TABLE 8
// A shadow map's slot counts through depth 2D, depth array, colour 2D and colour array images.
#define BRUME_SHADOW_DEPTH_SLOTS 20

// Lamp cores are listed for squares of this many pixels.
#define BRUME_CORE_BIN_PIXELS 32

// The lattices of rays that refine the grid, each finer than the one before. The last is the
// temporal option's, and has a node at every pixel.
#define BRUME_SPATIAL_LATTICES 2
#define BRUME_SETTLED_LATTICE 2
#define BRUME_LATTICES 3
// A lattice's nodes are traced, or left out, in blocks of this many each way.
#define BRUME_BLOCK_NODES 4u
// The temporal option takes the blocks of a square of this many each way in turn.
#define BRUME_SETTLING_PERIOD 8u

// The samplers that have a fixed use.
#define brume_nearest_sampler brume_sampler_0
#define brume_clamp_sampler brume_sampler_1
#define brume_repeat_sampler brume_sampler_5

// The size of each kind of record in brume_rows.
#define BRUME_LAMP_ROWS 6u
#define BRUME_SHADOW_MAP_ROWS 9u
#define BRUME_COOKIE_ROWS 4u
#define BRUME_FOG_MAP_ROWS 6u
#define BRUME_AREA_ROWS 3u

#define BRUME_MAX_SUNS 8
#define BRUME_NONE 0xFFFFFFFFu
#define BRUME_GLOW 0xFFFFFFFEu // As BrumeLight::kind.

// A directional light.
struct BrumeSun {
    vec3 color; // Times intensity and pre-exposure.
    float shadow_strength;
    vec3 direction;
    uint visibility_id; // For the host's visibility(), or BRUME_NONE.
    // Beyond view depth splits[i], none of the first i + 1 cascades applies.
    vec3 splits;
    uint first_shadow_map;
    uint cookie;        // Or BRUME_NONE.
    uint first_fog_map; // Or BRUME_NONE.
    uint padding;
    uint shadow_map_count;
};

// Node (x, y) is at pixel (x, y) * spacing, or else at the viewport's edge.
struct BrumeLattice {
    vec2 spacing;
    vec2 nodes_per_pixel;
    uvec2 block_count; // 0 if the frame does not use it.
    uint first_node;   // In brume_details.
    uint nodes_per_row;
};

struct BrumeFrame {
    // A pixel's ray is these plus x times dx plus y times dy. The direction has view depth 1.
    vec3 ray_origin;
    float start_distance;
    vec3 ray_origin_dx;
    float max_distance;
    vec3 ray_origin_dy;
    float density;
    vec3 ray_direction;
    float anisotropy;
    vec3 ray_direction_dx;
    float eye_height; // Above height_base.
    vec3 ray_direction_dy;
    float height_falloff;

    // pixel = (x_row, y_row) / w_row, each dotted with (position, 1).
    vec4 pixel_x_row;
    vec4 pixel_y_row;
    vec4 pixel_w_row;

    vec3 forward;
    float nearness_bias; // Keeps an orthographic view's nearness finite; 0 in perspective.
    vec3 eye;            // In the host's coordinates.
    float extinction_scale;
    vec3 eye_in_world; // With the scene's origin added.
    float time;
    vec3 up;
    float sky_affect;
    vec3 albedo;
    float pre_exposure;
    vec3 emission;
    float least_nearness; // That of max_distance. Farther surfaces all look alike to fog.
    vec3 ambient;         // Pre-exposed, like the lights.
    uint sun_count;

    // nearness = dot(depth_numerator, (texel, x, y, 1)) / dot(depth_denominator, (texel, 1))
    vec4 depth_numerator;
    vec2 depth_denominator;
    vec2 surface_texels; // A depth texel strictly between these is a surface.
    ivec2 depth_offset;
    ivec2 target_offset;
    ivec2 last_pixel;
    uvec2 column_count;

    // Two surfaces are one if they differ by under dot(tolerance, (nearness, nearness squared)).
    vec2 nearness_tolerance;
    // Column i is at pixel i * cell_pixels, or else at the viewport's edge.
    vec2 cell_pixels;
    vec2 cells_per_pixel;
    uvec2 settled_blocks; // A bit for each block of a square that has been taken, row by row.

    // Slices are even in log2(1 + (distance - start_distance) / slice_knee).
    float slice_knee;
    float slices_per_octave;
    float last_slice; // The slice coordinate of max_distance.
    uint slice_count;

    uint core_bins; // Where their table starts in brume_words.
    uint core_bins_per_row;
    uint core_count;
    uint volume_count; // In view.

    ivec2 last_depth_texel;
    uint lattice_count;     // Of the spatial ones.
    uint light_needs_steps; // Light varies along rays even where there are no shadows or lamps.
    uint has_depth;
    uint is_clear; // Nothing in view holds fog, and no grid was built.
    float core_panel_width;
    uint has_sharp_phase; // The halo round a sun is too narrow for the grid.

    // Neighbouring pixels' rays are at most x apart, plus y for each metre of view depth.
    vec2 pixel_footprint;
    uint columns_per_slice;
    float octaves_per_slice;

    BrumeSun suns[BRUME_MAX_SUNS];

    vec3 fog_map_texel; // 1 / the atlas's size.
    uint self_shadow;
    float fog_map_reach; // How far from the camera a sun's coarsest map holds.
    float last_fog_map_level;
    uint ambient_texture; // A slot, or BRUME_NONE.
    float ambient_texture_scale;
    vec4 ambient_rows[3]; // The texture's UVW.
    vec4 sky[9]; // Harmonics times their constant factors, seen through the phase function.
    float cookie_crowding; // From 1 up. The detail of spots' cookies is this much coarser.
    uint padding;
    uint godot_rules;
    float lit_density_cap; // Denser volumes give no more light. BRUME_FAR without those rules.

    // Transmittance is kept for the least dimmed channel, whose tint is in extinction_scale.
    vec3 tint;
    // Shade is traced for this share of a point's distance before the fog maps take over.
    float traced_share;
    vec3 tint_exponents;
    uint multiple_scattering;

    vec3 haze_color;
    float haze_density;
    float far_distance;
    float aerial_perspective;
    uint sky_cookie; // Or BRUME_NONE.
    float sky_scale;

    float haze_sky_affect;
    float global_aerial_perspective; // That of the global fog.
    uvec2 more_padding;
    uint has_distant_fog;
    uint global_bounce_map; // Or BRUME_NONE.
    uint first_bounce_map;  // Among the fog maps.
    uint area_rows;         // Where those records start in brume_rows.

    BrumeLattice lattices[BRUME_LATTICES];

    // Where each kind of record starts in brume_rows. Lamps come first.
    uint shadow_map_rows;
    uint cookie_rows;
    uint fog_map_rows;
    uint volume_rows;
};

// A point, spot or area light.
struct BrumeLight {
    // Each row is read where it is needed, so that few are in registers at once.
    vec3 position;
    float range;
    vec3 direction;
    float cos_outer; // Below -1 for a point light.

    float cone_scale;  // 1 / (cos_inner - cos_outer).
    float core_radius; // Within this, light passes from the grid to the pixels. 0: it never does.
    float radius_squared;
    uint cookie; // Or BRUME_NONE.

    uint first_shadow_map;
    uint shadow_map_count;
    // For the world's -X, +X, -Y, +Y, -Z and +Z, three bits that tell which map to try first.
    uint first_faces;
    uint visibility_id; // For the host's visibility(), or BRUME_NONE.

    float cone_falloff;
    float half_decay;
    float shadow_strength;
    uint fog_map; // Or BRUME_NONE.

    vec3 color; // Times intensity and pre-exposure.
    // BRUME_NONE, the index of an area light's rectangle, or BRUME_GLOW for the light that the
    // global fog diffuses from another lamp. A glow's direction is as long as that lamp's mean
    // cosine.
    uint kind;
};

// An area light's rectangle. Its lamp's range is longer than this one, to hold its corners' light.
struct BrumeArea {
    vec3 right;
    float half_width;
    vec3 up;
    float half_height;
    vec3 normal;
    float range;
};

#define BRUME_COOKIE_TILED 0u
#define BRUME_COOKIE_SLIDE 1u
#define BRUME_COOKIE_PANORAMA 2u

struct BrumeCookie {
    // Homogeneous coordinates from the picture's centre; for a panorama, the light's own axes.
    vec4 u_row;
    vec4 v_row;
    vec4 w_row;
    uint slot;
    uint projection;
    uvec2 padding;
};

#define BRUME_MAP_OF_SUN 0u
#define BRUME_MAP_OF_LAMP 1u
#define BRUME_MAP_OF_VOLUMES 2u    // The light that has bounced in some volumes.
#define BRUME_MAP_OF_GLOBAL_FOG 3u // And in the global fog, with the volumes that fill the world.

// A block of the atlas. It holds how much of a light the volumes let through, or bounced light.
struct BrumeFogMap {
    // Texel coordinates, or a lamp's own axes.
    vec4 u_row;
    vec4 v_row;
    vec4 w_row;
    vec3 corner;  // In the atlas.
    uint volumes; // Where brume_words lists those that it may hold.
    vec3 last_texel;
    uint volume_count;
    // Where brume_words has, as floats, the distances that bound its steps. Then for each of a
    // sun's layers, it has the index among those of the place max_distance nearer the sun. For
    // bounced light it has the lamps.
    uint edges;
    uint step_count;
    uint kind; // One of those.
    uint lamp_count;
};

#define BRUME_ENCODING_PROJECTED 0u
#define BRUME_ENCODING_LINEAR 1u
#define BRUME_ENCODING_RADIAL 2u
// Radial too. The rows lack a term: |p| adds to w, and that times the map's middle to u and v.
#define BRUME_ENCODING_PARABOLOID 3u

// How to compare a point with a shadow map, once its (u, v, depth) are known.
struct BrumeShadowImage {
    vec2 reference_range; // Clamping depth to this makes an empty texel compare as lit.
    float layer;
    uint slot;
    vec2 texels;
    float empty_value;
    float depth_sign; // -1 when texels fall with distance.
};

struct BrumeShadowMap {
    // Homogeneous coordinates in the whole image. For radial maps depth_row is (scale, 0, 0,
    // offset).
    vec4 u_row;
    vec4 v_row;
    vec4 depth_row;
    vec4 w_row;
    // The box of (u, v, depth) that the map covers, half a texel inside its rectangle.
    vec3 low;
    float max_view_depth;
    vec3 high;
    float bias;
    BrumeShadowImage image;
    uint encoding;
    uint padding;
    uvec2 more_padding;
};

// One ray of the grid, through the pixel at a cell's corner. Its slices are shifted so that one
// boundary lies exactly on its own surface, so light from behind that surface never enters `fog`.
struct BrumeColumn {
    vec4 fog; // Light and transmittance up to its surface.
    // The surface's nearness, the change in that per pixel in x and in y, and its slice coordinate.
    vec4 plane;
    float sun_share; // How much of `fog`'s light came from directional lights.
    float sun_phase; // brume_sun_phase along it.
    float reach;     // The slice coordinate that it is built to.
    float padding;
};

#endif
