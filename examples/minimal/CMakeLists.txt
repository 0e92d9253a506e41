# A project of its own. It finds an installed brume, or with -DBRUME_URL=... fetches one.
cmake_minimum_required(VERSION 3.25)
project(minimal LANGUAGES C CXX) # A static libbrume is linked as C++.

if(BRUME_URL)
    include(FetchContent)
    FetchContent_Declare(brume GIT_REPOSITORY ${BRUME_URL} GIT_TAG main)
    FetchContent_MakeAvailable(brume)
else()
    find_package(brume 0.1 REQUIRED OPTIONAL_COMPONENTS compiler)
endif()
find_package(Vulkan 1.2 REQUIRED COMPONENTS glslc)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

foreach(shader boxes.vert boxes.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} VERBATIM
        COMMAND Vulkan::glslc -mfmt=num -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader})
endforeach()
add_executable(minimal main.c renderer.c fog.c boxes.vert.inc boxes.frag.inc)
target_include_directories(minimal PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(minimal PRIVATE brume::brume Vulkan::Vulkan)

if(TARGET brume::compiler)
    add_executable(make_pack make_pack.c)
    target_link_libraries(make_pack PRIVATE brume::compiler)
endif()
