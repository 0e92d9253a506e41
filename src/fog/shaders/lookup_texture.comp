#version 450
// Fills the lookup texture from the grid and the lamps' cores.

#define BRUME_INDEXES_FRAME

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    LookupTexturePass pass;
};

uint brume_frame_index() {
    return HIDES_FRAME ? pass.size.z >> 31 : 0u;
}

#include <brume/shaders/cores.glsl>
#include <brume/shaders/distance.glsl>

layout(local_size_x = LOOKUP_GROUP_SIDE, local_size_y = LOOKUP_GROUP_SIDE) in;

float nearness_of_slice(BrumeRay ray, float slice) {
    return 1.0 / (brume_distance_at(slice) / ray.stretch + brume_frame.nearness_bias + 1e-9);
}

// A point just in front of a wall is blended with a texel behind it. So as far as the grid extends
// the fog in front of a surface, no lamp behind it counts either.
vec4 fog_of_texel(vec2 pixel, float depth_m) {
    const float NEGLIGIBLE = 1e-3; // A column of less weight may not be built deep enough.
    BrumeRay ray = brume_ray_through(pixel);
    BrumeCell cell = brume_cell_at(pixel);
    vec4 weights = brume_corner_weights(cell, pixel);
    float wanted = brume_slice_at(depth_m * ray.stretch);
    vec4 fog = vec4(0.0);
    float total = 0.0;
    vec2 heaviest = vec2(0.0); // Its weight, and the slice at which its cores end.
    [[dont_unroll]] for (int i = 0; i < 4; ++i, weights = weights.yzwx) {
        if (weights.x > NEGLIGIBLE) {
            BrumeCorner corner = brume_corner(cell, i);
            float skin_end = corner.plane.w + 0.99 * BRUME_SKIN_SLICES;
            float slice = min(wanted, max(brume_columns[corner.column].reach - 0.01, skin_end));
            BrumeSurface point = brume_surface(pixel, nearness_of_slice(ray, slice), vec3(0.0));
            fog += weights.x * brume_read_slices(corner, 0.0, point, ray).fog;
            total += weights.x;
            if (weights.x > heaviest.x) {
                heaviest = vec2(weights.x, slice <= skin_end ? min(slice, corner.plane.w) : slice);
            }
        }
    }
    float nearness = nearness_of_slice(ray, heaviest.y);
    fog = brume_refined(fog / total, pixel, nearness, 0u);
    if (HAS_LAMPS && brume_frame.core_count > 0u) {
        fog.rgb += brume_core_light(ray, pixel, nearness);
    }
    if (HAS_DISTANCE && brume_has_distant_fog()) {
        fog = brume_with_distant_fog(fog, ray, depth_m * max(ray.stretch, 1.0));
    }
    return bounded(fog, HALF_MAX);
}

float depth_of_slice(uint slice) {
    float w = (float(slice) + 0.5) / float(pass.size.z);
    float depth = pow(min(w / pass.near_share, 1.0), pass.spread);
    bool has_tail = pass.share_per_octave > 0.0;
    if (has_tail) {
        depth *= exp2(max(w - pass.near_share, 0.0) / pass.share_per_octave);
    }
    return has_tail && slice + 1u == pass.size.z ? BRUME_FAR : pass.start_m + pass.length_m * depth;
}

void main() {
    uvec3 texel = gl_GlobalInvocationID;
    if (any(greaterThanEqual(texel, pass.size))) {
        return;
    }
    vec4 fog = NO_FOG;
    if (brume_frame.is_clear == 0u) {
        vec2 pixel = clamp(pass.first_pixel + vec2(texel.xy) * pass.pixel_step, vec2(0.0),
                           vec2(brume_frame.last_pixel));
        fog = fog_of_texel(pixel, depth_of_slice(texel.z));
    }
    imageStore(brume_lookup_texture_out, ivec3(texel), fog);
}
