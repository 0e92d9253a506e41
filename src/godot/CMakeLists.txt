# The add-on for Godot. Building `godot_addon` lays it out in godot/addons/brume of the build folder.
find_package(Threads REQUIRED)

# Each line is a folder, and uses only those above it.
add_library(brume_godot OBJECT EXCLUDE_FROM_ALL
    binding/variant.cpp
    backend/device.cpp backend/program.cpp backend/spirv.cpp backend/view.cpp
    reading/camera.cpp reading/lights.cpp reading/materials.cpp reading/nodes.cpp reading/sky.cpp
        reading/textures.cpp reading/transparency.cpp reading/uniforms.cpp
    drawing/fog.cpp drawing/lamp_placer.cpp drawing/picture.cpp drawing/projectors.cpp
        drawing/scene.cpp drawing/shadow_maps.cpp
    extension/entry.cpp extension/methods.cpp
    ../scene/godot/mapping.cpp ../scene/godot/sky_fit.cpp)
brume_configure_target(brume_godot)
target_link_libraries(brume_godot PRIVATE glm::glm)
foreach(kernel place_lamps projector)
    brume_add_shader(brume_godot shaders/${kernel}.comp ${kernel} --target-env=vulkan1.1)
endforeach()

set(addon ${PROJECT_BINARY_DIR}/godot/addons/brume)

# Each library holds all that it needs, since a game is copied to machines that have none of it.
function(brume_add_godot_library name)
    add_library(${name} MODULE EXCLUDE_FROM_ALL ${ARGN} $<TARGET_OBJECTS:brume_godot>
        $<TARGET_OBJECTS:brume> $<TARGET_OBJECTS:brume_common> $<TARGET_OBJECTS:brume_pack>)
    brume_configure_target(${name})
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${addon}/bin>)
    target_link_libraries(${name} PRIVATE glm::glm Threads::Threads)
    if(LINUX)
        target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined
            LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    endif()
endfunction()

brume_add_godot_library(brume_game extension/no_shader_compiler.cpp)
brume_add_godot_library(brume_editor extension/shader_compiler.cpp $<TARGET_OBJECTS:brume-compiler>)
if(NOT TARGET glslang::glslang) # Imported targets are seen only in the folder that finds them.
    find_package(SPIRV-Tools-opt QUIET)
    find_package(glslang CONFIG REQUIRED)
endif()
target_link_libraries(brume_editor PRIVATE
    glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

configure_file(addon/plugin.cfg plugin.cfg @ONLY)
add_custom_target(godot_addon
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addon ${addon}
    COMMAND ${CMAKE_COMMAND} -E copy plugin.cfg ${brume_SOURCE_DIR}/LICENSE ${addon}
    DEPENDS brume_game brume_editor
    VERBATIM)
