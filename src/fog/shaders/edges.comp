#version 450
// Writes the record of each pixel that resolve_depth.comp marked. A tile seldom has more than a few
// dozen, so they are dealt out to a small group.

#define BRUME_INDEXES_FRAME

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    SamplesPass pass;
};

uint brume_frame_index() {
    return HIDES_FRAME ? pass.sample_count >> 31 : 0u;
}

#include "output/depth_samples.glsl"
#include "output/target.glsl"

#include <brume/shaders/cores.glsl>

layout(local_size_x = 64) in;

shared uint layer_count;

// The place in the tile of its edge pixel of this rank, or BRUME_NONE.
uint place_of(uint rank) {
    for (uint word = 0u; word < EDGE_BIT_WORDS; ++word) {
        uint bits = brume_edges[edge_bits_address(own_tile(), word)];
        uint count = uint(bitCount(bits));
        if (rank < count) {
            for (; rank > 0u; --rank) {
                bits &= bits - 1u;
            }
            return 32u * word + uint(findLSB(int(bits)));
        }
        rank -= count;
    }
    return BRUME_NONE;
}

// The level that comes closest to `fog`, with light measured against the brighter end's.
uint level_between(vec4 farthest, vec4 nearest, vec4 fog) {
    float brightest = max(brume_brightness(farthest.rgb), brume_brightness(nearest.rgb));
    vec4 scale = vec4(vec3(1.0 / max(brightest, 1e-6)), 1.0);
    vec4 span = (nearest - farthest) * scale;
    float share = dot((fog - farthest) * scale, span) / max(dot(span, span), 1e-12);
    return uint(clamp(share, 0.0, 1.0) * float(top_level(pass.sample_count)) + 0.5);
}

// Returns a bit for each level in use.
uint write_record(uint place) {
    ivec2 pixel =
        ivec2(gl_WorkGroupID.xy * EDGE_TILE + uvec2(place % EDGE_TILE, place / EDGE_TILE));
    DepthEnds ends = depth_ends(pixel);
    uint bits = bits_per_level(pass.sample_count);
    uint top = top_level(pass.sample_count);
    uint levels = 0u;
    uint used = 1u << top;
    uint level_sum = 0u;
    uint between = 0u; // A bit for each sample that is on neither end's surface.
    for (uint i = 0u; i < pass.sample_count; ++i) {
        DepthSample own = depth_sample(pixel, i);
        if (!is_one_surface(own, ends.farthest)) {
            bool is_nearest = is_one_surface(ends.nearest, own);
            levels |= is_nearest ? top << bits * i : 0u;
            level_sum += is_nearest ? top : 0u;
            between |= is_nearest ? 0u : 1u << i;
        }
    }
    // Reading the fog takes much code, so one loop does it for the nearest surface and then, if
    // any sample needs them, for the farthest and for those between.
    vec4 nearest_fog = NO_FOG;
    vec4 farthest_fog = NO_FOG;
    vec3 missed_light = vec3(0.0);
    [[dont_unroll]] for (uint turn = 0u; turn == 0u || between != 0u; ++turn) {
        uint i = uint(findLSB(int(between)));
        float texel = turn == 0u   ? ends.nearest.texel
                      : turn == 1u ? ends.farthest.texel
                                   : depth_sample(pixel, i).texel;
        vec4 fog =
            bounded(brume_fog_before(vec2(pixel), nearness_of(texel, vec2(pixel))), HALF_MAX);
        fog = finished(fog, vec2(pixel), texel);
        if (turn == 0u) {
            nearest_fog = fog;
        } else if (turn == 1u) {
            farthest_fog = fog;
        } else {
            uint level = level_between(farthest_fog, nearest_fog, fog);
            levels |= level << bits * i;
            used |= 1u << level;
            level_sum += level;
            missed_light += (fog - mix(farthest_fog, nearest_fog, float(level) / float(top))).rgb;
            between &= between - 1u;
        }
    }
    // A lamp's light does not grow in step with the rest. This keeps the pixel's mean right.
    nearest_fog.rgb += missed_light * float(top) / float(max(level_sum, 1u));
    uvec2 record = pack_edge(bounded(nearest_fog, HALF_MAX), levels);
    brume_edges[edge_record_address(own_tile(), place)] = record.x;
    brume_edges[edge_record_address(own_tile(), place) + 1u] = record.y;
    return used;
}

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        layer_count = 0u;
    }
    barrier();
    [[dont_unroll]] for (uint rank = gl_LocalInvocationIndex;; rank += gl_WorkGroupSize.x) {
        uint place = place_of(rank);
        if (place == BRUME_NONE) {
            break;
        }
        atomicMax(layer_count, uint(bitCount(write_record(place) >> 1)));
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        brume_edges[edge_layers_address(own_tile())] = layer_count;
    }
}
