# The tests write their own .vdb files. OpenVDB's module is the system Python's, which may not be
# the first on the path.
function(has_openvdb result python)
    execute_process(COMMAND ${python} -c "import pyopenvdb" RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL 0)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(PYTHON_WITH_OPENVDB python3 VALIDATOR has_openvdb REQUIRED)

add_test(NAME vdb_test COMMAND ${PYTHON_WITH_OPENVDB} -B ${CMAKE_CURRENT_SOURCE_DIR}/vdb_test.py)
add_test(NAME vdb_with_others
    COMMAND ${PYTHON_WITH_OPENVDB} -B ${CMAKE_CURRENT_SOURCE_DIR}/others_test.py)
set_tests_properties(vdb_test vdb_with_others PROPERTIES ENVIRONMENT
    "BRUME=$<TARGET_FILE:brume_cli>;PYTHONPATH=${brume_SOURCE_DIR}/tests/stage")
set_tests_properties(vdb_with_others PROPERTIES LABELS extra)
