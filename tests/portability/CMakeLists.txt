# The rest of this folder serves scripts/check-portability and scripts/check-windows.
add_executable(system_test system_test.cpp)
brume_configure_target(system_test)
target_link_libraries(system_test PRIVATE brume_system)
add_test(NAME system_test COMMAND system_test)
