// A file of its own, since it changes with every other.
#include <brume/compiler.h>

const char* brume_compiler_build_id(void) {
    return
#include "build_id.inc"
        ;
}
