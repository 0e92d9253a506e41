// The constants of place_lamps.comp. GLSL and C++.
struct PlaceLampsPass {
    // The axes of Godot's camera, each with one coordinate of its position in w.
    vec4 view_axes[3];
    // In Godot's light buffers, counted in rows of four floats: the size of an entry, and where it
    // has (position, 1 / range), (direction, any), (any, cosine of the cone, any, shadow opacity)
    // and the rectangle.
    uint entry_rows;
    uint position_row;
    uint direction_row;
    uint cone_row;
    uint rectangle_row;
    uint entry_count;
    uvec2 padding;
};

// The rows of libbrume's records that it writes.
const uint LAMP_MAPS_ROW = 3u;
const uint MAP_U_ROW = 0u;
const uint MAP_V_ROW = 1u;
const uint MAP_LOW_ROW = 4u;
const uint MAP_HIGH_ROW = 5u;
