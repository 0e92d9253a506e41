# Run with cmake -P, this writes OUTPUT from the kernels' source files. With MODE=hash that is one
# 64-bit literal; with MODE=text, a {"path", "text"} initialiser for each file.
if(CMAKE_SCRIPT_MODE_FILE)
    set(entries "")
    foreach(path IN LISTS FILES)
        file(READ ${ROOT}/${path} text)
        # Line ends depend on the checkout. Compilers limit one literal's length, so each line is one.
        string(REPLACE "\r" "" text "${text}")
        string(REPLACE "\n" "\n)glsl\" R\"glsl(" text "${text}")
        string(APPEND entries "{\"${path}\", R\"glsl(${text})glsl\"},\n")
    endforeach()
    if(MODE STREQUAL "hash")
        string(SHA256 hash "${entries}")
        string(SUBSTRING ${hash} 0 16 hash)
        set(entries "0x${hash}\n")
    endif()
    file(WRITE ${OUTPUT} "${entries}")
    return()
endif()

# brume_add_kernel_sources(TARGET hash|text) lets the target include "kernel_MODE.inc".
function(brume_add_kernel_sources target mode)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${brume_SOURCE_DIR}
        ${brume_SOURCE_DIR}/include/brume/shaders/* ${brume_SOURCE_DIR}/src/fog/shaders/*)
    list(TRANSFORM files PREPEND ${brume_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
    set(output ${folder}/kernel_${mode}.inc)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DMODE=${mode} -DROOT=${brume_SOURCE_DIR} "-DFILES=${files}"
                -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Collecting the kernels' ${mode}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
