// View rays, distances along them, and clipping them to shapes. GLSL and HLSL.
#ifndef BRUME_RAYS_GLSL
#define BRUME_RAYS_GLSL

#define BRUME_FAR 1e30

struct BrumeRay {
    vec3 origin;
    vec3 direction; // Of length 1.
    float stretch;  // Distance along the ray per metre of view depth.
};

BrumeRay brume_ray_through(vec2 pixel) {
    vec3 direction = brume_frame.ray_direction + pixel.x * brume_frame.ray_direction_dx +
                     pixel.y * brume_frame.ray_direction_dy;
    float length_squared = dot(direction, direction);
    float inverse_length = inversesqrt(length_squared);
    BrumeRay ray;
    ray.origin = brume_frame.ray_origin + pixel.x * brume_frame.ray_origin_dx +
                 pixel.y * brume_frame.ray_origin_dy;
    ray.direction = direction * inverse_length;
    ray.stretch = length_squared * inverse_length;
    return ray;
}

// Where the fog ends on a ray that meets a surface.
float brume_fog_end(BrumeRay ray, float nearness) {
    float to_surface = (1.0 / nearness - brume_frame.nearness_bias) * ray.stretch;
    return clamp(to_surface, brume_frame.start_distance, brume_frame.max_distance);
}

float brume_slice_at(float distance_m) {
    float beyond_start = max(distance_m - brume_frame.start_distance, 0.0);
    float octaves = log2(1.0 + beyond_start / brume_frame.slice_knee);
    return min(octaves * brume_frame.slices_per_octave, brume_frame.last_slice);
}

float brume_distance_at(float slice) {
    float octaves = clamp(slice, 0.0, brume_frame.last_slice) * brume_frame.octaves_per_slice;
    return brume_frame.start_distance + brume_frame.slice_knee * (exp2(octaves) - 1.0);
}

float brume_nonzero(float value) {
    return abs(value) < 1e-20 ? 1e-20 : value;
}

// A span is (first, last) along a ray, and empty unless first < last.
vec2 brume_overlap(vec2 span, vec2 other) {
    return vec2(max(span.x, other.x), min(span.y, other.y));
}

vec2 brume_span_in_box(vec3 origin, vec3 direction, vec3 low, vec3 high) {
    vec3 pace = 1.0 / vec3(brume_nonzero(direction.x), brume_nonzero(direction.y),
                           brume_nonzero(direction.z));
    vec3 at_low = (low - origin) * pace;
    vec3 at_high = (high - origin) * pace;
    vec3 enter = min(at_low, at_high);
    vec3 leave = max(at_low, at_high);
    return vec2(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
}

// Where a x^2 + 2 b x + c is negative. A ray steeper than a cone's side (a < 0) meets both of its
// halves; `keep_ahead` says whether the real one is the second.
vec2 brume_span_in_quadric(float a, float b, float c, bool keep_ahead) {
    float discriminant = b * b - a * c;
    if (discriminant < 0.0 && a >= 0.0) {
        return vec2(BRUME_FAR, -BRUME_FAR);
    }
    // The form of the roots that does not cancel when a is near 0.
    float root = sqrt(max(discriminant, 0.0));
    float q = brume_nonzero(b < 0.0 ? root - b : -root - b);
    float one = q / brume_nonzero(a);
    float other = c / q;
    vec2 roots = vec2(min(one, other), max(one, other));
    if (a > -1e-20) {
        return roots;
    }
    return keep_ahead ? vec2(roots.y, BRUME_FAR) : vec2(-BRUME_FAR, roots.x);
}

#endif
