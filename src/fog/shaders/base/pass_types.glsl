// Data that only brume's own kernels read. GLSL and C++, laid out as <brume/shaders/types.glsl> is.
#ifndef BRUME_PASS_TYPES_GLSL
#define BRUME_PASS_TYPES_GLSL

#define GRID_THREADS 128
#define STRIP_THREADS 128
#define GROUP_THREADS 256 // Of every other kernel.
#define MAX_STRIP_ROWS 12
#define CORE_GROUP_WIDTH 8
#define CORE_GROUP_HEIGHT 16
#define GRID_SUN_TAPS 8 // For each slice, in flight at once.
#define MAX_SLICES 128
#define TILE_COLUMNS_X 4
#define TILE_COLUMNS_Y 4
#define RAY_TILE 16       // March, reference and inspect work on squares of this many rays.
#define SCORED_COLUMNS 16 // A group that finds detail scores a square of this many columns,
#define SCORED_BLOCKS 6   // and asks for blocks from a square of this many.
#define QUEUE_CLASSES 12u
#define QUEUE_HEADER_WORDS 16u
#define MASK_WORDS 480
#define MASK_ROW_SLICES 2u
#define MASK_ROWS(slices) ((slices) / MASK_ROW_SLICES + 2u)
#define FOG_MAP_TILE 4 // A group fills a square of this many rays from a light.
#define VOLUME_ROWS 8u
#define EDGE_TILE 16u // Edges are kept for squares of this many pixels; see edge_records.glsl.
#define EDGE_HEADER_WORDS 16u
#define EDGE_TILE_WORDS (EDGE_HEADER_WORDS + 2u * EDGE_TILE * EDGE_TILE)
#define EDGE_LAYERS 3u      // The most surfaces in a pixel, besides its farthest.
#define EDGE_SAMPLES 16u    // The most samples.
#define LOOKUP_GROUP_SIDE 8 // A group fills a square of this many texels of the lookup texture.
#define BOUNCE_SIDE 16      // The cells across a map of bounced light.
#define MOST_BOUNCE_MAPS 32u
#define PATH_ROWS 4u // What reference keeps of each pixel in brume_band, while it follows paths.
// Shade is traced only in fog that would have more optical depth than this over the way traced.
#define UNTRACED_DEPTH 0.75F
#define LEAST_TRACED_DISTANCE 8.0F // Nearer points trace as far as those at this many metres do.

#define BLEND_MULTIPLY 2 // As brume_blend has it.

#define TARGET_RGBA16F 0
#define TARGET_RGBA32F 1
#define TARGET_RG11B10F 2

#define SHAPE_BOX 0u
#define SHAPE_ELLIPSOID 1u
#define SHAPE_CYLINDER 2u
#define SHAPE_CONE 3u
#define SHAPE_WORLD 4u

#define INSPECT_DENSITY 1u
#define INSPECT_LAMP_COUNT 2u

struct Volume {
    // The rows of local_from_world's linear part.
    vec3 local_x;
    float density;
    vec3 local_y;
    float edge_scale; // -2 / min(size).
    vec3 local_z;
    float edge_fade;
    vec3 center;
    float height_falloff;
    vec3 half_size;
    uint shape;
    // As three halves: how many cells wide it looks, across each of its own axes. The last 16 bits
    // are its map of bounced light, if they are below MOST_BOUNCE_MAPS.
    uvec2 widths;
    uint density_texture; // A slot, or BRUME_NONE.
    uint shader;          // Or BRUME_NONE.
    vec3 albedo;
    uint uniforms;
    vec3 emission;
    float bounding_radius;
};

// The rest are the kernels' constants. Those that are uniform buffers have the same layout, since
// every struct within one is a whole number of vec4s.

// How a kernel that evaluates the medium finds lamps and volumes, and how finely it samples them.
struct MediumRule {
    // Lamps and volumes are binned in blocks of 2^bin_shift tiles.
    uint lamp_bins;
    uint volume_bins;
    uvec2 bin_shift;
    uint bins_per_row;
    uint lamp_mask_words; // In each row of a tile's masks.
    uint volume_mask_words;
    float lamp_panel_width;
    float volume_panel_width; // In half sizes of the volume.
    uint padding;
    uvec2 more_padding;
};

// What a dispatch of the grid's kernel traces.
#define TRACE_TILES 0u
#define TRACE_QUEUED_BLOCKS 1u
#define TRACE_SETTLING_BLOCKS 2u

struct GridPass {
    MediumRule medium;
    uint job; // One of those.
    uint finds_shadow_edges;
    uint cascade_count;  // Of all suns. They come first among the shadow maps.
    float slice_parts;   // How many slices are traced for each of the grid's.
    uvec2 settling_turn; // The block to trace in each square of them.
    uint block_budget;
    uint spatial_node_count;
    uint stops_at_surfaces; // Tiles are built no deeper than the depth image shows.
};

struct FindDetailPass {
    vec2 thresholds; // For each lattice, the least score that is worth a block, in display levels.
    uint block_budget;
};

struct CoresPass {
    uint squares; // Where brume_words lists the squares that hold cores, as y << 16 | x.
    uint square_count;
};

struct CompositePass {
    // Where brume_words has each square's place in that list, or BRUME_NONE. 0: there are no cores.
    uint core_slots;
    uint strips_per_cell;
    uint rehearsed_lattices; // Those to read in any case, so that their code is fetched.
};

struct MarchPass {
    MediumRule medium;
    uvec2 ray_count;
    vec2 pixels_per_ray;
    uint step_count;
    float jitter; // From 0 to 1, and added to the dither.
};

struct UpsamplePass {
    uvec2 ray_count;
    vec2 pixels_per_ray;
};

// The rows that reference or inspect works on.
struct Band {
    uvec2 size;
    uint first_row;
    uint padding;
};

struct ReferencePass {
    MediumRule medium;
    Band band;
    uvec2 step_range; // Those of this dispatch.
    uint step_count;
    int max_cuts; // In a step.
    // With this above 0 it takes no steps, but so many flights of its paths. `step_range.x` then
    // counts the flights before, and `step_count` all of them.
    uint flight_count;
    uint lamp_count;
    uvec2 path_volumes; // Where brume_words lists those that paths may meet, and how many.
};

struct InspectPass {
    MediumRule medium;
    Band band;
    uint picture; // A brume_inspect.
    float distance_m;
};

struct ApplyBandPass {
    Band band;
    uint spares_sky;
};

struct SelfShadowPass {
    MediumRule medium;
    uint first_map;
};

struct BouncePass {
    uint map_count;
    uint cell_rows; // Where the equations start in brume_cells.
};

// For the kernels that read the samples of depth.
struct SamplesPass {
    ivec2 depth_offset;
    uint sample_count;
};

struct DrawPass {
    // A pixel of the viewport's is in clip space at this scale and offset.
    vec2 clip_scale;
    vec2 clip_offset;
    ivec2 target_offset;
    uvec2 tile_count;
    uint sample_count; // 0 if no edges were looked for.
    uint view_mask;
};

// Texel (i, j, k) is at pixel first_pixel + (i, j) * pixel_step. Its view depth is start_m plus
// length_m times the depth that BrumeLookup tells of.
struct LookupTexturePass {
    uvec3 size;
    float spread;
    vec2 first_pixel;
    vec2 pixel_step;
    float start_m;
    float length_m;
    float near_share;
    float share_per_octave; // If it is above 0, the last slice is the sky's.
};

#endif
