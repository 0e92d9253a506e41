# None of these needs a device.
brume_add_test(planner_test SOURCES kernels_test.cpp plan_test.cpp LIBRARIES brume glm::glm)
set_tests_properties(planner_test PROPERTIES ENVIRONMENT_MODIFICATION ${find_leaks})

add_executable(write_kernels write_kernels.c)
brume_configure_target(write_kernels)
set_target_properties(write_kernels PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_link_libraries(write_kernels PRIVATE brume)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(language spirv wgsl metal)
    add_test(NAME kernels_as_${language} COMMAND Python3::Interpreter -B
        ${CMAKE_CURRENT_SOURCE_DIR}/translate_kernels.py ${language}
        $<TARGET_FILE:write_kernels> $<TARGET_FILE:brume_cli>)
endforeach()
set_tests_properties(kernels_as_wgsl kernels_as_metal PROPERTIES LABELS extra)

add_subdirectory(${brume_SOURCE_DIR}/examples/export_kernels export_kernels)
brume_configure_target(export_kernels)
target_compile_options(export_kernels PRIVATE -O0)
add_test(NAME exported_kernels COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_SOURCE_DIR}/export_test.py $<TARGET_FILE:export_kernels> $<TARGET_FILE:brume_cli>)
set_tests_properties(exported_kernels PROPERTIES LABELS extra)
