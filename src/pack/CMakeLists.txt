add_library(brume_pack OBJECT pack.cpp shader_infos.cpp uniforms.cpp)
brume_configure_target(brume_pack)
brume_add_kernel_sources(brume_pack hash)
