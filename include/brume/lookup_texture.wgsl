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
    tint_exponents: vec3f,
    near_share: f32,
    far_share: f32,
    share_per_octave: f32,
    padding: vec2f,
}

fn brume_lookup_place(constants: BrumeLookup, position: vec3f) -> vec4f {
    let from_eye = vec4f(position - constants.eye, 1.0);
    let uv = vec2f(dot(constants.u_row, from_eye), dot(constants.v_row, from_eye)) /
             max(dot(constants.divisor_row, from_eye), 1e-9);
    let depth = max(dot(constants.depth_row, from_eye), 1e-30);
    let octaves = log2(depth);
    let w = constants.near_share * min(exp2(octaves * constants.inverse_spread), 1.0) +
            clamp(octaves * constants.share_per_octave, 0.0, constants.far_share);
    return vec4f(min(uv, constants.last_uv), w, min(depth * constants.fade_in, 1.0));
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

fn brume_transmittance_of(fog: vec4f, constants: BrumeLookup) -> vec3f {
    return exp2(log2(max(fog.a, 1e-37)) * constants.tint_exponents);
}

fn brume_apply_fog(color: vec3f, fog: vec4f, constants: BrumeLookup) -> vec3f {
    return color * brume_transmittance_of(fog, constants) + fog.rgb;
}

fn brume_apply_fog_premultiplied(color: vec4f, fog: vec4f, constants: BrumeLookup) -> vec4f {
    return vec4f(color.rgb * brume_transmittance_of(fog, constants) + fog.rgb * color.a, color.a);
}

fn brume_apply_fog_additive(color: vec3f, fog: vec4f, constants: BrumeLookup) -> vec3f {
    return color * brume_transmittance_of(fog, constants);
}
