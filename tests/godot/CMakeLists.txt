# The add-on is not part of `all`, so a fixture builds it.
add_test(NAME godot_addon_build COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target godot_addon)
add_test(NAME godot_addon COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_SOURCE_DIR}/addon_test.py ${PROJECT_BINARY_DIR}/godot/addons)
set_tests_properties(godot_addon_build PROPERTIES LABELS extra FIXTURES_SETUP godot_addon RUN_SERIAL ON)
set_tests_properties(godot_addon PROPERTIES LABELS extra FIXTURES_REQUIRED godot_addon COST 200 TIMEOUT 2400)
