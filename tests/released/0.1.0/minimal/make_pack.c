/* Compiles fog shaders into a pack with libbrume-compiler, as `brume compile` does.
 *
 *     make_pack OUT.pack SHADER.gdshader
 */
#include <brume/compiler.h>

#include <stdio.h>

static int save(const char* path, const void* bytes, size_t count) {
    FILE* file = fopen(path, "wb");
    if (file == NULL) {
        return 0;
    }
    const size_t written = fwrite(bytes, 1, count, file);
    return fclose(file) == 0 && written == count;
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fputs("usage: make_pack OUT.pack SHADER.gdshader\n", stderr);
        return 1;
    }
    brume_shader_source source = brume_default_shader_source();
    source.name = argv[2];
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = &source;
    desc.shader_count = 1;

    brume_compilation* compilation;
    brume_error error;
    int status = 1;
    if (brume_compile(&desc, &compilation, &error) != BRUME_SUCCESS) {
        fprintf(stderr, "%s\n", error.message);
    } else if (!save(argv[1], compilation->pack_bytes, compilation->pack_byte_count)) {
        perror(argv[1]);
    } else {
        status = 0;
    }
    brume_destroy_compilation(compilation);
    return status;
}
