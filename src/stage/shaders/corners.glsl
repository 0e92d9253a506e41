// Finds the walls that meet the surface in this thread's pixel, from the pixels round it. Needs
// depth_image and normal_image.
#ifndef BRUME_STAGE_CORNERS_GLSL
#define BRUME_STAGE_CORNERS_GLSL

vec2 ndc_of(ivec2 pixel) {
    return (vec2(pixel) + 0.5) / vec2(textureSize(depth_image, 0)) * 2.0 - 1.0;
}

vec3 view_position_at(ivec2 pixel, float depth) {
    vec4 view = globals.view_from_clip * vec4(ndc_of(pixel), depth, 1.0);
    return view.xyz / view.w;
}

vec3 normal_at(ivec2 pixel) {
    return texelFetch(normal_image, pixel, 0).xyz * 2.0 - 1.0;
}

// The move that puts `position + lift` at least `clearance` from such walls, and then from its own
// surface too. It is zero where no wall is that near.
vec3 step_from_walls(vec3 position, vec3 normal, vec3 lift, float clearance) {
    const float flattest_corner_cosine = 0.95;
    const float most_pixels = 64.0;
    const ivec2 ways[8] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

    ivec2 last = textureSize(depth_image, 0) - 1;
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), last);
    float own_depth = texelFetch(depth_image, pixel, 0).r;
    float pixel_metres = distance(view_position_at(pixel, own_depth),
                                  view_position_at(pixel + ivec2(0, 1), own_depth));
    float reach = clearance + length(lift);
    int radius = int(ceil(min(reach / pixel_metres, most_pixels)));

    vec3 step = vec3(0.0);
    for (int i = 0; i < ways.length(); ++i) {
        ivec2 there = clamp(pixel + ways[i] * radius, ivec2(0), last);
        vec3 wall_normal = normal_at(there);
        float cosine = dot(wall_normal, normal);
        if (cosine > flattest_corner_cosine) {
            continue;
        }
        float depth = texelFetch(depth_image, there, 0).r;
        vec3 from_wall = position - mat3(globals.world_from_view) * view_position_at(there, depth);
        // In a corner each face is in front of the other.
        if (depth > 0.0 && dot(from_wall, normal) < 0.0 &&
            dot(from_wall, wall_normal) > -0.5 * clearance) {
            float missing = clearance - dot(from_wall + lift + step, wall_normal);
            step += (wall_normal - cosine * normal) *
                    (max(missing, 0.0) / max(1.0 - cosine * cosine, 0.1));
        }
    }
    return step == vec3(0.0) ? step : step + normal * max(clearance - dot(lift, normal), 0.0);
}

#endif
