// How the grid is laid out, for the kernel that writes it and for its readers. GLSL and HLSL.
#ifndef BRUME_SLICES_GLSL
#define BRUME_SLICES_GLSL

struct BrumeCell {
    uint first_column;
    vec2 corner; // The pixel of that column.
    vec2 size;   // In pixels. Cells at the viewport's edges are cut short.
};

BrumeCell brume_cell_at(vec2 pixel) {
    vec2 index = floor((pixel + 0.01) * brume_frame.cells_per_pixel);
    vec2 corner = index * brume_frame.cell_pixels;
    BrumeCell cell;
    cell.first_column = uint(index.y) * brume_frame.column_count.x + uint(index.x);
    cell.corner = corner;
    cell.size =
        max(min(corner + brume_frame.cell_pixels, vec2(brume_frame.last_pixel)) - cell.corner, 1.0);
    return cell;
}

uint brume_grid_address(uint column, uint slice) {
    return slice * brume_frame.columns_per_slice + column;
}

// Corners count left to right, then top to bottom.
uint brume_column_of(BrumeCell cell, int corner) {
    return cell.first_column + uint(corner & 1) + uint(corner >> 1) * brume_frame.column_count.x;
}

vec2 brume_pixel_of(BrumeCell cell, int corner) {
    return cell.corner + cell.size * vec2(float(corner & 1), float(corner >> 1));
}

vec2 brume_place_in_cell(BrumeCell cell, vec2 pixel) {
    return clamp((pixel - cell.corner) / cell.size, 0.0, 1.0);
}

vec4 brume_corner_weights(BrumeCell cell, vec2 pixel) {
    vec2 far_side = brume_place_in_cell(cell, pixel);
    vec2 near_side = 1.0 - far_side;
    return vec4(near_side.x * near_side.y, far_side.x * near_side.y, near_side.x * far_side.y,
                far_side.x * far_side.y);
}

float brume_same_surface_within(float nearness) {
    return nearness *
           (brume_frame.nearness_tolerance.x + brume_frame.nearness_tolerance.y * nearness);
}

// Boundary i of a column is at slice coordinate i plus this, which is from -1 to 0.
float brume_slice_shift(float surface_slice) {
    return surface_slice - ceil(surface_slice);
}

// Three 9-bit mantissas that share a 5-bit exponent.
vec3 brume_unpack_rgb(uint bits) {
    return vec3(uvec3(bits, bits >> 9, bits >> 18) & 511u) * exp2(float(bits >> 27) - 33.0);
}

uint brume_pack_rgb(vec3 value) {
    float exponent =
        clamp(floor(log2(max(max(max(value.r, value.g), value.b), 1e-30))) + 25.0, 0.0, 31.0);
    uvec3 mantissas = uvec3(clamp(value * exp2(33.0 - exponent) + 0.5, 0.0, 511.0));
    return mantissas.r | (mantissas.g << 9) | (mantissas.b << 18) | (uint(exponent) << 27);
}

// Light is kept as square roots, or the faint channels of a deep colour would show bands. It must
// be from 0 to the largest half.
uint brume_pack_roots(vec3 light) {
    return brume_pack_rgb(0.5 * sqrt(light));
}

vec3 brume_unpack_roots(uint bits) {
    return 2.0 * brume_unpack_rgb(bits);
}

#endif
