// The tone mappers: from exposed linear light to linear light of 0 to 1. Where one takes a `white`,
// that value becomes 1, and 0 stands for the curve's own.

vec3 reinhard(vec3 color, float white) {
    return color / (1.0 + color) * (white > 0.0 ? 1.0 + color / (white * white) : vec3(1.0));
}

// John Hable's curve, with the constants of his talk on Uncharted 2.
vec3 hable_curve(vec3 x) {
    const float shoulder = 0.22;
    const float slope = 0.3;
    const float angle = 0.1;
    const float toe = 0.2;
    const vec2 toe_ratio = vec2(0.01, 0.3);
    return (x * (shoulder * x + angle * slope) + toe * toe_ratio.x) /
               (x * (shoulder * x + slope) + toe * toe_ratio.y) -
           toe_ratio.x / toe_ratio.y;
}

vec3 filmic(vec3 color, float white) {
    return max(hable_curve(min(color, 1e9)), 0.0) / hable_curve(vec3(white > 0.0 ? white : 11.2));
}

vec3 aces_curve(vec3 v) {
    return (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
}

// Stephen Hill's fit of the ACES reference and output transforms. Rows are written as columns, so
// vectors multiply from the left.
vec3 aces(vec3 color, float white) {
    const mat3 rendering_from_srgb =
        mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const mat3 srgb_from_output =
        mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    vec3 v = aces_curve(min(color, 1e4) * rendering_from_srgb);
    v /= white > 0.0 ? max(aces_curve(vec3(white)), 1e-9) : vec3(1.0);
    return clamp(v * srgb_from_output, 0.0, 1.0);
}

// Troy Sobotka's AgX: pull the primaries towards white, take 16.5 stops round middle grey through
// an S-curve, and push them out again. Bright colours so fade to white and keep their hue.
vec3 agx(vec3 color) {
    const mat3 inset = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336,
                            0.0792237, 0.0791661, 0.8791430);
    vec3 x = clamp((log2(max(inset * color, 1e-10) / 0.18) + 10.0) / 16.5, 0.0, 1.0);
    // The curve passes through middle grey at one half with slope 2, and through (0, 0) and (1, 1).
    const float pivot = 10.0 / 16.5;
    bvec3 upper = greaterThan(x, vec3(pivot));
    vec3 power = mix(vec3(3.0), vec3(3.25), upper);
    vec3 end = 2.0 * mix(vec3(pivot), vec3(1.0 - pivot), upper);
    vec3 limit = pow(pow(vec3(0.5), -power) - pow(end, -power), -1.0 / power);
    vec3 line = 2.0 * (x - pivot);
    vec3 curve = 0.5 + line / pow(1.0 + pow(abs(line) / limit + 1e-9, power), 1.0 / power);
    return pow(clamp(inverse(inset) * curve, 1e-9, 1.0), vec3(2.2));
}

// AgX as Godot 4.6 shows it: Blender's primaries, and Allen Pestaluky's curve, which keeps middle
// grey. Below that its odds go as a power; above, a Reinhard shoulder of the same slope reaches
// white.
vec3 godot_agx(vec3 color, float white, float contrast) {
    const mat3 inset = mat3(0.544815, 0.140417, 0.088810, 0.373787, 0.754138, 0.178872, 0.081398,
                            0.105445, 0.732318);
    const mat3 outset = mat3(1.964887, -0.299313, -0.164353, -0.855988, 1.326398, -0.238184,
                             -0.108899, -0.027085, 1.402537);
    const float grey = 0.18;
    const float headroom = 1.0 - grey;
    white = white > 0.0 ? max(white, 1.0) : 16.29;
    vec3 x = clamp(inset * color, 1e-10, white);
    vec3 odds = grey / headroom * pow(min(x / grey, 1.0), vec3(contrast));
    // In units of the headroom, along the tangent at grey.
    vec3 rise = contrast * max(x - grey, 0.0);
    vec3 shoulder = headroom * reinhard(rise, contrast * (white - grey));
    return max(outset * (odds / (1.0 + odds) + shoulder), 0.0);
}
