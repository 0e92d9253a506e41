# It uses the planner through <brume/plan.h> alone, as any other back end would.
add_library(brume_vulkan OBJECT
    api.cpp caps.cpp context.cpp descriptors.cpp draw_pipelines.cpp pipelines.cpp stock.cpp timer.cpp view.cpp
    view_resources.cpp)
brume_configure_target(brume_vulkan)
target_compile_definitions(brume_vulkan PRIVATE BRUME_PLAIN_TYPES
    $<$<NOT:$<BOOL:${BRUME_STATIC}>>:BRUME_BUILDING_SHARED>)
target_link_libraries(brume_vulkan PRIVATE Vulkan::Headers)

target_sources(brume PRIVATE $<TARGET_OBJECTS:brume_vulkan> $<TARGET_OBJECTS:brume_gpu>)
target_link_libraries(brume PUBLIC Vulkan::Headers)
