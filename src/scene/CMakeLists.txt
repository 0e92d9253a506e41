find_package(draco REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

add_library(brume_scene STATIC
    base/error.cpp base/files.cpp base/value.cpp
    images/exr.cpp images/float.cpp images/image.cpp images/integer.cpp
    data/framing.cpp data/loading.cpp data/placement.cpp data/pose.cpp
    shapes/csg.cpp shapes/geometry.cpp
    textures/noise.cpp textures/texture.cpp
    gltf/document.cpp gltf/instance.cpp gltf/json.cpp gltf/model.cpp gltf/writer.cpp
    godot/animation.cpp godot/clip.cpp godot/environment.cpp godot/meshes.cpp godot/project.cpp
    godot/reader.cpp godot/shapes.cpp godot/text.cpp godot/textures.cpp godot/tree.cpp
    godot/volumes.cpp
    toml/keys.cpp toml/parser.cpp toml/reader.cpp toml/writer.cpp
    load.cpp)
brume_configure_target(brume_scene)
target_link_libraries(brume_scene
    PUBLIC glm::glm
    PRIVATE draco::draco fmt::fmt nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG
        PkgConfig::turbojpeg PkgConfig::webp Threads::Threads tomlplusplus::tomlplusplus)
