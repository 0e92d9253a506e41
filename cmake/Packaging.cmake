# What cmake --install and cpack deliver.
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/brume)

# The pkg-config file finds everything from its own place, so that an installation can be moved.
# Further arguments are what a static library needs beside the C++ runtime.
function(brume_install_library target export description)
    install(TARGETS ${target} EXPORT ${export} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${export} NAMESPACE brume:: DESTINATION ${config_dir})

    if(MINGW AND NOT BRUME_STATIC) # From this, MSVC's lib makes an import library of its own.
        set(exports ${PROJECT_BINARY_DIR}/lib${target}.def)
        target_link_options(${target} PRIVATE LINKER:--output-def=${exports})
        install(FILES ${exports} TYPE LIB)
    endif()

    file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    if(BRUME_STATIC)
        set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
        list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
        list(TRANSFORM runtime PREPEND -l)
        string(JOIN " " static_flags ${ARGN} ${runtime})
    endif()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${target}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

brume_install_library(brume brumeTargets "${PROJECT_DESCRIPTION}")
if(BRUME_BUILD_COMPILER)
    brume_install_library(brume-compiler brumeCompilerTargets "Compiles fog shaders for libbrume"
        -lglslang-default-resource-limits -lSPIRV -lglslang -lMachineIndependent -lGenericCodeGen
        -lOGLCompiler -lOSDependent -lSPIRV-Tools-opt -lSPIRV-Tools -pthread)
endif()

configure_package_config_file(cmake/brumeConfig.cmake.in brumeConfig.cmake
    INSTALL_DESTINATION ${config_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(brumeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/brumeConfig.cmake ${PROJECT_BINARY_DIR}/brumeConfigVersion.cmake
    cmake/VulkanHeaders.cmake DESTINATION ${config_dir})
install(DIRECTORY include/brume TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/brume)

if(BRUME_BUILD_TOOLS)
    install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/brume)
    install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/brume)
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(LINUX)
        set(CPACK_GENERATOR DEB)
    else()
        set(CPACK_GENERATOR ZIP)
    endif()
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The brume project")
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_PACKAGE_DESCRIPTION
        "The brume command, the libraries, their C headers and shader includes, and examples.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libvulkan-dev")
    include(CPack)
endif()
