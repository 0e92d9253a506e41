# shellcheck shell=bash
# Sourced in place of common.sh by the scripts that build for Windows with mingw-w64. What brume needs
# there goes in BRUME_WINDOWS_DIR, or else in the user's cache, and is built once.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

windows_dir=$(realpath -m "${BRUME_WINDOWS_DIR:-$cache/brume-windows}")
windows_prefix=$windows_dir/prefix
# shellcheck disable=SC2034 # For the scripts that make and try the zip.
windows_build=${build%/}-windows
windows_options=(--toolchain "$root/cmake/mingw-w64.cmake" -DCMAKE_FIND_ROOT_PATH="$windows_prefix")

# lend_headers PACKAGE TARGET FOLDER [DEFINITION] makes a CMake package of a folder of /usr/include.
# Debian's own package would put all of that, with Linux's C library, in the compiler's path.
lend_headers() {
    mkdir -p "$windows_prefix"/{include,share/"$1"}
    ln -sfT "/usr/include/$3" "$windows_prefix/include/$3"
    cat >"$windows_prefix/share/$1/$1Config.cmake" <<CONFIG
if(NOT TARGET $2)
    add_library($2 INTERFACE IMPORTED)
    target_include_directories($2 INTERFACE "$windows_prefix/include")
    target_compile_definitions($2 INTERFACE ${4:-})
endif()
CONFIG
}

# The loader comes with the driver, so its headers and an import library are enough.
lend_vulkan() {
    mkdir -p "$windows_prefix"/{include,lib}
    ln -sf /usr/include/{vulkan,vk_video} "$windows_prefix/include"
    {
        echo EXPORTS
        grep -oP 'VKAPI_CALL \Kvk\w+' /usr/include/vulkan/vulkan_core.h
    } >"$windows_dir/vulkan-1.def"
    x86_64-w64-mingw32-dlltool -D vulkan-1.dll -d "$windows_dir/vulkan-1.def" \
        -l "$windows_prefix/lib/libvulkan-1.a"
}

build_glslang() {
    local source folder=$windows_dir/glslang
    source=$("$root/scripts/debian-source" glslang)
    # Its default limits, which brume links, are built only with its programs.
    cmake -S "$source" -B "$folder" -G Ninja --log-level=ERROR -Wno-dev "${windows_options[@]}" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG -w" \
        -DCMAKE_INSTALL_PREFIX="$windows_prefix" -DCMAKE_INSTALL_MESSAGE=NEVER \
        -DBUILD_EXTERNAL=OFF -DENABLE_{CTEST,HLSL,OPT,SPVREMAPPER}=OFF
    cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target install
    rm -r "$folder"
}

prepare_windows_prefix() (
    install_packages build windows
    mkdir -p "$windows_dir"
    exec 9>"$windows_dir/lock"
    flock 9
    [[ ! -e $windows_dir/ready ]] || return 0
    lend_vulkan
    lend_headers glm glm::glm glm
    lend_headers CLI11 CLI11::CLI11 CLI
    lend_headers fmt fmt::fmt fmt FMT_HEADER_ONLY
    build_glslang
    touch "$windows_dir/ready"
)

# configure_for_windows [CMAKE OPTION...] is `configure`, for Windows.
configure_for_windows() {
    prepare_windows_prefix
    configure "${windows_options[@]}" "$@"
}

# under_wine PROGRAM [ARGUMENT...] leaves the user's own Wine folder alone.
under_wine() {
    WINEPREFIX=$windows_dir/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' \
        LC_ALL=C.UTF-8 wine "$@"
}

# Wine's server would outlive its last program by some seconds.
stop_wine() {
    WINEPREFIX=$windows_dir/wine wineserver --kill || true
}
