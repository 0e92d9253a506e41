/* libbrume-compiler: turns Godot fog shaders into a pack that brume_create_pack loads. It needs no
 * GPU and no Vulkan. docs/fog-shaders.md describes the language.
 *
 * A game can compile at build time with `brume compile` and ship without this library. Calls may
 * run on any threads at once. All text is UTF-8. */
#ifndef BRUME_COMPILER_H
#define BRUME_COMPILER_H

#include <brume/common.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BRUME_MAX_SHADERS 256 /* In one pack. */

typedef struct brume_shader_source {
    uint32_t struct_size;
    /* The shader's path. Diagnostics give it, and relative includes start at its folder. Required.
     * The pack holds only the part below `project_root`. */
    const char* name;
    const char* text; /* Default null: read `name`, in the same way as an include. */
    size_t text_size; /* In bytes. */
    /* The folder that res:// and asset:// stand for. Default null: the nearest folder on disk at or
     * above the shader with a project.godot, else (and always with `read_file`) the shader's own.
     */
    const char* project_root;
} brume_shader_source;

/* Finds the file at `path`: the including file's folder, or the project root, joined with the
 * include's path, with "." and ".." worked out. Returns 0 if there is none. The text is copied
 * before the next call. It runs on the thread that called brume_compile. */
typedef int (*brume_read_file_fn)(void* user, const char* path, const char** text,
                                  size_t* text_size);

/* What to say of the things that brume accepts and Godot 4.6 refuses, such as `float x = 1;`. */
typedef enum brume_godot_rules {
    BRUME_GODOT_RULES_WARN = 0,
    BRUME_GODOT_RULES_ENFORCE = 1, /* Each is an error. */
    BRUME_GODOT_RULES_IGNORE = 2,
    BRUME_GODOT_RULES_MAX_ENUM = 0x7FFFFFFF
} brume_godot_rules;

typedef struct brume_compile_desc {
    uint32_t struct_size;
    const brume_shader_source* shaders; /* In the order that brume_volume::shader counts. */
    uint32_t shader_count;
    brume_read_file_fn read_file; /* Default null: files are read from disk. */
    void* read_file_user;
    /* GLSL 4.60 that defines `float visibility(uint light, vec3 position)`: 1 where the world
     * position sees the light, 0 in shadow. It may begin with #extension lines, has no #version,
     * and keeps its descriptors in set 2. Its names are its own. Null-terminated. Default none. */
    const char* visibility_glsl;
    const char* visibility_name; /* For diagnostics, and to find its includes by. Default
                                    "visibility.glsl". */
    uint32_t check_only;         /* Give diagnostics and uniforms but no pack, sooner. Default 0. */
    uint32_t padding;            /* Never read: a host built for 0.1 may leave anything here. */
    brume_godot_rules godot_rules; /* Default WARN. */
} brume_compile_desc;

typedef enum brume_severity {
    BRUME_SEVERITY_WARNING = 0,
    BRUME_SEVERITY_ERROR = 1,
    BRUME_SEVERITY_MAX_ENUM = 0x7FFFFFFF
} brume_severity;

/* The library owns these, and may add members at the end. */
typedef struct brume_diagnostic {
    brume_severity severity;
    uint32_t shader;  /* An index into the desc's shaders; UINT32_MAX for visibility_glsl. */
    const char* file; /* The shader's name, or the path of an include. */
    uint32_t line;    /* From 1; 0 when it is about the whole file. */
    const char* message;
    const char* source_line; /* As the author wrote it; empty when `line` is 0. */
    /* "file:line: error: message", then the source line, each ending in a line feed. */
    const char* text;
} brume_diagnostic;

/* What brume_compile made. Everything that it points to lives as long as it does. */
typedef struct brume_compilation {
    /* By shader. A shader stops at its first error, but lists all that Godot refuses. */
    const brume_diagnostic* const* diagnostics;
    uint32_t diagnostic_count;
    const void* pack_bytes; /* Null after an error, and with check_only. */
    size_t pack_byte_count;
    const brume_shader_info* const* shaders; /* One for each source; none after an error. */
    uint32_t shader_count;
    const char* const* files; /* Every path read or looked for: what to watch for changes. */
    uint32_t file_count;
} brume_compilation;

/* Compiles the shaders into one pack, on up to four threads that end before it returns.
 *
 * With BRUME_SUCCESS and with BRUME_ERROR_SHADER, `*compilation` is set and must be destroyed; the
 * error's message is then the first error among the diagnostics. Otherwise it is null. */
BRUME_API brume_result brume_compile(const brume_compile_desc* desc,
                                     brume_compilation** compilation, brume_error* error);

typedef struct brume_uniform_numbers {
    const char* name;
    const double* numbers;
    uint32_t number_count;
} brume_uniform_numbers;

/* The diagnostics tell of a loop that is cut short with a shader's default uniforms. This asks
 * again with a volume's own values, the global ones included, and compiles nothing. Names that the
 * shader lacks are passed over, and one that is given twice may have either value or any between.
 *
 * If a loop can be cut short it returns BRUME_ERROR_LIMIT, and the error's message is the warning.
 * `*iterations`, unless null, becomes the most that all loops make in one call of fog(). */
BRUME_API brume_result brume_check_loops(const brume_compilation* compilation, uint32_t shader,
                                         const brume_uniform_numbers* uniforms,
                                         uint32_t uniform_count, uint32_t* iterations,
                                         brume_error* error);

/* 32 hexadecimal digits that change with the compiler's sources, its kernels and its glslang: what
 * a cache of packs needs in its keys. */
BRUME_API const char* brume_compiler_build_id(void);

/* Accepts null. */
BRUME_API void brume_destroy_compilation(brume_compilation* compilation);

/* Each fills the first `size` bytes of a struct. Call them through the wrappers below. */
BRUME_API void brume_init_shader_source(brume_shader_source* source, size_t size);
BRUME_API void brume_init_compile_desc(brume_compile_desc* desc, size_t size);

BRUME_DEFINE_DEFAULT(shader_source) /* brume_shader_source brume_default_shader_source(void) */
BRUME_DEFINE_DEFAULT(compile_desc)  /* brume_compile_desc brume_default_compile_desc(void) */

#ifdef __cplusplus
}
#endif

#endif
