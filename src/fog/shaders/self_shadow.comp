#version 450
// Fills fog maps. A group owns a few rays from one light: it culls the volumes for them, evaluates
// their steps side by side, and sums those from the light onwards. For a map of bounced light the
// steps are its cells, and are kept as they are.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    SelfShadowPass pass;
};

#include "bounces/cells.glsl"
#include "medium/transport.glsl"
#include "output/atlas.glsl"

layout(local_size_x = GROUP_THREADS) in;

const uint RAYS = FOG_MAP_TILE * FOG_MAP_TILE;
const uint THREADS_PER_RAY = GROUP_THREADS / RAYS;
// Volumes are culled for rows of steps. When the list is too long, a bit stands for a run of it.
const uint STEPS_PER_ROW = 4u;
const uint ROW_WORDS = 16u;

shared vec3 ray_origins[RAYS];
shared vec3 ray_directions[RAYS];
shared float edges_m[FOG_MAP_STEPS + 1u]; // The steps' bounds, along every ray.
shared uint candidates[(FOG_MAP_STEPS / STEPS_PER_ROW + 1u) * ROW_WORDS];
// For each edge and ray, the optical depth that volumes have added: in the step before, then in
// all.
shared float added_depth[(FOG_MAP_STEPS + 1u) * RAYS];
shared float run_totals[GROUP_THREADS];

// The inverse of the lookups in <brume/shaders/self_shadow.glsl>. A map's rows are at right angles.
BrumeRay ray_of(BrumeFogMap map, vec2 texel) {
    mat3 axes = mat3(map.u_row.xyz / dot(map.u_row.xyz, map.u_row.xyz),
                     map.v_row.xyz / dot(map.v_row.xyz, map.v_row.xyz),
                     map.w_row.xyz / dot(map.w_row.xyz, map.w_row.xyz));
    vec3 offset = vec3(map.u_row.w, map.v_row.w, map.w_row.w);
    if (map.kind != BRUME_MAP_OF_LAMP) {
        return BrumeRay(axes * (vec3(texel, 0.0) - offset), normalize(axes[2]), 1.0);
    }
    vec2 place = 2.0 * texel / map.last_texel.xy - 1.0;
    float ahead = 1.0 - abs(place.x) - abs(place.y);
    return BrumeRay(
        axes * -offset,
        normalize(axes * vec3(ahead < 0.0 ? brume_fold_octahedron(place) : place, ahead)), 1.0);
}

void mark_candidates(BrumeFogMap map, uint run_shift) {
    if (gl_LocalInvocationIndex >= map.volume_count) {
        return;
    }
    const uint MIDDLE = FOG_MAP_TILE + 1;
    Bundle bundle = Bundle(BrumeRay(ray_origins[MIDDLE], ray_directions[MIDDLE], 1.0), 0.0, 0.0);
    [[dont_unroll]] for (uint i = 0u; i < RAYS; ++i) {
        bundle.radius = max(bundle.radius, distance(ray_origins[i], bundle.axis.origin));
        bundle.spread = max(bundle.spread, distance(ray_directions[i], bundle.axis.direction));
    }
    [[dont_unroll]] for (uint entry = gl_LocalInvocationIndex; entry < map.volume_count;
                         entry += GROUP_THREADS) {
        Volume volume = load_volume(brume_words[map.volumes + entry]);
        vec2 span = vec2(-BRUME_FAR, BRUME_FAR);
        if (volume.shape != SHAPE_WORLD) {
            float farthest_m = distance(volume.center, bundle.axis.origin) + volume.bounding_radius;
            float margin_m = bundle.radius + (bundle.spread + 1e-5) * farthest_m;
            vec3 h =
                volume.half_size + margin_m * vec3(length(volume.local_x), length(volume.local_y),
                                                   length(volume.local_z));
            LocalRay local = to_local(volume, bundle.axis);
            span = brume_span_in_box(local.origin, local.direction, -h, h);
        }
        uint run = entry >> run_shift;
        [[dont_unroll]] for (uint step = 0u;
                             step < map.step_count && span.x < span.y && edges_m[step] < span.y;
                             step += STEPS_PER_ROW) {
            if (edges_m[min(step + STEPS_PER_ROW, map.step_count)] > span.x) {
                atomicOr(candidates[step / STEPS_PER_ROW * ROW_WORDS + (run >> 5)],
                         1u << (run & 31u));
            }
        }
    }
}

// `global` is how much of the global fog it holds.
Mixture mixture_in(BrumeFogMap map, Stretch stretch, float global, uint step, uint run_shift) {
    Mixture mixture = global_mixture(global, stretch.span);
    [[dont_unroll]] for (uint word = 0u; (32u * word) << run_shift < map.volume_count; ++word) {
        [[dont_unroll]] for (uint bits = candidates[step / STEPS_PER_ROW * ROW_WORDS + word];
                             bits != 0u; bits &= bits - 1u) {
            uint first = (32u * word + uint(findLSB(bits))) << run_shift;
            [[dont_unroll]] for (uint entry = first;
                                 entry < min(first + (1u << run_shift), map.volume_count);
                                 ++entry) {
                add_volume(mixture, brume_words[map.volumes + entry], stretch.ray, stretch.pixel,
                           stretch.span, BRUME_GAUSS_NODES, BRUME_FAR, false);
            }
        }
    }
    return mixture;
}

// Returns the optical depth that volumes add in a step.
float evaluate_step(BrumeFogMap map, BrumeRay ray, uvec3 texel, uint run_shift) {
    Stretch stretch =
        stretch_of(ray.origin, ray.direction, vec2(edges_m[texel.z], edges_m[texel.z + 1u]));
    float global =
        map.kind != BRUME_MAP_OF_VOLUMES ? global_amount_in(stretch.ray, stretch.span) : 0.0;
    Mixture mixture = mixture_in(map, stretch, global, texel.z, run_shift);
    float depth = settle(mixture, stretch.span);
    if (HAS_BOUNCES && map.kind >= BRUME_MAP_OF_VOLUMES) {
        float kept = share_within_reach(map, position_in(map, vec3(texel))) /
                     (stretch.span.y - stretch.span.x);
        vec3 albedo = mixture.scattering * brume_frame.extinction_scale / max(depth, 1e-20);
        brume_cells[medium_address(pass.first_map + gl_WorkGroupID.z - brume_frame.first_bounce_map,
                                   texel)] =
            floatBitsToUint(vec4(min(albedo, 1.0), min(depth * kept, 1e12)));
    }
    // Nothing gets through this much, and more would cost the sums their precision.
    const float OPAQUE_DEPTH = 1e3;
    return min(depth - global * brume_frame.extinction_scale, OPAQUE_DEPTH);
}

// Each thread totals a run of its ray's steps, and then adds the runs before it.
void sum_steps(uint step_count, uint lane, uint thread) {
    uint run = (step_count + THREADS_PER_RAY - 1u) / THREADS_PER_RAY;
    uint first = thread * run + 1u;
    uint end = min(first + run, step_count + 1u);
    float sum = 0.0;
    for (uint edge = first; edge < end; ++edge) {
        sum += added_depth[edge * RAYS + lane];
    }
    run_totals[thread * RAYS + lane] = sum;
    barrier();
    sum = 0.0;
    for (uint earlier = 0u; earlier < thread; ++earlier) {
        sum += run_totals[earlier * RAYS + lane];
    }
    for (uint edge = first; edge < end; ++edge) {
        sum += added_depth[edge * RAYS + lane];
        added_depth[edge * RAYS + lane] = sum;
    }
}

// Texels in clear air count for little when filtered with those in fog, or light would leak in at a
// bank's sides. Only the step after a texel counts: the texel before a lit face keeps its say,
// and those that shade the ground behind a bank all count alike.
float weight_at(BrumeRay ray, uint before, uint lane) {
    uint after = before + 1u;
    const float FULL_DEPTH = 0.05;
    vec2 span = vec2(edges_m[before], edges_m[after]);
    float depth =
        added_depth[after * RAYS + lane] - added_depth[before * RAYS + lane] +
        brume_mean_global_density(ray, span) * (span.y - span.x) * brume_frame.extinction_scale;
    return mix(0.125, 2.0, clamp(depth / FULL_DEPTH, 0.0, 1.0));
}

void main() {
    BrumeFogMap map = brume_load_fog_map(pass.first_map + gl_WorkGroupID.z);
    uvec3 size = uvec3(map.last_texel) + 1u;
    if (any(greaterThanEqual(gl_WorkGroupID.xy * FOG_MAP_TILE, size.xy))) {
        return;
    }
    uint lane = gl_LocalInvocationIndex % RAYS;
    uint thread = gl_LocalInvocationIndex / RAYS;
    uvec2 texel =
        gl_WorkGroupID.xy * FOG_MAP_TILE + uvec2(lane % FOG_MAP_TILE, lane / FOG_MAP_TILE);
    BrumeRay ray = ray_of(map, vec2(texel));
    if (thread == 0u) {
        ray_origins[lane] = ray.origin;
        ray_directions[lane] = ray.direction;
        added_depth[lane] = 0.0;
    }
    for (uint i = gl_LocalInvocationIndex; i <= map.step_count; i += GROUP_THREADS) {
        edges_m[i] = uintBitsToFloat(brume_words[map.edges + i]);
    }
    for (uint i = gl_LocalInvocationIndex; i < (map.step_count / STEPS_PER_ROW + 1u) * ROW_WORDS;
         i += GROUP_THREADS) {
        candidates[i] = 0u;
    }
    uint run_shift = 0u;
    while (map.volume_count > (32u * ROW_WORDS) << run_shift) {
        ++run_shift;
    }
    barrier();
    mark_candidates(map, run_shift);
    barrier();
    [[dont_unroll]] for (uint step = thread; step < map.step_count; step += THREADS_PER_RAY) {
        added_depth[(step + 1u) * RAYS + lane] =
            evaluate_step(map, ray, uvec3(texel, step), run_shift);
    }
    if (HAS_BOUNCES && map.kind >= BRUME_MAP_OF_VOLUMES) {
        return;
    }
    barrier();
    sum_steps(map.step_count, lane, thread);
    barrier();

    // The map's texels are the last edges.
    for (uint layer = thread; layer < size.z; layer += THREADS_PER_RAY) {
        uint own = map.step_count + 1u - size.z + layer;
        float depth = added_depth[own * RAYS + lane];
        if (map.kind == BRUME_MAP_OF_SUN) {
            float start = uintBitsToFloat(brume_words[map.edges + map.step_count + 1u + layer]);
            uint edge = uint(start) * RAYS + lane;
            depth -= mix(added_depth[edge], added_depth[edge + RAYS], fract(start));
        }
        float weight = weight_at(ray, min(own, map.step_count - 1u), lane);
        store_in_atlas(map, uvec3(texel, layer), exp(-depth), weight);
    }
}
