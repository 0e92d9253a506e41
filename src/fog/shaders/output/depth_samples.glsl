// Reads the samples of the host's depth. It needs a SamplesPass.
#ifndef BRUME_DEPTH_SAMPLES_GLSL
#define BRUME_DEPTH_SAMPLES_GLSL

#include "edge_records.glsl"

struct DepthSample {
    float texel;
    float nearness; // 0 for the sky.
};

DepthSample depth_sample(ivec2 pixel, uint index) {
    float texel = texelFetch(brume_depth_samples, pixel + pass.depth_offset, int(index)).r;
    // Without distant fog, all surfaces past max_distance are alike.
    float nearness = max(nearness_of_surface(texel, vec2(pixel)),
                         HAS_DISTANCE ? 1e-20 : brume_frame.least_nearness);
    return DepthSample(texel, is_surface(texel) ? nearness : 0.0);
}

struct DepthEnds {
    DepthSample nearest;
    DepthSample farthest;
};

DepthEnds depth_ends(ivec2 pixel) {
    DepthSample first = depth_sample(pixel, 0u);
    DepthEnds ends = DepthEnds(first, first);
    for (uint i = 1u; i < pass.sample_count; ++i) {
        DepthSample other = depth_sample(pixel, i);
        if (other.nearness > ends.nearest.nearness) {
            ends.nearest = other;
        }
        if (other.nearness < ends.farthest.nearness) {
            ends.farthest = other;
        }
    }
    return ends;
}

bool is_one_surface(DepthSample nearer, DepthSample farther) {
    return nearer.nearness - farther.nearness <= brume_same_surface_within(farther.nearness);
}

// A group takes a tile.
uint own_tile() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

#endif
