find_package(draco REQUIRED)
find_package(FastFloat REQUIRED) # libc++ has no std::from_chars for real numbers.
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(brume_scene STATIC
    images/exr.cpp images/float.cpp images/image.cpp images/integer.cpp images/jpeg.cpp
    images/tags.cpp
    data/framing.cpp data/loading.cpp data/placement.cpp data/pose.cpp
    shapes/csg.cpp shapes/geometry.cpp
    textures/noise.cpp textures/texture.cpp
    vdb/bake.cpp vdb/material.cpp vdb/sequence.cpp vdb/voxels.cpp
    gltf/animation.cpp gltf/document.cpp gltf/instance.cpp gltf/json.cpp gltf/meshopt.cpp
    gltf/model.cpp gltf/nodes.cpp gltf/primitive.cpp gltf/writer.cpp
    godot/animation.cpp godot/clip.cpp godot/environment.cpp godot/importer.cpp godot/lights.cpp
    godot/mapping.cpp godot/meshes.cpp godot/project.cpp godot/reader.cpp godot/shapes.cpp
    godot/sky.cpp godot/sky_fit.cpp godot/text.cpp godot/textures.cpp godot/tree.cpp godot/uniforms.cpp
    godot/viewpoint.cpp godot/volumes.cpp
    toml/entries.cpp toml/hex_color.cpp toml/keyframes.cpp toml/keys.cpp toml/parser.cpp
    toml/reader.cpp toml/store.cpp toml/value_text.cpp toml/writer.cpp
    bare_shader.cpp load.cpp moment.cpp)
brume_configure_target(brume_scene)
target_include_directories(brume_scene SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# C libraries whose macros should not reach the other files of a batch.
set_source_files_properties(images/float.cpp images/jpeg.cpp images/tags.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(brume_scene
    PUBLIC brume_scene_base
    PRIVATE meshoptimizer::meshoptimizer
        draco::draco FastFloat::fast_float fmt::fmt nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG
        JPEG::JPEG PkgConfig::exif PkgConfig::lcms
        PkgConfig::webp Threads::Threads tomlplusplus::tomlplusplus
        $<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>) # Version 4 renamed it.

if(BRUME_BUILD_VDB)
    add_subdirectory(vdb)
endif()
