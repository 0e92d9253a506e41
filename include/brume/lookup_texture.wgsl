// The lookup texture for WGSL: put this text before your shader's. lookup_texture.glsl describes
// its use, and shaders/lookup_constants.glsl its constants.

struct BrumeLookup {
    u_row: vec4f,
    v_row: vec4f,
    divisor_row: vec4f,
    depth_row: vec4f,
    eye: vec3f,
    inverse_spread: f32,
    last_uv: vec2f,
    fade_in: f32,
    sky_affect: f32,
}

fn brume_lookup_place(constants: BrumeLookup, position: vec3f) -> vec4f {
    let from_eye = vec4f(position - constants.eye, 1.0);
    let uv = vec2f(dot(constants.u_row, from_eye), dot(constants.v_row, from_eye)) /
             max(dot(constants.divisor_row, from_eye), 1e-9);
    let depth = max(dot(constants.depth_row, from_eye), 1e-30);
    return vec4f(min(uv, constants.last_uv), pow(depth, constants.inverse_spread),
                 min(depth * constants.fade_in, 1.0));
}

fn brume_lookup_fog(fog: texture_3d<f32>, how: sampler, place: vec4f) -> vec4f {
    return mix(vec4f(0.0, 0.0, 0.0, 1.0), textureSampleLevel(fog, how, place.xyz, 0.0), place.w);
}

fn brume_sample_fog(fog: texture_3d<f32>, how: sampler, constants: BrumeLookup,
                    position: vec3f) -> vec4f {
    return brume_lookup_fog(fog, how, brume_lookup_place(constants, position));
}

fn brume_sample_sky_fog(fog: texture_3d<f32>, how: sampler, constants: BrumeLookup,
                        position: vec3f) -> vec4f {
    let uv = brume_lookup_place(constants, position).xy;
    return brume_lookup_fog(fog, how, vec4f(uv, 1.0, constants.sky_affect));
}

fn brume_apply_fog(color: vec3f, fog: vec4f) -> vec3f {
    return color * fog.a + fog.rgb;
}

fn brume_apply_fog_premultiplied(color: vec4f, fog: vec4f) -> vec4f {
    return vec4f(color.rgb * fog.a + fog.rgb * color.a, color.a);
}

fn brume_apply_fog_additive(color: vec3f, fog: vec4f) -> vec3f {
    return color * fog.a;
}
