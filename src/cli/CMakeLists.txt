find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(brume_cli
    apply.cpp
    bench.cpp
    common.cpp
    convert.cpp
    init.cpp
    main.cpp
    render.cpp
    shaders.cpp)
brume_configure_target(brume_cli)
target_compile_definitions(brume_cli PRIVATE BRUME_VERSION="${brume_VERSION}")
target_link_libraries(brume_cli PRIVATE brume_apply brume_stage CLI11::CLI11 fmt::fmt)
if(BRUME_BUILD_VIEWER)
    target_sources(brume_cli PRIVATE view.cpp)
    target_compile_definitions(brume_cli PRIVATE BRUME_HAS_VIEWER)
    target_link_libraries(brume_cli PRIVATE brume_viewer)
endif()
# Parsing arguments takes no time; optimising the parser takes half a minute.
set_source_files_properties(main.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(brume_cli PROPERTIES OUTPUT_NAME brume INSTALL_RPATH $ORIGIN/${lib_from_bin})
install(TARGETS brume_cli)
