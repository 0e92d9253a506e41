// How the passes that write the target share it out. A quad of threads covers 2x2 pixels, and
// steps down a strip two pixels wide. So each step of a subgroup writes whole cache lines, and what
// depends on x alone is worked out once.
#ifndef BRUME_STRIPS_GLSL
#define BRUME_STRIPS_GLSL

#extension GL_KHR_shader_subgroup_basic : require

#include "target.glsl"

layout(local_size_x = STRIP_THREADS) in;

// A thread's pixels: `count` of them, two rows apart. They may start outside the viewport only if
// there are none.
struct Strip {
    ivec2 first;
    int count;
};

// Quad operations need it to count through each quad in turn, which gl_LocalInvocationIndex may
// not.
int thread_index() {
    uint index = gl_LocalInvocationIndex;
    if (HAS_QUAD_OPERATIONS) {
        index = gl_SubgroupID * (STRIP_THREADS / gl_NumSubgroups) + gl_SubgroupInvocationID;
    }
    return int(index);
}

// Left to right, then top to bottom, as quad operations have it.
ivec2 quad_offset(int index) {
    return ivec2(index & 1, index >> 1 & 1);
}

// From `corner`, the quad's first pixel, to just above row `end`.
Strip strip_at(ivec2 corner, int end) {
    ivec2 first = corner + quad_offset(thread_index());
    int rows = min(end, brume_frame.last_pixel.y + 1) - first.y;
    return Strip(first, first.x <= brume_frame.last_pixel.x ? (rows + 1) >> 1 : 0);
}

int strip_x() {
    return int(gl_WorkGroupID.x) * (STRIP_THREADS / 2) + (thread_index() >> 2) * 2;
}

ivec2 pixel_of(Strip strip, int step) {
    return strip.first + ivec2(0, 2 * step);
}

// For loops that stay rolled, since an array that is indexed by a variable leaves the registers.
void shift_in(inout vec4 fog[STRIP_STEPS], vec4 last) {
    [[unroll]] for (int i = 1; i < STRIP_STEPS; ++i) { fog[i - 1] = fog[i]; }
    fog[STRIP_STEPS - 1] = last;
}

void write_strip(Strip strip, vec4 fog[STRIP_STEPS]) {
    [[dont_unroll]] for (int i = 0; needs_finishing() && i < STRIP_STEPS; ++i) {
        shift_in(fog, finished(fog[0], vec2(pixel_of(strip, i)), depth_texel(pixel_of(strip, i))));
    }
    ivec2 first = strip.first + brume_frame.target_offset;
    ivec2 last = brume_frame.last_pixel + brume_frame.target_offset;
    vec4 scene[STRIP_STEPS];
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        scene[i] = read_target(min(first + ivec2(0, 2 * i), last));
    }
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        if (i < strip.count) {
            write_target(min(first + ivec2(0, 2 * i), last), scene[i], fog[i]);
        }
    }
}

#endif
