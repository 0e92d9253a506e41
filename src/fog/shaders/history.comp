#version 450
// The temporal option. The grid moves by half a cell from frame to frame, so each node has a column
// of its own in one frame of four. In the others it keeps what it knew, as far as the columns
// around it allow, so nothing can trail by more than a cell.

#include "kernel.glsl"

layout(push_constant) uniform Constants {
    HistoryPass pass;
};

#include <brume/shaders/grid.glsl>

const int REACH = 3; // A group also works out this many nodes all round its own.
const int SIDE = NODE_TILE + 2 * REACH;

layout(local_size_x = SIDE, local_size_y = SIDE) in;

shared vec4 changes[SIDE * SIDE];
shared vec2 weight_and_level[SIDE * SIDE];

// The share by which history may pass the columns around it, which have noise of their own.
const float LEEWAY = 0.03;
// How much of this frame a node takes: far from any column, and on one.
const vec2 UPTAKE = vec2(0.07, 0.65);
// Neighbouring columns share some of their noise, so not all of a change that they agree on is
// real.
const float CHANGE_FOLLOWED = 0.6;

// Over this range of change in a frame, as a share of the light, history is given up.
const vec2 FAST = vec2(0.02, 0.08);

// Catmull and Rom's cubic. Reading history bilinearly would blur it a little more each frame.
float cubic_weight(float offset) {
    float x = abs(offset);
    return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0;
}

// What the frame before held for this ray's surface, or else `fresh`.
vec4 remembered(BrumeRay ray, float nearness, vec4 fresh) {
    float surface_m = (1.0 / nearness - brume_frame.nearness_bias) * ray.stretch;
    vec4 point_h = vec4(ray.origin + ray.direction * surface_m, 1.0);
    float earlier_nearness = max(1.0 / (dot(pass.depth_row, point_h) + brume_frame.nearness_bias),
                                 brume_frame.least_nearness);
    float w = dot(pass.pixel_w_row, point_h);
    vec2 pixel = vec2(dot(pass.pixel_x_row, point_h), dot(pass.pixel_y_row, point_h)) / w;
    vec2 on_screen = clamp(pixel, vec2(0.0), vec2(brume_frame.last_pixel));
    if (pass.first_node == 0u || !(w > 0.0 && distance(pixel, on_screen) < 0.5)) {
        return fresh;
    }

    vec2 place = brume_node_at(on_screen);
    vec4 cubic = vec4(0.0);
    vec4 linear = vec4(0.0);
    float linear_weight = 0.0;
    float least_likeness = 1.0;
    [[dont_unroll]] for (int i = 0; i < 16; ++i) {
        vec2 node = floor(place) + vec2(i & 3, i >> 2) - 1.0;
        uint address = brume_node_address(
            pass.first_node, uvec2(clamp(node, vec2(0.0), vec2(brume_frame.node_count - 1u))));
        vec4 fog = brume_unpack_halves(brume_grid[address + BRUME_NODE_FOG]);
        float likeness = brume_node_likeness(address, earlier_nearness);
        vec2 near = max(1.0 - abs(place - node), 0.0);
        cubic += cubic_weight(place.x - node.x) * cubic_weight(place.y - node.y) * fog;
        linear += near.x * near.y * likeness * fog;
        linear_weight += near.x * near.y * likeness;
        least_likeness = min(least_likeness, likeness);
    }
    vec4 earlier = mix(linear / max(linear_weight, 1e-6), cubic, least_likeness);
    earlier.rgb *= pass.exposure_ratio;
    return mix(fresh, earlier, min(4.0 * linear_weight, 1.0));
}

// How the fog has changed since the frame before, averaged over the nearby columns that end on this
// node's surface. Without it, history would lag behind wind and the camera.
vec4 change_around() {
    int own = int(gl_LocalInvocationIndex);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[dont_unroll]] for (int y = -REACH; y <= REACH; ++y) {
        [[unroll]] for (int x = -REACH; x <= REACH; ++x) {
            vec2 other = weight_and_level[own + y * SIDE + x];
            float weight = float((REACH + 1 - abs(x)) * (REACH + 1 - abs(y))) * other.x *
                           brume_likeness(other.y, weight_and_level[own].y);
            sum += weight * changes[own + y * SIDE + x];
            total += weight;
        }
    }
    return sum / total;
}

void main() {
    ivec2 in_tile = ivec2(gl_LocalInvocationID.xy) - REACH;
    ivec2 wanted = ivec2(gl_WorkGroupID.xy) * NODE_TILE + in_tile;
    uvec2 node = uvec2(clamp(wanted, ivec2(0), ivec2(brume_frame.node_count) - 1));
    vec2 pixel = min(0.5 * vec2(node) * brume_frame.cell_pixels, vec2(brume_frame.last_pixel));
    float nearness = nearness_at(ivec2(pixel));
    BrumeRay ray = brume_ray_through(pixel);
    BrumeCell cell = brume_cell_at(pixel);
    BrumeCorners corners = brume_read_corners(cell, pixel, nearness);
    vec4 weights = brume_corner_weights(cell, pixel);
    vec4 fresh = brume_blend(corners, cell, pixel);

    vec4 earlier = remembered(ray, nearness, fresh);
    float on_column =
        max(2.0 * max(max(weights.x, weights.y), max(weights.z, weights.w)) - 1.0, 0.0);
    changes[gl_LocalInvocationIndex] = fresh - earlier;
    weight_and_level[gl_LocalInvocationIndex] = vec2(on_column + 0.05, log2(nearness));
    barrier();
    if (ivec2(node) != wanted || in_tile != clamp(in_tile, 0, NODE_TILE - 1)) {
        return;
    }
    vec4 change = change_around();
    earlier += CHANGE_FOLLOWED * change;
    float pace = max(brume_brightness(abs(change.rgb)) / (brume_brightness(fresh.rgb) + 1e-6),
                     abs(change.a));

    vec4 least = fresh;
    vec4 most = fresh;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec4 corner = mix(fresh, corners.readings[i].fog,
                          corners.readings[i].trust * min(0.25 + 4.0 * weights[i], 1.0));
        least = min(least, corner);
        most = max(most, corner);
    }
    vec4 leeway = LEEWAY * vec4(fresh.rgb, min(fresh.a, 1.0 - fresh.a));
    earlier = clamp(earlier, least - leeway, most + leeway);
    vec4 fog = mix(earlier, fresh,
                   max(mix(UPTAKE.x, UPTAKE.y, on_column), smoothstep(FAST.x, FAST.y, pace)));

    uint address = brume_node_address(brume_frame.first_node, node);
    brume_grid[address + BRUME_NODE_FOG] = brume_pack_halves(fog);
    brume_grid[address + BRUME_NODE_DETAIL] = brume_pack_halves(fog - fresh);
    brume_grid[address + BRUME_NODE_LEVEL] = brume_pack_halves(vec4(log2(nearness)));
}
