# The language level, warnings and include paths that all of brume's own targets share.
function(brume_configure_target target)
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${brume_SOURCE_DIR}/include>
        PRIVATE ${brume_SOURCE_DIR}/src)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        POSITION_INDEPENDENT_CODE ON
        COMPILE_WARNING_AS_ERROR ${BRUME_WARNINGS_AS_ERRORS})
    if(NOT MSVC)
        # Vulkan's structs are filled with designated initialisers that leave the rest zero.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wno-missing-field-initializers)
    endif()
endfunction()

# A library that users link: shared unless BRUME_STATIC, and exporting only brume_*.
function(brume_add_public_library target)
    if(BRUME_STATIC)
        add_library(${target} STATIC ${ARGN})
    else()
        add_library(${target} SHARED ${ARGN})
        target_compile_definitions(${target} PRIVATE BRUME_BUILDING_SHARED)
        if(LINUX)
            target_link_options(${target} PRIVATE
                LINKER:--version-script=${brume_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)
        endif()
    endif()
    brume_configure_target(${target})
    set_target_properties(${target} PROPERTIES
        VERSION ${brume_VERSION} SOVERSION ${brume_VERSION_MAJOR})
endfunction()
