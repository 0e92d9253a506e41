# Sourced by the scripts beside it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BRUME_BUILD_DIR:-$root/build}

is_installed() {
    [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$1" 2>/dev/null) == *" installed"* ]]
}

# install_packages STEP... installs what packages.txt lists for those steps and the machine lacks.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here: assuming that what scripts/packages.txt lists is installed." >&2
        return
    fi
    local step package missing=() as_root=()
    while read -r step package; do
        if [[ " $* " == *" $step "* ]] && ! is_installed "$package"; then
            missing+=("$package")
        fi
    done <"$root/scripts/packages.txt"
    if ((${#missing[@]} == 0)); then
        return
    fi
    echo "Installing: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure [CMAKE OPTION...] keeps the generator and launcher of a build folder that exists.
configure() {
    local first_time=()
    if [[ ! -f $build/CMakeCache.txt ]]; then
        first_time=(-G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)")
    fi
    cmake -S "$root" -B "$build" --log-level=WARNING "${first_time[@]}" "$@"
}

# build [CMAKE --build OPTION...]
build() {
    cmake --build "$build" --parallel "$(nproc)" "$@"
}
