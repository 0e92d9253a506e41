// What compiler.wasm exports beside <brume/compiler.h>.
#include <brume/compiler.h>

extern "C" {

// In TypeScript, which cannot make a pointer to a function.
__attribute__((import_name("read_file"))) int
brume_web_read_file(void* user, const char* path, const char** text, size_t* text_size);

BRUME_API brume_read_file_fn brume_web_file_reader() {
    return brume_web_read_file;
}
}
