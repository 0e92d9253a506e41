brume_add_test(language_test SOURCES language_test.cpp loops_test.cpp pack_test.cpp
    LIBRARIES brume-compiler brume_pack)
set_tests_properties(language_test PROPERTIES ENVIRONMENT_MODIFICATION ${find_leaks})

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(rules_test Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/godot_rules_test.py)
add_test(NAME godot_rules_test COMMAND ${rules_test} Check)
add_test(NAME godot_rules_in_godot COMMAND ${rules_test} RealGodot)
set_tests_properties(godot_rules_in_godot PROPERTIES LABELS extra)
add_test(NAME loops_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/loops_test.py)
set_tests_properties(loops_test godot_rules_test godot_rules_in_godot PROPERTIES ENVIRONMENT
    "BRUME=$<TARGET_FILE:brume_cli>;PYTHONPATH=${brume_SOURCE_DIR}/tests/stage")
