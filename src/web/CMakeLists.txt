# The C++ of the npm package. web/CMakeLists.txt links it; other builds only list it, for the linter.
add_library(brume_web_core OBJECT EXCLUDE_FROM_ALL
    wgsl/shader.cpp wgsl/forms.cpp wgsl/body.cpp wgsl/images.cpp wgsl/function.cpp wgsl/wgsl.cpp
    core.cpp)
add_library(brume_web_compiler OBJECT EXCLUDE_FROM_ALL compiler.cpp)
foreach(target brume_web_core brume_web_compiler)
    brume_configure_target(${target})
endforeach()
