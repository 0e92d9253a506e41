find_package(glfw3 REQUIRED)
find_package(Threads REQUIRED)
find_package(imgui CONFIG QUIET) # vcpkg has a CMake package, and Debian a pkg-config file.
if(NOT imgui_FOUND)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    find_path(IMGUI_BACKENDS_DIR imgui_impl_vulkan.h HINTS ${imgui_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
    target_include_directories(PkgConfig::imgui INTERFACE ${IMGUI_BACKENDS_DIR})
    add_library(imgui::imgui ALIAS PkgConfig::imgui)
endif()

add_library(brume_viewer STATIC
    document/document.cpp document/edited_text.cpp document/recovery.cpp document/reloader.cpp
    document/scene_sheet.cpp document/session.cpp document/sheet.cpp document/texture_slots.cpp
    document/toml_text.cpp
    panel/navigation.cpp panel/problems.cpp panel/scene_panel.cpp panel/texture_widgets.cpp
    panel/uniform_widgets.cpp panel/widgets.cpp
    preview.cpp still_job.cpp viewer.cpp window.cpp)
brume_configure_target(brume_viewer)
target_compile_definitions(brume_viewer PRIVATE GLFW_INCLUDE_NONE GLFW_INCLUDE_VULKAN)
target_link_libraries(brume_viewer PUBLIC brume_stage PRIVATE imgui::imgui glfw Threads::Threads)
