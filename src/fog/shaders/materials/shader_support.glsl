// What translated fog shaders call. Its names begin with gd_, which the compiler strips from
// messages.

// For `= {}`: variables start at zero, so that no driver meets an undefined value.
#extension GL_EXT_null_initializer : enable

const float gd_PI = 3.14159265358979324;
const float gd_TAU = 6.28318530717958648;
const float gd_E = 2.71828182845904524;

int gd_clamp_index(int index, int count) {
    return clamp(index, 0, count - 1);
}

int gd_clamp_index(uint index, int count) {
    return int(min(index, uint(count - 1)));
}

// Iterations left in this call of fog(), for loops that are not known to end soon.
int gd_loop_budget;

bool gd_keep_looping(bool condition, int iteration_cost) {
    bool goes_on = condition && gd_loop_budget > 0;
    gd_loop_budget -= goes_on ? iteration_cost : 0;
    return goes_on;
}

// GLSL leaves swapped edges undefined; shaders expect a falling ramp.
#define DEFINE_SMOOTHSTEP(Edge, Value)                       \
    Value gd_smoothstep(Edge from, Edge to, Value x) {       \
        Value t = clamp((x - from) / (to - from), 0.0, 1.0); \
        return t * t * (3.0 - 2.0 * t);                      \
    }
DEFINE_SMOOTHSTEP(float, float)
DEFINE_SMOOTHSTEP(float, vec2)
DEFINE_SMOOTHSTEP(float, vec3)
DEFINE_SMOOTHSTEP(float, vec4)
DEFINE_SMOOTHSTEP(vec2, vec2)
DEFINE_SMOOTHSTEP(vec3, vec3)
DEFINE_SMOOTHSTEP(vec4, vec4)
#undef DEFINE_SMOOTHSTEP

// The compiler defines GD_MODES_TYPE for each sampler type that is in use.

#ifdef GD_MODES_2D
#define GD_MODES GD_MODES_2D
#define GD_SAMPLER gd_sampler2D
#define GD_IMAGE sampler2D
#define GD_RETURN_FROM_SLOT RETURN_FROM_2D_SLOT
#define GD_POSITION vec2
#define GD_SIZE ivec2
#define GD_GRADIENT vec2
#define GD_HAS_GATHER
#define GD_HAS_FETCH
#define GD_HAS_PROJECTION
#include "sampler_functions.glsl"

vec4 gd_textureProjLod(gd_sampler2D s, vec3 at, float lod) {
    return gd_textureLod(s, at.xy / at.z, lod);
}
vec4 gd_textureProj(gd_sampler2D s, vec3 at) {
    return gd_textureProjLod(s, at, 0.0);
}
vec4 gd_textureProj(gd_sampler2D s, vec3 at, float bias) {
    return gd_textureProj(s, at);
}
vec4 gd_textureProjGrad(gd_sampler2D s, vec3 at, vec2 dx, vec2 dy) {
    return gd_textureGrad(s, at.xy / at.z, dx, dy);
}
#endif

#ifdef GD_MODES_3D
#define GD_MODES GD_MODES_3D
#define GD_SAMPLER gd_sampler3D
#define GD_IMAGE sampler3D
#define GD_RETURN_FROM_SLOT RETURN_FROM_3D_SLOT
#define GD_POSITION vec3
#define GD_SIZE ivec3
#define GD_GRADIENT vec3
#define GD_HAS_FETCH
#define GD_HAS_PROJECTION
#include "sampler_functions.glsl"
#endif

#ifdef GD_MODES_2D_ARRAY
#define GD_MODES GD_MODES_2D_ARRAY
#define GD_SAMPLER gd_sampler2DArray
#define GD_IMAGE sampler2DArray
#define GD_RETURN_FROM_SLOT RETURN_FROM_ARRAY_SLOT
#define GD_POSITION vec3
#define GD_SIZE ivec3
#define GD_GRADIENT vec2
#define GD_HAS_LAYERS
#define GD_HAS_GATHER
#define GD_HAS_FETCH
#include "sampler_functions.glsl"
#endif

#ifdef GD_MODES_CUBE
#define GD_MODES GD_MODES_CUBE
#define GD_SAMPLER gd_samplerCube
#define GD_IMAGE samplerCube
#define GD_RETURN_FROM_SLOT RETURN_FROM_CUBE_SLOT
#define GD_POSITION vec3
#define GD_SIZE ivec2
#define GD_GRADIENT vec3
#define GD_HAS_GATHER
#include "sampler_functions.glsl"
#endif
