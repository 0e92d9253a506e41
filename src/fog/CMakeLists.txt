# The planner. Each line is a folder, and uses only those above it.
brume_add_public_library(brume
    base/abilities.cpp base/bindings.cpp base/checker.cpp
    spirv/constants.cpp spirv/interface.cpp spirv/module.cpp spirv/unused.cpp
    kernels/catalogue.cpp kernels/kernel.cpp kernels/options.cpp kernels/sources.cpp
    inputs/ambient.cpp inputs/cookies.cpp inputs/image_tables.cpp inputs/lights.cpp inputs/scene.cpp
        inputs/volumes.cpp
    frame/bins.cpp frame/bounce_maps.cpp frame/camera.cpp frame/crowd.cpp frame/description.cpp
        frame/fog_maps.cpp frame/gather.cpp frame/lattices.cpp frame/outlines.cpp frame/settings.cpp
        frame/tiles.cpp
    plan/dispatch_list.cpp plan/draw_passes.cpp plan/grid_passes.cpp plan/lookup_texture.cpp
        plan/passes.cpp plan/planner.cpp plan/ray_passes.cpp plan/resources.cpp
        plan/settling.cpp plan/view.cpp plan/view_kernels.cpp
    api/defaults.cpp api/planner_api.cpp
    $<TARGET_OBJECTS:brume_common> $<TARGET_OBJECTS:brume_pack>)
add_library(brume::brume ALIAS brume)
target_link_libraries(brume PRIVATE $<BUILD_INTERFACE:glm::glm>)
# It defines macros that other files must not see.
set_source_files_properties(base/bindings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(kernel grid march reference inspect self_shadow
        composite cores upsample apply_band resolve_depth find_detail edges lookup_texture
        light_cells diffuse view_cells)
    brume_add_shrunk_shader(brume shaders/${kernel}.comp ${kernel} --target-env=vulkan1.1)
endforeach()
foreach(stage vert frag)
    brume_add_shrunk_shader(brume shaders/draw.${stage} draw_${stage} --target-env=vulkan1.1)
endforeach()
