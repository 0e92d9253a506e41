# For the npm package's tests, which scripts/web runs.
add_library(brume_relay MODULE EXCLUDE_FROM_ALL relay.cpp)
brume_configure_target(brume_relay)
target_link_libraries(brume_relay PRIVATE brume_gpu Vulkan::Vulkan ${CMAKE_DL_LIBS})
