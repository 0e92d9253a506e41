# 0.1.0 holds that release's examples as they were. Never edit them: they stand for users' files.
set(minimal 0.1.0/minimal)
add_executable(released_minimal ${minimal}/main.c ${minimal}/renderer.c ${minimal}/fog.c)
target_link_libraries(released_minimal PRIVATE brume Vulkan::Vulkan)
add_executable(released_make_pack ${minimal}/make_pack.c)
target_link_libraries(released_make_pack PRIVATE brume-compiler)
set_target_properties(released_minimal released_make_pack PROPERTIES
    C_STANDARD 99 LINKER_LANGUAGE CXX UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
foreach(shader boxes.vert boxes.frag)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS ${minimal}/${shader} VERBATIM
        COMMAND ${Vulkan_GLSLC_EXECUTABLE} -mfmt=num -o ${shader}.inc
                ${CMAKE_CURRENT_SOURCE_DIR}/${minimal}/${shader})
    target_sources(released_minimal PRIVATE ${shader}.inc)
endforeach()
target_include_directories(released_minimal PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

foreach(part Opens Draws)
    string(TOLOWER released_${part} name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/released_test.py ${part})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "BRUME=$<TARGET_FILE:brume_cli>;PYTHONPATH=${brume_SOURCE_DIR}/tests/stage")
endforeach()
set_tests_properties(released_draws PROPERTIES LABELS extra) # Each scene has kernels to compile.
