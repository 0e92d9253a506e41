// Reads one of the scene's textures, which are in a table for each type.

const uint SAMPLER_REPEAT = 4u; // A bit of a sampler's mode.

// clang-format off
#define TEXTURE_CASE(k, slots, read, table) case k: if (k < slots) { return read(table##k); } break;
#define RETURN_FROM_SLOT(each, slots, table, slot, read) \
    if (slots > 0) { switch (int(slot)) { each(TEXTURE_CASE, slots, read, table) } }

// Each returns read(image) of the slot's image, or goes on if the slot is not in use.
#define RETURN_FROM_2D_SLOT(slot, read) \
    RETURN_FROM_SLOT(BRUME_EACH_OF_24, TEXTURE_2D_SLOTS, brume_texture_2d_, slot, read)
#define RETURN_FROM_3D_SLOT(slot, read) \
    RETURN_FROM_SLOT(BRUME_EACH_OF_24, TEXTURE_3D_SLOTS, brume_texture_3d_, slot, read)
#define RETURN_FROM_ARRAY_SLOT(slot, read) \
    RETURN_FROM_SLOT(BRUME_EACH_OF_4, TEXTURE_ARRAY_SLOTS, brume_texture_array_, slot, read)
#define RETURN_FROM_CUBE_SLOT(slot, read) \
    RETURN_FROM_SLOT(BRUME_EACH_OF_4, TEXTURE_CUBE_SLOTS, brume_texture_cube_, slot, read)
// clang-format on
