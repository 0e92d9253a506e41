// What WGSL has no word for, or spells very differently.
shader_type fog;

uniform int steps = 2;
uniform sampler2D flat_noise : repeat_enable, filter_linear_mipmap;
uniform sampler3D noise : filter_nearest;
uniform sampler2DArray layers;
uniform samplerCube sky;

void fog() {
    float sum = 0.0;
    switch (steps % 3) {
        case 2:
            sum += textureLod(flat_noise, UVW.xy, 1.0).r + textureGather(flat_noise, UVW.xy).g;
        case 1:
            sum += texelFetch(noise, textureSize(noise, 0) / 2, 0).r;
            break;
        default:
            sum += texture(layers, UVW).r + texture(sky, UVW).r;
    }
    DENSITY = isnan(sum) || isinf(sum) ? 0.0 : sum;
}
