# Builds with MSVC and with Apple's clang. These runners have no GPU, so nothing is drawn.
# Linux, mingw-w64 and the tests are the job of .ci/run.
name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
        preset: [vcpkg-libraries, vcpkg]
    runs-on: ${{ matrix.os }}
    env:
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/build-tools/cache,readwrite
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-tools/vcpkg
          fetch-depth: 0 # The manifest names older versions.
      - uses: actions/cache@v4
        with:
          path: build-tools/cache
          key: ${{ matrix.os }}-${{ matrix.preset }}-${{ hashFiles('vcpkg.json') }}
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - if: runner.os == 'macOS'
        run: brew install autoconf automake libtool ninja
      - name: Configure
        env: # Set here, as MSVC's prompt names a vcpkg of its own.
          VCPKG_ROOT: ${{ github.workspace }}/build-tools/vcpkg
        run: cmake --preset ${{ matrix.preset }}
      - run: cmake --build --preset ${{ matrix.preset }}
      - name: Compile the example shaders
        shell: bash
        run: build-${{ matrix.preset }}/bin/brume compile examples/shaders/*.gdshader -o examples.pack
      - run: cpack --preset ${{ matrix.preset }}
      - uses: actions/upload-artifact@v4
        with:
          name: brume-${{ matrix.os }}-${{ matrix.preset }}
          path: build-${{ matrix.preset }}/brume-*.zip
