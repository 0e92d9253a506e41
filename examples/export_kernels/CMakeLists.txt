# A project of its own. It needs an installed brume, with or without Vulkan, and SPIRV-Cross.
cmake_minimum_required(VERSION 3.25)
project(export_kernels LANGUAGES CXX)

if(NOT TARGET brume::brume)
    find_package(brume REQUIRED)
endif()
find_package(nlohmann_json REQUIRED)
find_package(spirv_cross_c_shared REQUIRED)

add_executable(export_kernels main.cpp translate.cpp)
target_compile_features(export_kernels PRIVATE cxx_std_20)
target_link_libraries(export_kernels PRIVATE brume::brume nlohmann_json::nlohmann_json spirv-cross-c-shared)
