// A sea of mist whose swell and wisps drift with the wind. Lengths are metres.
shader_type fog;

uniform float density : hint_range(0.0, 0.5) = 0.09;
uniform float level : hint_range(-20.0, 60.0) = 16.5; // The mean height of its top.
uniform float swell_height : hint_range(1.0, 80.0) = 42.0;
uniform float swell_length : hint_range(10.0, 400.0) = 150.0;
uniform float softness : hint_range(0.1, 20.0) = 2.2; // Above the top, it thins by e in this height.
uniform vec3 wind = vec3(1.5, -0.2, 0.8);
uniform vec3 sun_direction = vec3(0.0, -1.0, 0.0);
uniform vec3 shade_color : source_color = vec3(0.24, 0.35, 0.47);
uniform sampler3D noise : repeat_enable;

float mist_at(vec3 position) {
    vec3 place = (position - wind * TIME) / swell_length;
    float swell = texture(noise, place).r - 0.5;
    // The same noise again: finer, drawn out into sheets, bent by the swell, and slowly churning.
    float wisps = texture(noise, place * vec3(3.0, 5.0, 3.5) + 0.1 * swell + 0.004 * TIME).r - 0.5;
    float above_top = position.y - level - swell_height * (swell + 0.8 * wisps);
    return density / (1.0 + exp(above_top / softness));
}

void fog() {
    DENSITY = mist_at(WORLD_POSITION);

    // One look towards the sun shades the far side of each billow, which the sky then turns blue.
    float sunlight = exp(-60.0 * mist_at(WORLD_POSITION - 9.0 * normalize(sun_direction)));
    ALBEDO = vec3(0.1 + 0.65 * sunlight);
    EMISSION = shade_color;
}
