# shellcheck shell=bash
# Sourced by the scripts beside it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BRUME_BUILD_DIR:-$root/build}
# shellcheck disable=SC2034 # For the scripts that fetch or build other projects.
cache=${XDG_CACHE_HOME:-$HOME/.cache}

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# quietly COMMAND... leaves its output in ./log, and shows that only if it fails.
quietly() {
    "$@" >log 2>&1 || { cat log >&2 && fail "failed: $*"; }
}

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

# The address that the machine takes Debian's packages from.
debian_mirror() {
    # shellcheck disable=SC2016 # The format is apt's.
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | sed '/security/d' | sed -n 1p
}

# private_apt FOLDER ARGUMENT... is apt-get with FOLDER/sources.list, and with all its state in FOLDER.
private_apt() {
    mkdir -p "$1"/{lists/partial,cache/archives/partial,none}
    touch "$1/status"
    apt-get -qq -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts="$1/none" \
        -o Dir::Cache="$1/cache" -o Dir::State::Lists="$1/lists" -o Dir::State::status="$1/status" \
        -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# configure [CMAKE OPTION...] keeps the generator and launcher of a build folder that exists.
configure() {
    local first_time=()
    if [[ ! -f $build/CMakeCache.txt ]]; then
        first_time=(-G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)")
    fi
    cmake -S "$root" -B "$build" --log-level=WARNING "${first_time[@]}" "$@"
}

# sources EXTENSIONS [INTERPRETER] lists the project's files in one language, from its root. They
# have one of the extensions, a regular expression, or a first line that names the interpreter.
sources() {
    local folders=(.ci bench examples include scripts src tests)
    {
        find "${folders[@]}" -type f -regextype posix-extended -regex ".*\.($1)"
        if (($# > 1)); then
            grep -rlIx "#!/usr/bin/env $2" "${folders[@]}" --exclude='*.*'
        fi
    } | sort
}

# build [CMAKE --build OPTION...]
build() {
    cmake --build "$build" --parallel "$(nproc)" "$@"
}

# Installs what web/package-lock.json lists, unless that is done. Debian 12's Node is too old.
install_node_modules() {
    if ! command -v npm >/dev/null; then
        echo "This needs Node 20.19 or later, and npm." >&2
        exit 1
    fi
    if [[ $root/web/package-lock.json -nt $root/web/node_modules/.package-lock.json ]]; then
        npm ci --prefix "$root/web" --ignore-scripts --silent
    fi
}
