find_package(GTest REQUIRED)

# One program and one CTest entry for each part: a Vulkan device is too slow to make per test case.
function(brume_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    brume_configure_target(${name})
    target_include_directories(${name} PRIVATE ${brume_SOURCE_DIR}/tests)
    target_compile_definitions(${name} PRIVATE BRUME_SOURCE_DIR="${brume_SOURCE_DIR}")
    # Tests spend their time in the driver; optimising them only slows the build.
    target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# lavapipe leaks, and is unloaded before the sanitizer can tell whose leaks they are. So only tests
# that load no driver look for them.
set(find_leaks ASAN_OPTIONS=string_append::detect_leaks=1)

add_subdirectory(language)
add_subdirectory(apply)
add_subdirectory(engine)
add_subdirectory(planner)
add_subdirectory(portability)
add_subdirectory(scene)
add_subdirectory(stage)
if(BRUME_BUILD_VDB)
    add_subdirectory(vdb)
endif()
if(LINUX)
    add_subdirectory(web)
endif()

# One entry for each folder of cases. The methods differ on the GPU, where sanitizers see nothing,
# and fog_test takes them through the rest.
if(BRUME_SANITIZE)
    set(case_options --method froxel)
endif()
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB case_folders CONFIGURE_DEPENDS LIST_DIRECTORIES true cases/*)
foreach(folder IN LISTS case_folders)
    if(IS_DIRECTORY ${folder})
        cmake_path(GET folder FILENAME name)
        add_test(NAME cases_${name} COMMAND Python3::Interpreter
            ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py $<TARGET_FILE:brume_cli> ${folder} ${case_options})
    endif()
endforeach()
set_tests_properties(cases_volumes PROPERTIES COST 100) # Start it early.
file(GLOB trail_cases CONFIGURE_DEPENDS cases/faults/*-trail.toml)
add_test(NAME trails_while_settling COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py
    $<TARGET_FILE:brume_cli> ${trail_cases} --method froxel --set render.temporal=true)
add_subdirectory(fog)
add_subdirectory(released)
if(BRUME_BUILD_GODOT)
    add_subdirectory(godot)
endif()

add_test(NAME bench_edges COMMAND Python3::Interpreter -B
    ${brume_SOURCE_DIR}/bench/check_edges $<TARGET_FILE:brume_cli>)
