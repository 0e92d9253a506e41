// Puts a pixel's fog in the host's image. TARGET_FORMAT and TARGET_MAX come from the build.
#ifndef BRUME_TARGET_GLSL
#define BRUME_TARGET_GLSL

#include "kernel.glsl"

layout(set = 1, binding = 1, TARGET_FORMAT) uniform restrict image2D target;

layout(constant_id = 5) const bool WRITES_FOG_IMAGE = false;

bool is_in_viewport(ivec2 pixel) {
    return all(lessThanEqual(pixel, brume_frame.last_pixel));
}

// Separate from write_target so that the load is in flight while the fog is worked out.
vec4 read_target(ivec2 pixel) {
    return WRITES_FOG_IMAGE ? vec4(0.0) : imageLoad(target, pixel + brume_frame.target_offset);
}

void write_target(ivec2 pixel, vec4 scene, vec4 fog) {
    imageStore(target, pixel + brume_frame.target_offset,
               vec4(min(scene.rgb * fog.a + fog.rgb, TARGET_MAX), WRITES_FOG_IMAGE ? fog.a : scene.a));
}

bool spares_sky() {
    return brume_frame.sky_affect != 1.0;
}

vec4 with_sky_spared(vec4 fog, float depth_texel) {
    return is_surface(depth_texel) ? fog : mix(NO_FOG, fog, brume_frame.sky_affect);
}

// 2x2 pixels, left to right and then top to bottom. At the viewport's edge the far ones repeat the
// near ones.
struct Quad {
    ivec2 near;
    ivec2 far;
    vec4 depth_texels;
    vec4 scene[4];
};

ivec2 pixel_in(Quad quad, int index) {
    return ivec2((index & 1) == 0 ? quad.near.x : quad.far.x, index < 2 ? quad.near.y : quad.far.y);
}

Quad read_quad(ivec2 corner) {
    Quad quad;
    quad.near = corner;
    quad.far = min(corner + 1, brume_frame.last_pixel);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        quad.scene[i] = read_target(pixel_in(quad, i));
    }
    // Without depth this reads a dummy, and no texel counts as a surface.
    quad.depth_texels = depth_quad(corner, depth_texel_size());
    return quad;
}

// Backwards, so that a pixel that repeats is left with its own value.
void write_quad(Quad quad, vec4 fog[4]) {
    if (spares_sky()) {
        [[unroll]] for (int i = 0; i < 4; ++i) {
            fog[i] = with_sky_spared(fog[i], quad.depth_texels[i]);
        }
    }
    [[unroll]] for (int i = 3; i >= 0; --i) {
        write_target(pixel_in(quad, i), quad.scene[i], fog[i]);
    }
}

#endif
