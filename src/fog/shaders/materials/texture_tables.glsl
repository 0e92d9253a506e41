// The scene's textures, in a table for each type. Core Vulkan indexes arrays of images and samplers
// by constants only, so a slot is picked by a switch.

// The bits of an index into texture_samplers.
const uint SAMPLER_LINEAR = 1u;
const uint SAMPLER_MIPMAPS = 2u;
const uint SAMPLER_REPEAT = 4u;

layout(set = 1, binding = 5) uniform sampler texture_samplers[8];
layout(set = 1, binding = 6) uniform texture2D textures_2d[24];
layout(set = 1, binding = 7) uniform texture3D textures_3d[24];
layout(set = 1, binding = 8) uniform texture2DArray textures_2d_array[4];
layout(set = 1, binding = 9) uniform textureCube textures_cube[4];

// How many slots are in use. The driver drops the cases past them.
layout(constant_id = 10) const uint TEXTURE_2D_SLOTS = 24u;
layout(constant_id = 11) const uint TEXTURE_3D_SLOTS = 24u;
layout(constant_id = 12) const uint TEXTURE_2D_ARRAY_SLOTS = 4u;
layout(constant_id = 13) const uint TEXTURE_CUBE_SLOTS = 4u;

// clang-format off
#define SLOT_CASE(i, count, read) case i: if (i < count) { return read(i); } break;
#define RETURN_FROM_RUN(first, slot, count, read)                                  \
    if (first < count) {                                                               \
        switch (slot) {                                                                \
            SLOT_CASE(first, count, read) SLOT_CASE(first + 1u, count, read)           \
            SLOT_CASE(first + 2u, count, read) SLOT_CASE(first + 3u, count, read)      \
        }                                                                              \
    }

// Each returns read(slot), with a constant for the slot, or goes on if the slot is not in use.
#define RETURN_FROM_4_SLOTS(slot, count, read) RETURN_FROM_RUN(0u, slot, count, read)
#define RETURN_FROM_24_SLOTS(slot, count, read)                                    \
    RETURN_FROM_RUN(0u, slot, count, read) RETURN_FROM_RUN(4u, slot, count, read)  \
    RETURN_FROM_RUN(8u, slot, count, read) RETURN_FROM_RUN(12u, slot, count, read) \
    RETURN_FROM_RUN(16u, slot, count, read) RETURN_FROM_RUN(20u, slot, count, read)
// clang-format on
