// Which lamps and volumes a workgroup's rays can meet, slice by slice.
//
// The CPU has binned them coarsely on screen. The group tests its bin's lists against the bundle of
// its own rays, and keeps a bit for each entry and slice in shared memory. When a list is too long
// for that, a bit stands for a run of neighbours, so there is no limit and no sudden cliff.
#ifndef BRUME_CULLING_GLSL
#define BRUME_CULLING_GLSL

#ifndef CULLING_THREADS
#define CULLING_THREADS GROUP_THREADS
#endif

// A first row for the whole ray, and then one for each two slices: those are what a subgroup of 32
// takes in the grid, so its threads walk one list in step. Each row has the lamps' words and then
// the volumes'.
shared uint masks[MASK_WORDS];

struct BinList {
    uint first; // In brume_words.
    uint count;
    uint first_word;
    uint run_shift; // A bit stands for 2^run_shift entries.
};

// The group's lists are in shared memory only so that they take no registers.
const uint LAMPS = 0u;
const uint VOLUMES = 1u;
shared BinList lists[2];

uint mask_row(uint row) {
    return row * (pass.medium.lamp_mask_words + pass.medium.volume_mask_words);
}

uvec2 rows_of_slices(uvec2 slices) {
    return 1u + slices / MASK_ROW_SLICES;
}

uvec2 rows_of(vec2 span) {
    return rows_of_slices(uvec2(brume_slice_at(span.x), brume_slice_at(span.y)));
}

uvec2 whole_ray_rows() {
    return uvec2(0u);
}

uint mask_word(uvec2 rows, uint word) {
    uint bits = masks[mask_row(rows.x) + word];
    [[dont_unroll]] for (uint row = rows.x; row < rows.y;) {
        bits |= masks[mask_row(++row) + word];
    }
    return bits;
}

BinList bin_list(uint table, uint first_word, uint word_count, uvec2 tile) {
    BinList list = BinList(0u, 0u, first_word, 0u);
    if (word_count > 0u) {
        uvec2 bin = tile >> pass.medium.bin_shift;
        uint entry = table + bin.y * pass.medium.bins_per_row + bin.x;
        list.first = brume_words[entry];
        list.count = brume_words[entry + 1u] - list.first;
        while (list.count > (32u * word_count) << list.run_shift) {
            ++list.run_shift;
        }
    }
    return list;
}

// The first step; a barrier must follow it.
void begin_tile(uvec2 tile) {
    if (HAS_LAMPS || HAS_VOLUMES) {
        [[dont_unroll]] for (uint i = gl_LocalInvocationIndex;
                             i < mask_row(MASK_ROWS(brume_frame.slice_count));
                             i += CULLING_THREADS) {
            masks[i] = 0u;
        }
        if (gl_LocalInvocationIndex == LAMPS) {
            lists[LAMPS] = bin_list(pass.medium.lamp_bins, 0u, pass.medium.lamp_mask_words, tile);
        } else if (gl_LocalInvocationIndex == VOLUMES) {
            lists[VOLUMES] = bin_list(pass.medium.volume_bins, pass.medium.lamp_mask_words,
                                      pass.medium.volume_mask_words, tile);
        }
    }
}

// At distance d, every ray of the bundle is within radius + spread * d of its axis at distance d.
struct Bundle {
    BrumeRay axis;
    float radius;
    float spread;
};

Bundle bundle_between(vec2 first_pixel, vec2 last_pixel) {
    BrumeRay axis = brume_ray_through(0.5 * (first_pixel + last_pixel));
    vec2 reach = 0.5 * distance(first_pixel, last_pixel) * brume_frame.pixel_footprint;
    return Bundle(axis, reach.x, reach.y / max(axis.stretch - reach.y, 1.0));
}

// How much to grow something within a ball so that the axis meets it wherever any ray does.
float margin_for(Bundle bundle, vec3 center, float radius) {
    float farthest = min(distance(center, bundle.axis.origin) + radius + bundle.radius,
                         brume_frame.max_distance);
    return bundle.radius + (bundle.spread + 1e-5) * farthest;
}

vec2 lamp_span(BrumeLight lamp, Bundle bundle) {
    float margin = margin_for(bundle, lamp.position, lamp.range);
    BrumeFlyby flyby = brume_flyby(bundle.axis, lamp.position);
    vec2 span = brume_span_in_ball(flyby, lamp.range + margin) + flyby.closest_m;
    if (lamp.cos_outer > 0.0) {
        // Moving a cone's apex back moves its side out.
        float setback = margin * inversesqrt(max(1.0 - lamp.cos_outer * lamp.cos_outer, 1e-8));
        flyby = brume_flyby(bundle.axis, lamp.position - lamp.direction * setback);
        span = brume_overlap(
            span, brume_span_in_cone(flyby, bundle.axis.direction, lamp.direction, lamp.cos_outer) +
                      flyby.closest_m);
    }
    return span;
}

// How far shade is traced from a point that is `distance_m` from the camera.
float traced_reach(float distance_m) {
    return brume_frame.traced_share * clamp(distance_m, LEAST_TRACED_DISTANCE,
                                            brume_frame.fog_map_reach + LEAST_TRACED_DISTANCE);
}

vec2 volume_span(Volume volume, Bundle bundle) {
    if (volume.shape == SHAPE_WORLD) {
        return vec2(0.0, BRUME_FAR);
    }
    vec3 local_per_metre =
        vec3(length(volume.local_x), length(volume.local_y), length(volume.local_z));
    float margin = margin_for(bundle, volume.center, volume.bounding_radius);
    if (HAS_SELF_SHADOW) {
        // It may shade a point from this far away.
        margin += traced_reach(length(volume.center) + volume.bounding_radius) /
                  (1.0 - brume_frame.traced_share);
    }
    vec3 h = volume.half_size + margin * local_per_metre;
    LocalRay local = to_local(volume, bundle.axis);
    return brume_span_in_box(local.origin, local.direction, -h, h);
}

// Sets an entry's bit in the rows that `span` touches, with `lag` slices more, and in the first.
void mark(vec2 span, BinList list, uint entry, float lag) {
    span = brume_overlap(span, vec2(brume_frame.start_distance, brume_frame.max_distance));
    if (span.x < span.y) {
        uint run = entry >> list.run_shift;
        uint word = list.first_word + (run >> 5);
        uint bit = 1u << (run & 31u);
        uvec2 rows = rows_of_slices(uvec2(brume_slice_at(span.x), brume_slice_at(span.y) + lag));
        [[dont_unroll]] for (uint row = rows.x; row <= rows.y; ++row) {
            atomicOr(masks[mask_row(row) + word], bit);
        }
        atomicOr(masks[word], bit);
    }
}

// The second step, for the rays between two pixels; a barrier must follow it. The last threads of
// the group take the first entries, and leave the first threads free for other work.
void cull(vec2 first_pixel, vec2 last_pixel, float lag) {
    if (!HAS_LAMPS && !HAS_VOLUMES) {
        return;
    }
    uint entry = CULLING_THREADS - 1u - gl_LocalInvocationIndex;
    [[dont_unroll]] for (; entry < lists[LAMPS].count + lists[VOLUMES].count;
                         entry += CULLING_THREADS) {
        Bundle bundle = bundle_between(first_pixel, last_pixel);
        if (HAS_LAMPS && entry < lists[LAMPS].count) {
            mark(lamp_span(brume_load_lamp(brume_words[lists[LAMPS].first + entry]), bundle),
                 lists[LAMPS], entry, lag);
        } else if (HAS_VOLUMES) {
            uint own = entry - lists[LAMPS].count;
            mark(volume_span(load_volume(brume_words[lists[VOLUMES].first + own]), bundle),
                 lists[VOLUMES], own, lag);
        }
    }
}

// Walks the entries of a list that are marked in some rows, in the list's order.
struct Cursor {
    uint bits; // What is left of the word that holds the last entry's.
    uint next; // The entry after the last.
};

const Cursor CURSOR_START = Cursor(0u, 0u);

bool next_candidate(uint which, uvec2 rows, inout Cursor cursor, out uint object) {
    BinList list = lists[which];
    uint run = cursor.next >> list.run_shift;
    if (cursor.next == run << list.run_shift) { // The last run is done.
        uint word = (run + 31u) / 32u;
        while (cursor.bits == 0u && (32u * word) << list.run_shift < list.count) {
            cursor.bits = mask_word(rows, list.first_word + word++);
        }
        cursor.next = cursor.bits != 0u
                          ? (32u * (word - 1u) + uint(findLSB(cursor.bits))) << list.run_shift
                          : list.count;
        cursor.bits &= cursor.bits - 1u;
    }
    if (cursor.next >= list.count) {
        return false;
    }
    object = brume_words[list.first + cursor.next++];
    return true;
}

bool meets_volumes(uvec2 rows) {
    Cursor cursor = CURSOR_START;
    uint volume;
    return HAS_VOLUMES && next_candidate(VOLUMES, rows, cursor, volume);
}

#endif
