cmake_minimum_required(VERSION 3.25)
project(brume VERSION 0.1.0 DESCRIPTION "Real-time volumetric fog for Vulkan" LANGUAGES C CXX)

option(BRUME_STATIC "Build the libraries as static archives" OFF)
option(BRUME_BUILD_COMPILER "Build libbrume-compiler" ${PROJECT_IS_TOP_LEVEL})
option(BRUME_BUILD_TOOLS "Build the brume command (needs the compiler)" ${PROJECT_IS_TOP_LEVEL})
option(BRUME_BUILD_TESTS "Build the tests (needs the tools)" OFF)
option(BRUME_BUILD_FUZZERS "Build the libFuzzer targets (needs clang and BRUME_STATIC)" OFF)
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

if(BRUME_BUILD_FUZZERS)
    add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
        -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr) # glslang has no RTTI.
    add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Shaders.cmake)
include(cmake/KernelSources.cmake)
find_package(Vulkan 1.2 REQUIRED COMPONENTS glslc)
find_package(glm REQUIRED)

add_subdirectory(src/gpu)
add_subdirectory(src/pack)
add_subdirectory(src/fog)

if(BRUME_BUILD_COMPILER)
    add_subdirectory(src/language)
endif()

if(BRUME_BUILD_TOOLS)
    add_subdirectory(src/scene)
    if(TARGET brume)
        add_subdirectory(src/stage)
        add_subdirectory(src/apply)
        add_subdirectory(src/cli)
    endif()
endif()

if(BRUME_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(BRUME_BUILD_TESTS OR BRUME_BUILD_FUZZERS)
    add_subdirectory(tests/fuzz)
endif()
