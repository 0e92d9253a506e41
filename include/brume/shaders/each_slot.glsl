// Repeats X(k, a, b, c) for each slot k of a table of images. GLSL and HLSL.
//
// WebGPU has no arrays of images, and core Vulkan indexes them by constants only. So each slot is a
// binding of its own, and is picked by a switch.
#ifndef BRUME_EACH_SLOT_GLSL
#define BRUME_EACH_SLOT_GLSL

// clang-format off
#define BRUME_EACH_OF_4(X, a, b, c) X(0, a, b, c) X(1, a, b, c) X(2, a, b, c) X(3, a, b, c)
#define BRUME_EACH_OF_8(X, a, b, c) \
    BRUME_EACH_OF_4(X, a, b, c) X(4, a, b, c) X(5, a, b, c) X(6, a, b, c) X(7, a, b, c)
#define BRUME_EACH_OF_12(X, a, b, c) \
    BRUME_EACH_OF_8(X, a, b, c) X(8, a, b, c) X(9, a, b, c) X(10, a, b, c) X(11, a, b, c)
#define BRUME_EACH_OF_24(X, a, b, c) \
    BRUME_EACH_OF_12(X, a, b, c) X(12, a, b, c) X(13, a, b, c) X(14, a, b, c) X(15, a, b, c) \
    X(16, a, b, c) X(17, a, b, c) X(18, a, b, c) X(19, a, b, c) X(20, a, b, c) X(21, a, b, c) \
    X(22, a, b, c) X(23, a, b, c)
// clang-format on

#endif
