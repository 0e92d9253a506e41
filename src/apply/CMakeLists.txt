find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(brume_apply STATIC
    batch.cpp camera.cpp color.cpp fog_pass.cpp holes.cpp layers.cpp npy.cpp orientation.cpp
    pairing.cpp plate.cpp sky.cpp worker.cpp)
brume_configure_target(brume_apply)
target_link_libraries(brume_apply PUBLIC brume_stage PRIVATE fmt::fmt Threads::Threads)
