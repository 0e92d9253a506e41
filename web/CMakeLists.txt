# The package's two WebAssembly modules. scripts/web configures this with emscripten.
cmake_minimum_required(VERSION 3.25)
project(brume_web LANGUAGES C CXX)

set(GLSLANG_SOURCE_DIR "" CACHE PATH "The source of glslang")
set(HOST_INCLUDE_DIR /usr/include CACHE PATH "Where glm/ and spirv/ are")
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)

# The machine's own include folder would bring its C library along.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers}/glslang)
file(CREATE_LINK ${HOST_INCLUDE_DIR}/glm ${headers}/glm SYMBOLIC)
file(CREATE_LINK ${HOST_INCLUDE_DIR}/spirv ${headers}/spirv SYMBOLIC)
file(CREATE_LINK ${GLSLANG_SOURCE_DIR}/SPIRV ${headers}/glslang/SPIRV SYMBOLIC)
include_directories(SYSTEM ${headers} ${GLSLANG_SOURCE_DIR})
add_library(glm::glm INTERFACE IMPORTED)

set(CMAKE_BUILD_TYPE MinSizeRel)
add_compile_options(-Oz)

block()
    add_compile_options(-w "SHELL:-include cstdint")
    foreach(part BUILD_EXTERNAL ENABLE_CTEST ENABLE_GLSLANG_BINARIES ENABLE_HLSL ENABLE_OPT
            ENABLE_SPVREMAPPER)
        set(${part} OFF CACHE BOOL "")
    endforeach()
    set(SKIP_GLSLANG_INSTALL ON CACHE BOOL "")
    add_subdirectory(${GLSLANG_SOURCE_DIR} glslang EXCLUDE_FROM_ALL SYSTEM)
    add_library(glslang_limits STATIC ${GLSLANG_SOURCE_DIR}/StandAlone/ResourceLimits.cpp)
endblock()
add_library(glslang::glslang ALIAS glslang)
add_library(glslang::SPIRV ALIAS SPIRV)
add_library(glslang::glslang-default-resource-limits ALIAS glslang_limits)

add_compile_options(-fwasm-exceptions)
set(CMAKE_UNITY_BUILD ON)
set(BRUME_STATIC ON)
set(BRUME_VULKAN OFF)
set(BRUME_BUILD_COMPILER ON)
set(BRUME_WARNINGS_AS_ERRORS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 18)
add_subdirectory(${root} brume EXCLUDE_FROM_ALL)
target_compile_options(brume PRIVATE -Os) # It runs in every frame.

# add_module(NAME STACK_SIZE FILE...) exports the functions that those files mark with BRUME_API.
find_program(WASM_OPT wasm-opt HINTS ${EMSCRIPTEN_ROOT_PATH}/../bin NO_CMAKE_FIND_ROOT_PATH REQUIRED)
function(add_module name stack_size)
    set(exports _malloc,_free)
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${file})
        file(READ ${root}/${file} text)
        string(REGEX MATCHALL "\nBRUME_API[^(]+" declarations "${text}")
        list(TRANSFORM declarations REPLACE ".*[ *\n]" ",_")
        string(APPEND exports ${declarations})
    endforeach()
    add_executable(${name}_module src/generated/layouts.cpp)
    target_include_directories(${name}_module PRIVATE ${root}/include)
    set_target_properties(${name}_module PROPERTIES SUFFIX .wasm)
    # conda-forge's binaryen is too old for the options that emscripten gives it above -O1.
    target_link_options(${name}_module PRIVATE -O1 -fwasm-exceptions --no-entry -sSTANDALONE_WASM
        -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB -sMALLOC=emmalloc -sSTACK_SIZE=${stack_size}
        -sEXPORTED_FUNCTIONS=${exports} -sERROR_ON_UNDEFINED_SYMBOLS=0 -Wl,--stack-first)
    add_custom_command(TARGET ${name}_module POST_BUILD
        COMMAND ${WASM_OPT} -Os --skip-pass=memory-packing --strip-debug --enable-exception-handling --enable-bulk-memory
                --enable-sign-ext --enable-nontrapping-float-to-int --enable-multivalue
                --enable-reference-types --enable-mutable-globals
                $<TARGET_FILE:${name}_module> -o ${name}.wasm)
endfunction()

add_module(brume 512KB include/brume/plan.h include/brume/scene.h include/brume/view.h
    src/web/core.cpp)
target_link_libraries(brume_module PRIVATE brume_web_core brume)
add_module(compiler 4MB include/brume/compiler.h src/web/compiler.cpp)
target_link_libraries(compiler_module PRIVATE brume_web_compiler brume-compiler)
