#version 450
// Fills fog maps. A group owns a few rays from one light: it culls the volumes for them, evaluates
// their steps side by side, and sums those from the light onwards.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    SelfShadowPass pass;
};

#include "medium/transport.glsl"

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
    if (map.is_radial == 0u) {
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

float depth_added_in(BrumeFogMap map, BrumeRay ray, uint step, uint run_shift) {
    // Volumes measure distance from the camera, for the world shape's UVW and for how finely a
    // shader is sampled. So the ray is made to start as far back from the step as the camera is.
    float half_m = 0.5 * (edges_m[step + 1u] - edges_m[step]);
    vec4 middle = vec4(ray.origin + ray.direction * (edges_m[step] + half_m), 1.0);
    vec2 pixel = vec2(dot(brume_frame.pixel_x_row, middle), dot(brume_frame.pixel_y_row, middle)) /
                 max(dot(brume_frame.pixel_w_row, middle), 1e-9);
    float distance_m = brume_frame.pixel_footprint.y > 0.0 ? length(middle.xyz)
                                                           : dot(middle.xyz, brume_frame.forward);
    ray.origin = middle.xyz - ray.direction * distance_m;
    vec2 span = distance_m + vec2(-half_m, half_m);

    float global = brume_mean_global_density(ray, span) * (span.y - span.x);
    Mixture mixture = global_mixture(global, span);
    [[dont_unroll]] for (uint word = 0u; (32u * word) << run_shift < map.volume_count; ++word) {
        [[dont_unroll]] for (uint bits = candidates[step / STEPS_PER_ROW * ROW_WORDS + word];
                             bits != 0u; bits &= bits - 1u) {
            uint first = (32u * word + uint(findLSB(bits))) << run_shift;
            [[dont_unroll]] for (uint entry = first;
                                 entry < min(first + (1u << run_shift), map.volume_count);
                                 ++entry) {
                add_volume(mixture, brume_words[map.volumes + entry], ray, pixel, span,
                           BRUME_GAUSS_NODES, BRUME_FAR, false);
            }
        }
    }
    // Nothing gets through this much, and more would cost the sums their precision.
    const float OPAQUE_DEPTH = 1e3;
    return min(settle(mixture, span) - global * brume_frame.extinction_scale, OPAQUE_DEPTH);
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
// bank's sides. The steps to both sides count, so that the texel before a lit face keeps its say.
float weight_at(BrumeRay ray, uint before, uint after, uint lane) {
    const float FULL_DEPTH = 0.05;
    vec2 span = vec2(edges_m[before], edges_m[after]);
    float depth =
        added_depth[after * RAYS + lane] - added_depth[before * RAYS + lane] +
        brume_mean_global_density(ray, span) * (span.y - span.x) * brume_frame.extinction_scale;
    return mix(1.0 / 64.0, 4.0, clamp(depth / FULL_DEPTH, 0.0, 1.0));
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
        added_depth[(step + 1u) * RAYS + lane] = depth_added_in(map, ray, step, run_shift);
    }
    barrier();
    sum_steps(map.step_count, lane, thread);
    barrier();

    // The map's texels are the last edges.
    for (uint layer = thread; layer < size.z; layer += THREADS_PER_RAY) {
        uint own = map.step_count + 1u - size.z + layer;
        float depth = added_depth[own * RAYS + lane];
        if (map.is_radial == 0u) {
            float start = uintBitsToFloat(brume_words[map.edges + map.step_count + 1u + layer]);
            uint edge = uint(start) * RAYS + lane;
            depth -= mix(added_depth[edge], added_depth[edge + RAYS], fract(start));
        }
        float weight = weight_at(ray, max(own, 1u) - 1u, min(own + 1u, map.step_count), lane);
        ivec3 place = ivec3(map.corner) + ivec3(texel, layer);
        vec4 value = bounded(weight * vec4(exp(-depth), 1.0, 0.0, 0.0), HALF_MAX);
        if (STORES_RG16F) {
            imageStore(brume_atlas_out_rg16f, place, value);
        } else {
            imageStore(brume_atlas_out_rgba16f, place, value);
        }
    }
}
