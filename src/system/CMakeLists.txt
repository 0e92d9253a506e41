add_library(brume_system STATIC $<IF:$<BOOL:${WIN32}>,windows.cpp,posix.cpp>)
brume_configure_target(brume_system)
target_compile_definitions(brume_system PRIVATE NOMINMAX=1 WIN32_LEAN_AND_MEAN)

# Every program that links it has UTF-8 for its code page.
if(MSVC)
    target_sources(brume_system INTERFACE
        $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/utf8.manifest>)
    target_link_options(brume_system INTERFACE setargv.obj)
elseif(WIN32)
    enable_language(RC)
    add_library(brume_manifest OBJECT utf8.rc)
    target_link_libraries(brume_system INTERFACE $<TARGET_OBJECTS:brume_manifest>)
    add_dependencies(brume_system brume_manifest)
endif()
