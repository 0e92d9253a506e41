find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(brume_add_script_test name)
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT BRUME=$<TARGET_FILE:brume_cli>)
endfunction()

brume_add_test(stage_test SOURCES shadow_plan_test.cpp LIBRARIES brume_stage)
brume_add_script_test(command_test)
brume_add_script_test(faults_test)
brume_add_script_test(light_test)
brume_add_script_test(sealed_room_test)

# faults_test finds the manifest beside the command.
add_library(fault_layer MODULE fault_layer.cpp)
brume_configure_target(fault_layer)
target_link_libraries(fault_layer PRIVATE Vulkan::Headers)
file(GENERATE OUTPUT $<TARGET_FILE_DIR:brume_cli>/test_layers/fault.json CONTENT [[
{"file_format_version": "1.1.0", "layer": {
    "name": "VK_LAYER_BRUME_fault", "type": "GLOBAL", "library_path": "$<TARGET_FILE:fault_layer>",
    "api_version": "1.3.0", "implementation_version": "1", "description": "Makes one call fail",
    "functions": {"vkNegotiateLoaderLayerInterfaceVersion": "negotiate"}}}
]])

if(BRUME_BUILD_VIEWER)
    target_sources(stage_test PRIVATE document_test.cpp)
    target_link_libraries(stage_test PRIVATE brume_viewer)
    brume_add_script_test(window_test)
    if(BRUME_BUILD_VDB)
        target_compile_definitions(stage_test PRIVATE BRUME_HAS_VDB)
        add_dependencies(stage_test brume-vdb)
    endif()
endif()
