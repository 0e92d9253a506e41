// Every binding of brume's kernels and of the lookup set, by number. This one table gives their
// declarations in GLSL (bindings.glsl) and HLSL (bindings.hlsl), and the planner's list of slots.
// Each of those defines the kinds of row and then includes it, so it has no guard.
//
// An image is DEPTH if it is compared, FILTERED if it is blended, and otherwise UNFILTERED.

// clang-format off
BRUME_UNIFORM_BUFFER(0, brume_frame, BrumeFrame)
// Lamps, shadow maps, cookies, fog maps, rectangles and volumes; see records.glsl.
BRUME_UPLOADED_BUFFER(1, brume_rows, uvec4)
// Fog shaders' uniforms, and tables of objects by place on screen. Entries i and i + 1 of a table
// bound bin i's list.
BRUME_UPLOADED_BUFFER(2, brume_words, uint)
BRUME_WORKING_BUFFER(3, brume_columns, BrumeColumn)
// For each slice boundary and column, the light and transmittance so far, as four halves.
BRUME_WORKING_BUFFER(4, brume_grid, uvec2)
// For each slice and column, the mean of transmittance times scattering, for lamp cores.
BRUME_WORKING_BUFFER(5, brume_scattering, uint)
// For each node of each lattice, the fog up to its surface; see detail.glsl.
BRUME_WORKING_BUFFER(6, brume_details, uvec2)

// The planner gives 22 to a kernel's constants, where they cannot be pushed.

// A sampler's name ends in its mode, whose bits are linear (1), mipmaps (2) and repeat (4).
BRUME_COMPARE_SAMPLER(7, brume_compare_sampler)
BRUME_SAMPLER(8, brume_sampler_0, 0)
BRUME_SAMPLER(9, brume_sampler_1, 1)
BRUME_SAMPLER(13, brume_sampler_5, 5)

BRUME_IMAGE(16, brume_fog_map_atlas, FILTERED, texture3D, Texture3D<float4>)
BRUME_IMAGE_TABLE(40, brume_depth_2d_, 12, DEPTH, texture2D, Texture2D<float>)
BRUME_IMAGE_TABLE(52, brume_depth_array_, 8, DEPTH, texture2DArray, Texture2DArray<float>)
BRUME_IMAGE_TABLE(60, brume_color_2d_, 12, UNFILTERED, texture2D, Texture2D<float4>)
BRUME_IMAGE_TABLE(72, brume_color_array_, 8, UNFILTERED, texture2DArray, Texture2DArray<float4>)
BRUME_IMAGE_TABLE(80, brume_cookie_, 12, FILTERED, texture2D, Texture2D<float4>)

#ifdef BRUME_IN_KERNEL // The rest is not in the lookup set.

BRUME_SAMPLER(10, brume_sampler_2, 2)
BRUME_SAMPLER(11, brume_sampler_3, 3)
BRUME_SAMPLER(12, brume_sampler_4, 4)
BRUME_SAMPLER(14, brume_sampler_6, 6)
BRUME_SAMPLER(15, brume_sampler_7, 7)

BRUME_WORKING_BUFFER(17, brume_core_pixels, uint)
BRUME_WORKING_BUFFER(18, brume_band, vec4)
// The blocks that are worth tracing, to read and to write; see queue.glsl.
BRUME_WORKING_BUFFER(19, brume_queue, uint)
BRUME_WORKING_BUFFER(20, brume_queue_out, uint)
// The pixels whose samples lie on several surfaces; see edge_records.glsl.
BRUME_WORKING_BUFFER(21, brume_edges, uint)

BRUME_IMAGE(23, brume_scene_depth, UNFILTERED, texture2D, Texture2D<float>)
BRUME_IMAGE(24, brume_depth_samples, MULTISAMPLED, texture2DMS, Texture2DMS<float>)
BRUME_IMAGE(25, brume_ray_fog, FILTERED, texture2D, Texture2D<float4>)
BRUME_IMAGE(26, brume_ray_nearness, UNFILTERED, texture2D, Texture2D<float>)
BRUME_IMAGE(38, brume_fog_image, UNFILTERED, texture2D, Texture2D<float4>)

// A storage image's format is part of its declaration, so one that can have several has a row for
// each. None is both read and written.
BRUME_STORAGE_IMAGE(27, brume_ray_fog_out, writeonly, image2D, rgba16f)
BRUME_STORAGE_IMAGE(28, brume_ray_nearness_out, writeonly, image2D, r32f)
BRUME_STORAGE_IMAGE(29, brume_resolved_depth_out, writeonly, image2D, r32f)
BRUME_STORAGE_IMAGE(30, brume_atlas_out_rg16f, writeonly, image3D, rg16f)
BRUME_STORAGE_IMAGE(31, brume_atlas_out_rgba16f, writeonly, image3D, rgba16f)
BRUME_STORAGE_IMAGE(32, brume_source_rgba16f, readonly, image2D, rgba16f)
BRUME_STORAGE_IMAGE(33, brume_source_rgba32f, readonly, image2D, rgba32f)
BRUME_STORAGE_IMAGE(34, brume_source_rg11b10f, readonly, image2D, r11f_g11f_b10f)
BRUME_STORAGE_IMAGE(35, brume_target_rgba16f, writeonly, image2D, rgba16f)
BRUME_STORAGE_IMAGE(36, brume_target_rgba32f, writeonly, image2D, rgba32f)
BRUME_STORAGE_IMAGE(37, brume_target_rg11b10f, writeonly, image2D, r11f_g11f_b10f)
BRUME_STORAGE_IMAGE(39, brume_lookup_texture_out, writeonly, image3D, rgba16f)

BRUME_IMAGE_TABLE(92, brume_texture_2d_, 24, FILTERED, texture2D, Texture2D<float4>)
BRUME_IMAGE_TABLE(116, brume_texture_3d_, 24, FILTERED, texture3D, Texture3D<float4>)
BRUME_IMAGE_TABLE(140, brume_texture_array_, 4, FILTERED, texture2DArray, Texture2DArray<float4>)
BRUME_IMAGE_TABLE(144, brume_texture_cube_, 4, FILTERED, textureCube, TextureCube<float4>)

// The medium in each cell of the maps of bounced light, and its equations; see bounces/cells.glsl.
BRUME_WORKING_BUFFER(148, brume_cells, uvec4)

#endif
// clang-format on
