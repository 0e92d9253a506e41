find_package(Threads REQUIRED)
if(NOT TARGET glslang::glslang)
    find_package(SPIRV-Tools-opt QUIET) # Debian's glslang names it without finding it.
    find_package(glslang CONFIG REQUIRED)
endif()

# In the order that a shader passes through them.
brume_add_public_library(brume-compiler
    api.cpp build_id.cpp compile.cpp sources.cpp files.cpp
    lexer.cpp macros.cpp preprocessor.cpp
    expression_parser.cpp parser.cpp
    types.cpp built_ins.cpp scopes.cpp constants.cpp overloads.cpp expression_resolver.cpp
    uniform_hints.cpp resolver.cpp
    loops.cpp ranges.cpp range_evaluator.cpp loop_trace.cpp density.cpp shortcut.cpp
    godot_directives.cpp godot_forms.cpp godot_expressions.cpp godot_statements.cpp
    glsl_writer.cpp visibility.cpp linker.cpp glslang.cpp glsl_messages.cpp
    $<TARGET_OBJECTS:brume_common> $<TARGET_OBJECTS:brume_pack>)
add_library(brume::compiler ALIAS brume-compiler)
set_target_properties(brume-compiler PROPERTIES EXPORT_NAME compiler)
brume_add_kernel_sources(brume-compiler text)
target_link_libraries(brume-compiler PRIVATE
    glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits Threads::Threads)

# All that decides a pack's bytes.
include(${brume_SOURCE_DIR}/cmake/BuildId.cmake)
file(GLOB_RECURSE pack_inputs CONFIGURE_DEPENDS *.?pp ../common/*.?pp ../pack/*.?pp)
brume_add_build_id(brume-compiler "glslang ${glslang_VERSION}"
    ${pack_inputs} ${CMAKE_CURRENT_BINARY_DIR}/generated/kernel_text.inc)
set_source_files_properties(build_id.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
