/* What libbrume and libbrume-compiler share: results, and the description of a fog shader.
 * Include <brume/brume.h> or <brume/compiler.h>, not this. */
#ifndef BRUME_COMMON_H
#define BRUME_COMMON_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BRUME_BUILDING_SHARED)
#define BRUME_API __declspec(dllexport)
#elif defined(__GNUC__)
#define BRUME_API __attribute__((visibility("default")))
#else
#define BRUME_API
#endif

/* Defines `brume_NAME brume_default_NAME(void)`. It is inline so that the size it passes is the one
 * that the host was compiled with, whichever version of the library it later runs against. */
#define BRUME_DEFINE_DEFAULT(name)                          \
    static inline brume_##name brume_default_##name(void) { \
        brume_##name value;                                 \
        brume_init_##name(&value, sizeof value);            \
        return value;                                       \
    }

typedef enum brume_result {
    BRUME_SUCCESS = 0,
    BRUME_ERROR_INVALID_ARGUMENT = 1, /* A value is wrong in itself. */
    BRUME_ERROR_LIMIT = 2,            /* Past a limit of brume, the context or the device. */
    BRUME_ERROR_OUT_OF_MEMORY = 3,    /* On the host or on the device. */
    BRUME_ERROR_VULKAN = 4,           /* Another Vulkan call failed; the message says which. */
    BRUME_ERROR_BAD_PACK = 5,
    BRUME_ERROR_SHADER = 6, /* A fog shader does not compile. */
    BRUME_RESULT_MAX_ENUM = 0x7FFFFFFF
} brume_result;

/* Why a call failed. Every `error` parameter may be null, and is written only on failure. */
typedef struct brume_error {
    brume_result result;
    /* The refused member as a path without indices, such as "lights.range" or "fog.density", or
     * empty. For a uniform it is "volumes.uniforms.NAME" or "globals.NAME". */
    char field[128];
    int32_t index;    /* Into the path's first array, or -1. */
    char reason[256]; /* What is wrong with it: "must be above 0, not -2". */
    char
        message[400]; /* All of the above as one line: "lights[3].range must be above 0, not -2". */
} brume_error;

typedef enum brume_uniform_type {
    BRUME_UNIFORM_BOOL = 0,
    BRUME_UNIFORM_INT = 1,
    BRUME_UNIFORM_UINT = 2,
    BRUME_UNIFORM_FLOAT = 3,
    BRUME_UNIFORM_SAMPLER_2D = 4,
    BRUME_UNIFORM_SAMPLER_3D = 5,
    BRUME_UNIFORM_SAMPLER_2D_ARRAY = 6,
    BRUME_UNIFORM_SAMPLER_CUBE = 7,
    BRUME_UNIFORM_TYPE_MAX_ENUM = 0x7FFFFFFF
} brume_uniform_type;

typedef struct brume_enum_option {
    const char* label;
    int32_t value;
} brume_enum_option;

/* A uniform as its shader declares it. The library owns these, and may add members at the end. */
typedef struct brume_uniform_info {
    const char* name;
    const char* group; /* From group_uniforms, such as "Shape.Detail"; empty outside any. */
    brume_uniform_type type;
    uint32_t rows;       /* 3 for a vec3 or a mat3; 1 for a scalar or a sampler. */
    uint32_t columns;    /* 3 for a mat3; 1 for all but matrices. */
    uint32_t array_size; /* 0 when it is not an array. */
    uint32_t is_global;
    uint32_t is_color; /* source_color. */
    /* rows * columns numbers, column by column, colours linear. Null for a sampler. */
    const double* default_values;
    uint32_t has_range; /* hint_range. */
    double range_min;
    double range_max;
    double range_step;                /* 0 when the hint gives none. */
    const brume_enum_option* options; /* hint_enum. */
    uint32_t option_count;
} brume_uniform_info;

typedef struct brume_shader_info {
    const char* name; /* Its path from the project root, or its file name if outside. */
    const brume_uniform_info* const* uniforms;
    uint32_t uniform_count;
} brume_shader_info;

#endif
