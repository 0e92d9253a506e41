# The tests write their own layered and multi-part EXRs.
find_package(OpenEXR REQUIRED)

brume_add_test(apply_tests
    SOURCES command_test.cpp plate_test.cpp
    LIBRARIES brume_apply OpenEXR::OpenEXR)
target_compile_definitions(apply_tests PRIVATE BRUME_COMMAND="$<TARGET_FILE:brume_cli>")
add_dependencies(apply_tests brume_cli)
