find_package(glfw3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

add_library(brume_viewer STATIC
    document.cpp navigation.cpp preview.cpp reloader.cpp scene_panel.cpp still_job.cpp
    toml_text.cpp viewer.cpp window.cpp)
brume_configure_target(brume_viewer)
target_compile_definitions(brume_viewer PRIVATE GLFW_INCLUDE_NONE GLFW_INCLUDE_VULKAN)
target_link_libraries(brume_viewer PUBLIC brume_stage PRIVATE PkgConfig::imgui glfw Threads::Threads)
