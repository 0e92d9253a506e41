find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# Only these two of OpenCV's modules. Debian ships its CMake package with all the others, which
# bring in Qt and video codecs.
find_package(OpenCV 4 CONFIG QUIET COMPONENTS core imgproc)
if(NOT OpenCV_FOUND)
    find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
    find_library(OPENCV_CORE opencv_core REQUIRED)
    find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
    set(OpenCV_INCLUDE_DIRS ${OPENCV_INCLUDE_DIR})
    set(OpenCV_LIBS ${OPENCV_IMGPROC} ${OPENCV_CORE})
endif()

add_library(brume_apply STATIC
    plate/calibration.cpp plate/camera.cpp plate/color.cpp plate/curve.cpp plate/layers.cpp
    plate/npy.cpp plate/orientation.cpp plate/plate.cpp plate/units.cpp
    depth/enlarge.cpp depth/holes.cpp depth/jumps.cpp depth/outliers.cpp depth/refine.cpp depth/sky.cpp
    depth/survey.cpp depth/votes.cpp
    fog/casters.cpp fog/even_fog.cpp fog/fog_pass.cpp fog/layer_colors.cpp fog/light_units.cpp fog/mixed_pixels.cpp
    fog/mixture.cpp fog/silhouettes.cpp
    batch.cpp pairing.cpp worker.cpp)
brume_configure_target(brume_apply)
target_include_directories(brume_apply SYSTEM PUBLIC ${OpenCV_INCLUDE_DIRS})
target_link_libraries(brume_apply
    PUBLIC brume_stage ${OpenCV_LIBS}
    PRIVATE FastFloat::fast_float fmt::fmt Threads::Threads)
# With errno and traps to keep, no loop over pixels that compares or takes a root is vectorised.
target_compile_options(brume_apply PRIVATE
    "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-math-errno;-fno-trapping-math>")
