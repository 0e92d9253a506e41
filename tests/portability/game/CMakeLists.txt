# A game that builds brume along with itself, under flags that games are fond of. They come by each
# of the roads that CMake has. With no optimisation, inline functions are left for the linker to merge.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_UNITY_BUILD ON)
string(APPEND CMAKE_CXX_FLAGS " -ffast-math -fsingle-precision-constant -DGLM_FORCE_LEFT_HANDED")
add_compile_options(-fexceptions -fno-exceptions -fno-rtti -funsigned-char -ffinite-math-only
    -Werror -Wpadded -Werror=double-promotion)
add_compile_definitions(NDEBUG VK_NO_PROTOTYPES GLM_FORCE_DEPTH_ZERO_TO_ONE GLM_FORCE_EXPLICIT_CTOR)
find_package(glm REQUIRED)
target_compile_definitions(glm::glm INTERFACE
    GLM_FORCE_DEFAULT_ALIGNED_GENTYPES GLM_FORCE_INTRINSICS GLM_FORCE_SWIZZLE)

set(BRUME_STATIC ON)
set(BRUME_BUILD_COMPILER ON)
add_subdirectory(../../.. brume)

add_executable(game game.cpp)
target_compile_options(game PRIVATE -w)
target_link_libraries(game PRIVATE brume::brume brume::compiler)
