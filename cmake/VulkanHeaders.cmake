# Defines Vulkan::Headers. libbrume links no loader, and FindVulkan defines no target without one.
if(NOT TARGET Vulkan::Headers)
    find_package(Vulkan 1.2 QUIET)
endif()
if(NOT TARGET Vulkan::Headers)
    find_path(Vulkan_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
    add_library(Vulkan::Headers INTERFACE IMPORTED)
    target_include_directories(Vulkan::Headers INTERFACE ${Vulkan_INCLUDE_DIR})
endif()
