# The tests make their own compressed meshes and palette PNGs.
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)

brume_add_test(scene_tests
    SOURCES formats_test.cpp gltf_pose_test.cpp godot_look_test.cpp godot_test.cpp
        scene_file_test.cpp
    LIBRARIES brume_scene draco::draco meshoptimizer::meshoptimizer PNG::PNG)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME convert_test COMMAND Python3::Interpreter
    ${CMAKE_CURRENT_SOURCE_DIR}/convert_test.py $<TARGET_FILE:brume_cli>)
set_tests_properties(scene_tests PROPERTIES ENVIRONMENT_MODIFICATION ${find_leaks})

add_test(NAME godot_pairs COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_SOURCE_DIR}/godot_pairs/compare.py $<TARGET_FILE:brume_cli>)
set_tests_properties(godot_pairs PROPERTIES LABELS extra)
