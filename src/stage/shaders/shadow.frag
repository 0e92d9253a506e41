#version 460
// A lookup blends texels up to one away, where a sloping caster lies deeper than the fog just
// behind it. So a face whose dark side the camera sees is drawn nearer the light by that much.
// The lit fog that this darkens is hidden behind the same face.
#include "material.glsl"

// True for a part with an alpha test, or whose back casts no shadow.
layout(constant_id = 0) const bool detailed = false;

layout(location = 3) in vec4 map_clip;
layout(location = 4) flat in vec4 camera_clip;
// The depth of a step towards the light as long as one unit of NDC is wide, at clip w = 1.
layout(location = 5) flat in float depth_per_ndc;

// A steep face, moved further, would shade the rim of the lit face that it joins.
const float most_texels_moved = 4.0;

void main() {
    vec3 ndc = map_clip.xyz / map_clip.w;
    float texel_ndc = dFdx(ndc.x);
    vec2 rise = vec2(dFdx(ndc.z), dFdy(ndc.z));
    if (detailed && (textured_color().a < instances[instance_index].alpha_cutoff ||
                     (instances[instance_index].back == back_absent && is_hidden_side()))) {
        discard;
    }
    vec3 to_camera = camera_clip.xyz - camera_clip.w * ndc;
    bool shows_dark_side = to_camera.z * texel_ndc < dot(rise, to_camera.xy);
    float texel_depth = texel_ndc * depth_per_ndc / map_clip.w;
    // The tenth of a texel covers the rounding of 16-bit depth.
    float moved =
        min(abs(rise.x) + abs(rise.y) + 0.1 * texel_depth, most_texels_moved * texel_depth);
    gl_FragDepth = clamp(gl_FragCoord.z + (shows_dark_side ? moved : 0.0), 0.0, 1.0);
}
