# Objects, not an archive, so that a static libbrume is one self-contained file.
add_library(brume_gpu OBJECT device.cpp pipelines.cpp resources.cpp)
brume_configure_target(brume_gpu)
target_compile_definitions(brume_gpu PRIVATE BRUME_PLAIN_TYPES)
target_link_libraries(brume_gpu PUBLIC Vulkan::Headers)
