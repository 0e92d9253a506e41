brume_add_public_library(brume
    api/api.cpp api/defaults.cpp api/refusal.cpp
    context/bindings.cpp context/context.cpp context/idle_set.cpp context/kernels.cpp
    scene/ambient.cpp scene/cookies.cpp scene/lights.cpp scene/scene.cpp scene/volumes.cpp
    view/bins.cpp view/camera.cpp view/descriptors.cpp view/fog_maps.cpp view/frame_data.cpp
    view/passes.cpp view/settings.cpp view/timer.cpp view/view.cpp
    $<TARGET_OBJECTS:brume_gpu> $<TARGET_OBJECTS:brume_pack>)
add_library(brume::brume ALIAS brume)
target_link_libraries(brume PUBLIC Vulkan::Headers PRIVATE $<BUILD_INTERFACE:glm::glm>)

foreach(kernel froxel march reference inspect self_shadow resolve_depth history cores)
    brume_add_shader(brume shaders/${kernel}.comp ${kernel})
endforeach()
brume_add_shader(brume shaders/cores.comp cores_in_global_fog -DBRUME_GLOBAL_FOG_ONLY)

# A storage image's format is part of the shader, so kernels that write the target come in three.
foreach(kernel composite upsample apply_band)
    brume_add_shader(brume shaders/${kernel}.comp ${kernel}_rgba16f
        -DTARGET_FORMAT=rgba16f -DTARGET_MAX=65504.0)
    brume_add_shader(brume shaders/${kernel}.comp ${kernel}_rgba32f
        -DTARGET_FORMAT=rgba32f -DTARGET_MAX=3e38)
    brume_add_shader(brume shaders/${kernel}.comp ${kernel}_r11g11b10f
        -DTARGET_FORMAT=r11f_g11f_b10f -DTARGET_MAX=64512.0)
endforeach()
