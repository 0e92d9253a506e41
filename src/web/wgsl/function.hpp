// A function's blocks, as WGSL's structured control flow.
#pragma once

#include "web/wgsl/shader.hpp"

namespace brume::wgsl {

// Declares it, after all that it calls. The inputs that it reads become its last parameters, since
// WGSL takes any global variable to differ between threads, and allows no barrier to rest on one.
void write_function(Shader& shader, Id function);

} // namespace brume::wgsl
