// A sea of mist whose swell and wisps drift with the wind. Lengths are metres.
shader_type fog;

uniform float density : hint_range(0.0, 0.5) = 0.09;
uniform float level : hint_range(-20.0, 60.0) = 16.5; // The mean height of its top.
uniform float swell_height : hint_range(1.0, 80.0) = 44.0;
uniform float swell_length : hint_range(10.0, 400.0) = 190.0;
uniform float softness : hint_range(0.1, 20.0) = 2.3; // The height in which it thins by e.
uniform vec3 wind = vec3(1.5, -0.2, 0.8);
uniform vec3 sun_direction = vec3(0.0, -1.0, 0.0);
uniform vec3 shade_color : source_color = vec3(0.24, 0.35, 0.47);
uniform sampler3D noise : repeat_enable;

float mist_at(vec3 position) {
    vec3 place = (position - wind * TIME) / swell_length;
    float swell = texture(noise, place).r - 0.5;
    // The same noise again: turned to hide its tiling, finer, flattened, and slowly churning.
    vec3 turned = vec3(0.8 * place.x + 0.6 * place.z, place.y, 0.8 * place.z - 0.6 * place.x);
    float wisps = texture(noise, turned * vec3(1.7, 4.0, 2.3) + 0.1 * swell + 0.004 * TIME).r - 0.5;
    float above_top = position.y - level - swell_height * (swell + 0.7 * wisps);
    return density / (1.0 + exp(above_top / softness));
}

void fog() {
    DENSITY = mist_at(WORLD_POSITION);

    // One look towards the sun shades the far side of each billow, which the sky then turns blue.
    float sunlight = exp(-60.0 * mist_at(WORLD_POSITION - 9.0 * normalize(sun_direction)));
    ALBEDO = vec3(0.1 + 0.8 * sunlight);
    EMISSION = shade_color;
}
