# The device alone, which tests of libbrume use too.
add_library(brume_gpu_device STATIC cache.cpp gpu_device.cpp)
brume_configure_target(brume_gpu_device)
target_link_libraries(brume_gpu_device PUBLIC Vulkan::Vulkan PRIVATE brume_gpu brume_scene)

add_library(brume_stage STATIC
    benchmark.cpp check.cpp draw_list.cpp fog.cpp fog_scene.cpp frame.cpp meshes.cpp post.cpp raster.cpp
    renderer.cpp shader_pack.cpp shadow_plan.cpp shot.cpp sky_light.cpp surfaces.cpp textures.cpp
    view.cpp)
brume_configure_target(brume_stage)
target_link_libraries(brume_stage
    PUBLIC brume brume-compiler brume_gpu_device brume_scene)

brume_add_shader(brume_stage shaders/surface.vert shadow.vert -DSHADOW)
brume_add_shader(brume_stage shaders/surface.vert opaque.vert)
brume_add_shader(brume_stage shaders/surface.vert blend.vert -DBLEND)
brume_add_shader(brume_stage shaders/shade.comp shade_filtered.comp -DFILTERED)
foreach(shader shadow.frag opaque.frag blend.frag shade.comp
        combine.comp resolve.comp bloom_down.comp bloom_up.comp develop.comp)
    brume_add_shader(brume_stage shaders/${shader} ${shader})
endforeach()
