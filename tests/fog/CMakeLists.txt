# The small engine around libbrume, which bench/engine uses too.
add_library(fog_host OBJECT
    host/courtyard.cpp host/depth_maps.cpp host/host.cpp host/images.cpp host/model.cpp host/spy.cpp)
brume_configure_target(fog_host)
target_include_directories(fog_host PUBLIC ${brume_SOURCE_DIR}/tests)
target_compile_options(fog_host PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(fog_host PUBLIC brume brume_gpu_device glm::glm GTest::gtest)
foreach(shader empty.comp cover.vert)
    brume_add_shader(fog_host shaders/${shader} ${shader})
endforeach()
add_subdirectory(${brume_SOURCE_DIR}/bench/engine bench)

brume_add_test(fog_test
    SOURCES conventions_test.cpp detail_test.cpp draw_test.cpp interface_test.cpp laws_test.cpp
        lifetime_test.cpp lookup_texture_test.cpp pixels_test.cpp shaders_test.cpp shadows_test.cpp
    LIBRARIES fog_host brume-compiler)
# These trace rays.
set_source_files_properties(host/courtyard.cpp host/depth_maps.cpp host/model.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
foreach(shader color.frag depth.frag particle.frag surface.frag)
    brume_add_shader(fog_test shaders/${shader} ${shader})
endforeach()
# glslc 2023.2 writes invalid SPIR-V for any HLSL StructuredBuffer when it targets Vulkan 1.2.
foreach(shader particle.hlsl surface.hlsl)
    brume_add_shader(fog_test shaders/${shader} ${shader} -fshader-stage=frag --target-env=vulkan1.1)
endforeach()
# It mostly waits on the driver's compiler, on one core, so it should start before the others.
set_tests_properties(fog_test PROPERTIES COST 1000 ENVIRONMENT BRUME_VALIDATE=1)
