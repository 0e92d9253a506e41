# What an engine's programmer is shown: the guide's snippets, and the example with a window.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME guide_snippets COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_SOURCE_DIR}/guide_snippets.py ${CMAKE_C_COMPILER} $<TARGET_FILE:brume_cli>)
add_test(NAME guide_snippets_in_wgsl COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_SOURCE_DIR}/guide_snippets.py --wgsl)
set_tests_properties(guide_snippets_in_wgsl PROPERTIES LABELS extra)

if(BRUME_BUILD_VIEWER AND NOT BRUME_SANITIZE)
    add_subdirectory(${brume_SOURCE_DIR}/examples/window window)
    brume_configure_target(window)
    add_test(NAME window_example COMMAND Python3::Interpreter -B
        ${CMAKE_CURRENT_SOURCE_DIR}/window_example.py $<TARGET_FILE:window>)
endif()
