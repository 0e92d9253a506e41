# Run with cmake -P, this writes OUTPUT: a string literal that is a hash of FILES and SALT.
if(CMAKE_SCRIPT_MODE_FILE)
    set(hashes "${SALT}")
    foreach(path IN LISTS FILES)
        file(SHA256 ${path} hash)
        string(APPEND hashes " ${hash}")
    endforeach()
    string(SHA256 hash "${hashes}")
    string(SUBSTRING ${hash} 0 32 hash)
    file(WRITE ${OUTPUT} "\"${hash}\"\n")
    return()
endif()

# brume_add_build_id(TARGET SALT FILE...) lets the target include "build_id.inc".
function(brume_add_build_id target salt)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
    add_custom_command(
        OUTPUT ${folder}/build_id.inc
        COMMAND ${CMAKE_COMMAND} "-DSALT=${salt}" "-DFILES=${ARGN}" -DOUTPUT=${folder}/build_id.inc
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Hashing the sources of ${target}"
        VERBATIM)
    target_sources(${target} PRIVATE ${folder}/build_id.inc)
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
