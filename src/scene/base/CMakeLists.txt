# A target of its own, for a command that has no renderer.
find_package(fmt REQUIRED)

add_library(brume_scene_base STATIC error.cpp files.cpp value.cpp)
brume_configure_target(brume_scene_base)
target_link_libraries(brume_scene_base PUBLIC brume_system glm::glm PRIVATE fmt::fmt)
