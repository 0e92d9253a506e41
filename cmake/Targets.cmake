# Inside a game's build, or a package manager's, brume inherits flags that it did not choose. Those
# that say how objects link must stay. These come after them, and undo the ones that would stop brume
# compiling, or drop its checks for NaN.
function(brume_undo_flags target)
    if(MSVC)
        set(flags /EHsc /GR /fp:precise /U_HAS_EXCEPTIONS)
    else()
        set(flags -fexceptions -frtti -fthreadsafe-statics -fno-fast-math -fno-finite-math-only)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        list(APPEND flags -fno-single-precision-constant)
    endif()
    if(NOT BRUME_WARNINGS_AS_ERRORS)
        list(APPEND flags -w) # Or the game's choice of warnings could be errors here.
    endif()
    # What changes the layout or the meaning of glm's types.
    foreach(setting CTOR_INIT CXX03 CXX11 CXX14 CXX98 DEFAULT_ALIGNED_GENTYPES DEPTH_ZERO_TO_ONE
            EXPLICIT_CTOR INTRINSICS LEFT_HANDED QUAT_DATA_WXYZ QUAT_DATA_XYZW SINGLE_ONLY
            SIZE_T_LENGTH SWIZZLE XYZW_ONLY)
        list(APPEND flags -UGLM_FORCE_${setting})
    endforeach()
    # As one option, since CMake drops one that has come before.
    list(JOIN flags " " flags)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${flags}>")
endfunction()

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
    if(MSVC)
        # Sources are UTF-8, and batches of them make large objects.
        target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /Zc:__cplusplus)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        # Vulkan's structs are filled with designated initialisers that leave the rest zero.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wno-missing-field-initializers)
    endif()
    if((NOT PROJECT_IS_TOP_LEVEL OR CMAKE_CXX_FLAGS) AND NOT EMSCRIPTEN) # It has two kinds of exception.
        brume_undo_flags(${target})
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
    if(BRUME_STATIC)
        # A linker keeps one copy of each inline function, and the game's glm may be another version.
        target_compile_definitions(${target} PRIVATE glm=brume_glm)
    elseif(WIN32)
        # As with mingw-w64. MSVC's brume.pdb would otherwise be the command's too.
        set_target_properties(${target} PROPERTIES PREFIX lib)
    endif()
    set_target_properties(${target} PROPERTIES
        VERSION ${brume_VERSION} SOVERSION ${brume_VERSION_MAJOR})
endfunction()
