// One fog volume: its shape, and its material along a stretch of ray.
#ifndef BRUME_VOLUMES_GLSL
#define BRUME_VOLUMES_GLSL

#include "mixture.glsl"

// The other kernels dither their samples, or take many more.
#ifndef CUTS_UNEVEN_FOG
#define CUTS_UNEVEN_FOG false
#endif

// By whole rows, for the reasons that <brume/shaders/records.glsl> gives.
Volume load_volume(uint index) {
    uint first = brume_frame.volume_rows + VOLUME_ROWS * index;
    uvec4 words[VOLUME_ROWS];
    vec4 rows[VOLUME_ROWS];
    [[unroll]] for (uint i = 0u; i < VOLUME_ROWS; ++i) {
        words[i] = brume_rows[first + i];
        rows[i] = uintBitsToFloat(words[i]);
    }
    Volume volume = Volume(rows[0].xyz, rows[0].w, rows[1].xyz, rows[1].w, rows[2].xyz, rows[2].w,
                           rows[3].xyz, rows[3].w, rows[4].xyz, words[4].w, words[5].xy, words[5].z,
                           words[5].w, rows[6].xyz, words[6].w, rows[7].xyz, rows[7].w);
    // One that could fall between rays is widened, and thinned so that it holds as much fog.
    const float LEAST_SPACINGS = 1.5;
    float least_cells =
        ray_spacing.x > 1.0 ? LEAST_SPACINGS * ray_spacing.x * brume_frame.cells_per_pixel.x : 1e-6;
    vec3 shrink = min(brume_unpack_halves(volume.widths).xyz / least_cells, 1.0);
    volume.local_x *= shrink.x;
    volume.local_y *= shrink.y;
    volume.local_z *= shrink.z;
    volume.density *= shrink.x * shrink.y * shrink.z;
    return volume;
}

// In the volume's own space, with distance still measured in the world.
struct LocalRay {
    vec3 origin;
    vec3 direction;
};

LocalRay to_local(Volume volume, BrumeRay ray) {
    mat3 world_from_local_transposed = mat3(volume.local_x, volume.local_y, volume.local_z);
    return LocalRay((ray.origin - volume.center) * world_from_local_transposed,
                    ray.direction * world_from_local_transposed);
}

// The part of `span` in which the volume can hold fog. Sampling only that part keeps thin volumes
// and hard edges from falling between samples.
vec2 span_in_volume(Volume volume, LocalRay ray, vec2 span) {
    if (volume.shape == SHAPE_WORLD) {
        return span;
    }
    vec3 h = volume.half_size;
    span = brume_overlap(span, brume_span_in_box(ray.origin, ray.direction, -h, h));
    bool fills_box = HAS_FOG_SHADERS && volume.shader != BRUME_NONE && masks_itself(volume.shader);
    if (volume.shape == SHAPE_BOX || fills_box || span.x >= span.y) {
        return span;
    }
    // Scaled to a unit shape, each round one is x^2 + z^2 + k.x y^2 + 2 k.y y + k.z < 0.
    bool is_ellipsoid = volume.shape == SHAPE_ELLIPSOID;
    vec3 k = volume.shape == SHAPE_CONE ? vec3(-0.25, 0.25, -0.25)
                                        : vec3(float(is_ellipsoid), 0.0, -1.0);
    vec3 to_unit = 1.0 / (is_ellipsoid ? h : vec3(min(h.x, h.z), h.y, min(h.x, h.z)));
    vec3 p = (ray.origin + ray.direction * span.x) * to_unit; // From inside the box, for precision.
    vec3 d = ray.direction * to_unit;
    vec2 inside = brume_span_in_quadric(
        dot(d.xz, d.xz) + k.x * d.y * d.y, dot(p.xz, d.xz) + (k.x * p.y + k.y) * d.y,
        dot(p.xz, p.xz) + (k.x * p.y + 2.0 * k.y) * p.y + k.z, d.y < 0.0);
    return brume_overlap(span, inside + span.x);
}

// Of two points, whose coordinates are x, y and z. Only points inside a shape's box are ever
// sampled, which simplifies the box and the cylinder.
vec2 signed_distances(uint shape, vec3 h, vec2 x, vec2 y, vec2 z) {
    if (shape == SHAPE_ELLIPSOID) {
        vec3 k = 1.0 / (h * h);
        mat3x2 unit_squared = mat3x2(x * x * k.x, y * y * k.y, z * z * k.z);
        // The floors make the centre's distance that of the nearest side.
        vec2 k0_squared = unit_squared * vec3(1.0) + 1e-12;
        vec2 k1_squared = unit_squared * k + 1e-12 * max(max(k.x, k.y), k.z);
        return (k0_squared - sqrt(k0_squared)) * inversesqrt(k1_squared);
    }
    if (shape == SHAPE_BOX) {
        return max(max(abs(x) - h.x, abs(z) - h.z), abs(y) - h.y);
    }
    float radius = min(h.x, h.z);
    vec2 from_axis = sqrt(x * x + z * z);
    if (shape == SHAPE_CONE) {
        vec2 side_normal = normalize(vec2(2.0 * h.y, radius));
        return max(side_normal.x * from_axis + side_normal.y * (y - h.y), -h.y - y);
    }
    return shape == SHAPE_WORLD ? vec2(-1.0) : max(from_axis - radius, abs(y) - h.y);
}

vec2 signed_distances(Volume volume, LocalRay ray, vec2 distance_m) {
    return signed_distances(
        volume.shape, volume.half_size, ray.origin.x + ray.direction.x * distance_m,
        ray.origin.y + ray.direction.y * distance_m, ray.origin.z + ray.direction.z * distance_m);
}

vec3 uvw_of(Volume volume, vec3 local, vec2 pixel, float distance_m) {
    vec3 in_view = vec3((pixel + 0.5) / vec2(brume_frame.last_pixel + 1),
                        distance_m / brume_frame.max_distance);
    return clamp(volume.shape == SHAPE_WORLD ? in_view : 0.5 * local / volume.half_size + 0.5, 0.0,
                 1.0);
}

// The built-in material's density at two points, as a share of its greatest.
vec2 built_in_profile(Volume volume, LocalRay local, vec2 pixel, vec2 distance_m, vec2 height) {
    vec2 octaves = min(-volume.height_falloff * height, 0.0);
    if (volume.shape != SHAPE_WORLD) {
        vec2 sdf = signed_distances(volume, local, distance_m);
        octaves += volume.edge_fade * log2(clamp(sdf * volume.edge_scale, 1e-30, 1.0));
    }
    vec2 profile = exp2(octaves);
    [[unroll]] for (int i = 0; i < 2; ++i) {
        if (volume.density_texture != BRUME_NONE) {
            vec3 p = local.origin + local.direction * distance_m[i];
            profile[i] *=
                sample_3d_texture(volume.density_texture, uvw_of(volume, p, pixel, distance_m[i]))
                    .r;
        }
    }
    return profile;
}

// Asks for a cut at a volume's edge if `amount`, its integral over `inside`, is above `thick`.
void note_edges(inout Mixture mixture, float amount, vec2 inside, vec2 span, float thick) {
    if (abs(amount) * brume_frame.extinction_scale > thick) {
        // An edge at the span's start is the one that it was cut at.
        float after_m = span.x + 1e-5 * span.y;
        float edge_m = inside.x > after_m ? inside.x : inside.y;
        mixture.first_edge_m = min(mixture.first_edge_m, edge_m > after_m ? edge_m : span.y);
    }
}

// A slab takes mean light times mean density, which is wrong where both vary along it. So uneven
// fog is cut into pieces near lamps, if `amount`, the most that `inside` could
// hold, is thick.
void note_unevenness(inout Mixture mixture, float amount, vec2 inside) {
    const float PIECE_DEPTH = 0.75;
    float pieces = min(ceil(abs(amount) * brume_frame.extinction_scale / PIECE_DEPTH), 4.0);
    if (pieces > 1.0) {
        mixture.first_edge_m = min(mixture.first_edge_m, mix(inside.x, inside.y, 1.0 / pieces));
    }
}

// Set while shade is traced, which a rough measure of a shader serves.
bool takes_fewest_samples = false;

// How many pairs of samples a stretch of so many half sizes takes.
float panels_for(float half_sizes) {
    return clamp(ceil(half_sizes / pass.medium.volume_panel_width), 1.0, 8.0);
}

// A shader or a texture has detail of its own, which is worth sampling down to the size of a cell.
float panels_for_detail(float half_sizes, vec2 inside) {
    float cell_m = dot(brume_frame.cell_pixels, vec2(0.5)) *
                   dot(brume_frame.pixel_footprint, vec2(1.0, inside.x));
    return takes_fewest_samples
               ? 1.0
               : max(panels_for(half_sizes), min(panels_for(16.0 * half_sizes),
                                                 min(ceil((inside.y - inside.x) / cell_m), 3.0)));
}

void add_volume(inout Mixture mixture, uint index, BrumeRay ray, vec2 pixel, vec2 span, vec2 nodes,
                float thick, bool near_lamps) {
    Volume volume = load_volume(index);
    LocalRay local = to_local(volume, ray);
    vec2 inside = span_in_volume(volume, local, span);
    float length_m = inside.y - inside.x;
    if (!(length_m > 0.0)) {
        return;
    }

    mixture.last_span = inside;

    // Where a faint volume lies still matters in thick global fog, for a thin sheet near a
    // lamp, and for a second hole, since the mixture keeps the place of only one.
    float span_m = span.y - span.x;
    if (3.0 * brume_frame.density * span_m > thick ||
        (volume.density < 0.0 && mixture.negative > 0.0) ||
        (near_lamps && -2.0 / volume.edge_scale < 0.25 * span_m)) {
        thick *= 0.02;
    }
    float half_sizes =
        volume.shape == SHAPE_WORLD ? 0.0 : length_m * length(local.direction / volume.half_size);
    if (HAS_FOG_SHADERS && volume.shader != BRUME_NONE) {
        float panels = panels_for_detail(half_sizes, inside);
        float panel_m = length_m / panels;
        float before = mixture.positive + mixture.negative;
        [[dont_unroll]] for (float start = 0.0; start < panels; start += 0.5) {
            float distance_m = inside.x + (floor(start) + nodes.x) * panel_m;
            vec3 p = local.origin + local.direction * distance_m;
            FogSample shaded = run_fog_shader(
                volume.shader,
                FogPoint(brume_frame.eye_in_world + (ray.origin + ray.direction * distance_m),
                         brume_frame.eye_in_world + volume.center, 2.0 * volume.half_size,
                         uvw_of(volume, p, pixel, distance_m),
                         signed_distances(volume, local, vec2(distance_m)).x, brume_frame.time,
                         volume.uniforms));
            shaded.density *= volume.density;
            float lit_share = min(brume_frame.lit_density_cap / abs(shaded.density), 1.0);
            add_to(mixture, shaded.density, inside.x + (start + vec2(0.0, 0.5)) * panel_m, span,
                   lit_share * shaded.albedo, lit_share * shaded.emission);
            nodes = nodes.yx;
        }
        float amount = mixture.positive + mixture.negative - before;
        note_edges(mixture, amount, inside, span, thick);
        if (near_lamps && CUTS_UNEVEN_FOG) {
            note_unevenness(mixture, amount, inside);
        }
        return;
    }

    // A soft volume's density comes to a peak, which a thick one shows if it is sampled coarsely.
    float peak = min(abs(volume.density) * length_m, 1.0) * min(volume.edge_fade, 1.0);
    float panels = panels_for((1.0 + peak) * half_sizes);
    if (volume.density_texture != BRUME_NONE) {
        panels = max(panels, panels_for_detail(half_sizes, inside));
    }
    vec2 height =
        vec2(dot(ray.origin - volume.center, brume_frame.up), dot(ray.direction, brume_frame.up));
    float panel_m = length_m / panels;
    float profile = 0.0;
    float lit_profile = 0.0;
    vec2 moments = vec2(0.0); // In panels from the middle.
    [[dont_unroll]] for (float panel = 0.0; panel < panels; ++panel) {
        vec2 distance_m = inside.x + (panel + nodes) * panel_m;
        vec2 pair =
            built_in_profile(volume, local, pixel, distance_m, height.x + height.y * distance_m);
        profile += pair.x + pair.y;
        vec2 place = panel + nodes - 0.5 * panels;
        moments += vec2(dot(pair, place), dot(pair, place * place));
        pair = min(pair, brume_frame.lit_density_cap / abs(volume.density));
        lit_profile += pair.x + pair.y;
    }
    float density = volume.density * profile / (2.0 * panels);
    float lit_share = profile > 0.0 ? lit_profile / profile : 1.0;
    Volume again = load_volume(index);
    // Fog that shades itself is lit where it really lies, and not evenly along the stretch.
    vec2 where = inside;
    if (HAS_SELF_SHADOW && brume_frame.traced_share > 0.0 && density > 0.0 &&
        again.density_texture != BRUME_NONE) {
        vec2 layer = layer_like(profile, moments);
        float half_length = min(0.5 * max(layer.y, 0.5), 0.5 * panels - abs(layer.x));
        where = inside.x + (0.5 * panels + layer.x + vec2(-half_length, half_length)) * panel_m;
    }
    add_to(mixture, density * (HAS_SELF_SHADOW ? length_m / max(where.y - where.x, 1e-20) : 1.0),
           where, span, lit_share * again.albedo, lit_share * again.emission);
    note_edges(mixture, density * length_m, inside, span, thick);
    if (near_lamps && CUTS_UNEVEN_FOG && again.density_texture != BRUME_NONE && density != 0.0) {
        note_unevenness(mixture, again.density * length_m, inside);
    }
}

#endif
