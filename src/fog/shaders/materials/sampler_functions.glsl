// GLSL's texture functions for one sampler type. shader_support.glsl includes this once for each.

// A fog shader's sampler is a plain value, so it can be passed and indexed freely. `mode` and
// `unbound` come from its hints, and are constants once the driver has inlined the calls.
struct GD_SAMPLER {
    uint slot;
    uint mode; // As in a sampler's name.
    vec4 unbound;
};

vec4 gd_read(GD_SAMPLER s, sampler filtering, GD_POSITION at, float lod) {
#define READ(image) textureLod(GD_IMAGE(image, filtering), at, lod)
    GD_RETURN_FROM_SLOT(s.slot, READ)
#undef READ
    return s.unbound;
}

vec4 gd_textureLod(GD_SAMPLER s, GD_POSITION at, float lod) {
#define TRY(m)                                         \
    if (s.mode == m) {                                 \
        return gd_read(s, brume_sampler_##m, at, lod); \
    }
    GD_MODES(TRY)
#undef TRY
    return s.unbound;
}

// There are no derivatives to choose a level by, or to bias.
vec4 gd_texture(GD_SAMPLER s, GD_POSITION at) {
    return gd_textureLod(s, at, 0.0);
}

vec4 gd_texture(GD_SAMPLER s, GD_POSITION at, float bias) {
    return gd_texture(s, at);
}

vec2 gd_textureQueryLod(GD_SAMPLER s, GD_GRADIENT at) {
    return vec2(0.0);
}

int gd_textureQueryLevels(GD_SAMPLER s) {
#define READ(image) textureQueryLevels(GD_IMAGE(image, brume_nearest_sampler))
    GD_RETURN_FROM_SLOT(s.slot, READ)
#undef READ
    return 1;
}

GD_SIZE gd_base_size(GD_SAMPLER s) {
#define READ(image) textureSize(GD_IMAGE(image, brume_nearest_sampler), 0)
    GD_RETURN_FROM_SLOT(s.slot, READ)
#undef READ
    return GD_SIZE(1);
}

// Worked out here, because lavapipe answers wrongly when the level differs between invocations.
GD_SIZE gd_textureSize(GD_SAMPLER s, int lod) {
    GD_SIZE halvings = GD_SIZE(gd_clamp_index(lod, gd_textureQueryLevels(s)));
#ifdef GD_HAS_LAYERS
    halvings.z = 0;
#endif
    return max(gd_base_size(s) >> halvings, 1);
}

vec4 gd_textureGrad(GD_SAMPLER s, GD_POSITION at, GD_GRADIENT dx, GD_GRADIENT dy) {
#ifdef GD_HAS_FETCH
    GD_GRADIENT texels = GD_GRADIENT(gd_base_size(s));
#else // A cube's face spans twice the direction's largest component.
    float texels = 0.5 * gd_base_size(s).x / max(abs(at.x), max(abs(at.y), abs(at.z)));
#endif
    float footprint = max(length(dx * texels), length(dy * texels));
    return gd_textureLod(s, at, log2(max(footprint, 1.0)));
}

#ifdef GD_HAS_FETCH
vec4 gd_texelFetch(GD_SAMPLER s, GD_SIZE texel, int lod) {
    int level = gd_clamp_index(lod, gd_textureQueryLevels(s));
    GD_SIZE inside = clamp(texel, GD_SIZE(0), gd_textureSize(s, level) - 1);
#define READ(image) texelFetch(GD_IMAGE(image, brume_nearest_sampler), inside, level)
    GD_RETURN_FROM_SLOT(s.slot, READ)
#undef READ
    return s.unbound;
}
#endif

#ifdef GD_HAS_GATHER
// GLSL needs the channel as a constant. The driver drops the three that are not asked for.
vec4 gd_gather(GD_SAMPLER s, sampler filtering, GD_POSITION at, int channel) {
#define GATHER(image, c) textureGather(GD_IMAGE(image, filtering), at, c)
#define READ(image) \
    mat4(GATHER(image, 0), GATHER(image, 1), GATHER(image, 2), GATHER(image, 3))[channel]
    GD_RETURN_FROM_SLOT(s.slot, READ)
#undef READ
#undef GATHER
    return vec4(s.unbound[channel]);
}

vec4 gd_textureGather(GD_SAMPLER s, GD_POSITION at, int channel) {
    if ((s.mode & SAMPLER_REPEAT) != 0u) {
        return gd_gather(s, brume_sampler_4, at, channel & 3);
    }
    return gd_gather(s, brume_nearest_sampler, at, channel & 3);
}

vec4 gd_textureGather(GD_SAMPLER s, GD_POSITION at) {
    return gd_textureGather(s, at, 0);
}
#endif

#ifdef GD_HAS_PROJECTION
vec4 gd_textureProjLod(GD_SAMPLER s, vec4 at, float lod) {
    return gd_textureLod(s, GD_POSITION(at) / at.w, lod);
}

vec4 gd_textureProj(GD_SAMPLER s, vec4 at) {
    return gd_textureProjLod(s, at, 0.0);
}

vec4 gd_textureProj(GD_SAMPLER s, vec4 at, float bias) {
    return gd_textureProj(s, at);
}

vec4 gd_textureProjGrad(GD_SAMPLER s, vec4 at, GD_GRADIENT dx, GD_GRADIENT dy) {
    return gd_textureGrad(s, GD_POSITION(at) / at.w, dx, dy);
}
#endif

#undef GD_MODES
#undef GD_SAMPLER
#undef GD_IMAGE
#undef GD_RETURN_FROM_SLOT
#undef GD_POSITION
#undef GD_SIZE
#undef GD_GRADIENT
#undef GD_HAS_GATHER
#undef GD_HAS_FETCH
#undef GD_HAS_LAYERS
#undef GD_HAS_PROJECTION
