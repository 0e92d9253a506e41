# The tests write their own layered and multi-part EXRs.
find_package(OpenEXR REQUIRED)

brume_add_test(apply_tests
    SOURCES command_test.cpp depth_test.cpp plate_test.cpp renders_test.cpp
    LIBRARIES brume_apply OpenEXR::OpenEXR)
target_compile_definitions(apply_tests PRIVATE BRUME_COMMAND="$<TARGET_FILE:brume_cli>")
add_dependencies(apply_tests brume_cli)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME apply_beside_cycles
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/blender_test.py)
set_tests_properties(apply_beside_cycles PROPERTIES LABELS extra ENVIRONMENT
    "BRUME=$<TARGET_FILE:brume_cli>;PYTHONPATH=${brume_SOURCE_DIR}/tests/stage")
