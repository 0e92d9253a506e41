find_program(Vulkan_GLSLC_EXECUTABLE glslc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin shaderc REQUIRED)

# brume_add_shader(TARGET SOURCE NAME [glslc options...]) compiles a shader to a list of numbers,
# for the target to embed:
#     constexpr std::uint32_t code[] = {
#     #include "NAME.spv.inc"
#     };
function(brume_add_shader target source name)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
    set(output ${folder}/${name}.spv.inc)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${Vulkan_GLSLC_EXECUTABLE} --target-env=vulkan1.2 -Werror -mfmt=num
                -MD -MF ${output}.d -I ${brume_SOURCE_DIR}/include ${ARGN} -o ${output}
                ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        DEPENDS ${source}
        DEPFILE ${output}.d
        COMMENT "Compiling shader ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# The same, and also "NAME.shrunk.inc", which is a list of bytes; see ShrinkSpirv.cmake.
function(brume_add_shrunk_shader target source name)
    brume_add_shader(${ARGV})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name})
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ShrinkSpirv.cmake)
    add_custom_command(
        OUTPUT ${stem}.shrunk.inc
        COMMAND ${CMAKE_COMMAND} -DINPUT=${stem}.spv.inc -DOUTPUT=${stem}.shrunk.inc
                -DPLAIN=${EMSCRIPTEN} -P ${script}
        DEPENDS ${stem}.spv.inc ${script}
        COMMENT "Shrinking shader ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${stem}.shrunk.inc)
endfunction()
