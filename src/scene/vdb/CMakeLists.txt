# The one program that links OpenVDB. The rest of this folder is part of brume_scene.
find_package(OpenVDB CONFIG QUIET) # vcpkg has this. Debian has only a module that needs its tools.
if(NOT TARGET OpenVDB::openvdb)
    find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h REQUIRED)
    find_library(OPENVDB_LIBRARY openvdb REQUIRED)
    find_package(Imath REQUIRED)
    find_package(TBB REQUIRED)
    add_library(OpenVDB::openvdb INTERFACE IMPORTED)
    target_include_directories(OpenVDB::openvdb INTERFACE ${OPENVDB_INCLUDE_DIR})
    target_link_libraries(OpenVDB::openvdb INTERFACE ${OPENVDB_LIBRARY} Imath::Imath TBB::tbb)
endif()

add_executable(brume-vdb program.cpp)
brume_configure_target(brume-vdb)
# OpenVDB's templates share static variables with its library, and crash if some of those are hidden.
set_target_properties(brume-vdb PROPERTIES
    UNITY_BUILD OFF CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
# The work is in the library. More would double the time to compile, and the sanitizers would again.
target_compile_options(brume-vdb PRIVATE
    "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:$<$<CONFIG:Release>:-O1>;-fno-sanitize=all>")
# Boost 1.74, which Debian's OpenVDB includes, predates two changes in clang and libc++.
target_compile_definitions(brume-vdb PRIVATE $<$<CXX_COMPILER_ID:Clang>:BOOST_NO_CXX98_FUNCTION_BASE>)
target_compile_options(brume-vdb PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-enum-constexpr-conversion>)
target_link_libraries(brume-vdb PRIVATE brume_system OpenVDB::openvdb)
if(BRUME_INSTALL)
    install(TARGETS brume-vdb)
endif()
