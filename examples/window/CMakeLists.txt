# A project of its own, which finds an installed brume. brume's tests also build it in place.
cmake_minimum_required(VERSION 3.25)
project(window LANGUAGES CXX)

if(NOT TARGET brume::brume)
    find_package(brume REQUIRED)
endif()
find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)

add_executable(window main.cpp device.cpp pipelines.cpp renderer.cpp camera.cpp)
target_compile_features(window PRIVATE cxx_std_20)
target_include_directories(window PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(window PRIVATE brume::brume Vulkan::Vulkan glfw glm::glm)

# brume's shader includes lie beside its C headers.
set(includes "$<TARGET_PROPERTY:brume::brume,INTERFACE_INCLUDE_DIRECTORIES>")
foreach(shader boxes.vert boxes.frag smoke.vert smoke.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} DEPFILE ${shader}.inc.d
        COMMAND Vulkan::glslc -mfmt=num -MD "-I$<JOIN:${includes},;-I>" -o ${shader}.inc
                ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(window PRIVATE ${shader}.inc)
endforeach()
