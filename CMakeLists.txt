cmake_minimum_required(VERSION 3.25)
project(brume VERSION 0.1.0 DESCRIPTION "Real-time volumetric fog for Vulkan" LANGUAGES C CXX)

option(BRUME_STATIC "Build the libraries as static archives" OFF)
option(BRUME_VULKAN "Give libbrume its Vulkan back end; otherwise it is the planner alone" ON)
option(BRUME_BUILD_COMPILER "Build libbrume-compiler" ${PROJECT_IS_TOP_LEVEL})
option(BRUME_BUILD_TOOLS "Build the brume command (needs the compiler)" ${PROJECT_IS_TOP_LEVEL})
option(BRUME_BUILD_RENDERER "Let the command draw; otherwise it has only check and compile" ON)
option(BRUME_BUILD_VIEWER "Give the command its window (needs GLFW and Dear ImGui)" ON)
option(BRUME_BUILD_TESTS "Build the tests (needs the tools)" OFF)
option(BRUME_BUILD_FUZZERS "Build the libFuzzer targets (needs clang and BRUME_STATIC)" OFF)
option(BRUME_SANITIZE "Build under AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BRUME_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(BRUME_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
endif()

# Headers are most of what a file costs to compile and to lint, so a part's files go in batches.
# Names in unnamed namespaces must therefore differ within a part.
if(PROJECT_IS_TOP_LEVEL AND (CMAKE_BUILD_TYPE STREQUAL Release OR BRUME_SANITIZE))
    option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 18) # Also for a game that turns batches on.

if(BRUME_SANITIZE OR BRUME_BUILD_FUZZERS)
    add_compile_options(-g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
        -fsanitize=address,undefined -fno-sanitize=vptr) # glslang has no RTTI.
    add_link_options(-fsanitize=address,undefined)
endif()
if(BRUME_BUILD_FUZZERS)
    add_compile_options(-O1 -fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Shaders.cmake)
include(cmake/KernelSources.cmake)
if(NOT TARGET glm::glm)
    find_package(glm REQUIRED)
endif()

add_subdirectory(src/common)
add_subdirectory(src/pack)
add_subdirectory(src/fog)

if(BRUME_VULKAN)
    include(cmake/VulkanHeaders.cmake)
    add_subdirectory(src/gpu)
    add_subdirectory(src/backends/vulkan)
endif()

if(BRUME_BUILD_COMPILER)
    add_subdirectory(src/language)
endif()

if(BRUME_BUILD_TOOLS)
    add_subdirectory(src/system)
    add_subdirectory(src/scene/base)
    if(BRUME_BUILD_RENDERER)
        find_package(Vulkan 1.2 REQUIRED)
        add_subdirectory(src/scene)
        add_subdirectory(src/stage)
        add_subdirectory(src/apply)
        if(BRUME_BUILD_VIEWER)
            add_subdirectory(src/viewer)
        endif()
    endif()
    add_subdirectory(src/cli)
endif()

if(EMSCRIPTEN OR BRUME_BUILD_TESTS)
    add_subdirectory(src/web)
endif()

if(BRUME_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(BRUME_BUILD_TESTS OR BRUME_BUILD_FUZZERS)
    add_subdirectory(tests/fuzz)
endif()

if(BRUME_INSTALL)
    include(cmake/Packaging.cmake)
endif()
