// What sets one variant of a kernel apart from another. GLSL and C++: each defines OPTION and then
// includes this. The planner fixes these values in the SPIR-V, and takes out the code and the
// bindings that they rule out. So test an option in the condition itself, not through a variable.

// clang-format off
OPTION(0, bool, HAS_LAMPS)
OPTION(1, bool, HAS_VOLUMES)
OPTION(2, bool, HAS_SELF_SHADOW)
OPTION(3, bool, HAS_SHAPED_AMBIENT)
// How many slots of each table of images are in use, in the order of binding_table.glsl.
OPTION(4, int, DEPTH_2D_SLOTS)
OPTION(5, int, DEPTH_ARRAY_SLOTS)
OPTION(6, int, COLOR_2D_SLOTS)
OPTION(7, int, COLOR_ARRAY_SLOTS)
OPTION(8, int, COOKIE_SLOTS)
OPTION(9, int, TEXTURE_2D_SLOTS)
OPTION(10, int, TEXTURE_3D_SLOTS)
OPTION(11, int, TEXTURE_ARRAY_SLOTS)
OPTION(12, int, TEXTURE_CUBE_SLOTS)
OPTION(13, int, TARGET_FORMAT) // One of the TARGET_ values of pass_types.glsl.
OPTION(14, bool, WRITES_FOG_IMAGE)
OPTION(15, int, STRIP_STEPS) // The pixels that a thread writes; see strips.glsl.
OPTION(16, bool, HAS_QUAD_OPERATIONS)
OPTION(17, bool, STORES_RG16F)
OPTION(18, uint, FOG_MAP_STEPS) // The most along a ray from a light, which shared memory limits.
OPTION(19, bool, HIDES_FRAME) // From lavapipe's compiler; see bindings.glsl.
OPTION(20, bool, HAS_PARABOLOIDS)
OPTION(21, bool, DRAWS_SAMPLES) // Each sample of a pixel gets its own surface's fog.
OPTION(22, bool, IS_MULTIVIEW)
OPTION(23, bool, HAS_BOUNCES)
OPTION(24, bool, HAS_TINT)
OPTION(25, bool, HAS_DISTANCE)
OPTION(26, bool, HAS_AREA_LIGHTS)
OPTION(27, int, BLEND) // A draw's brume_blend.
// clang-format on
