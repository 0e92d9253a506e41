// Set 0 of every pass that draws or lights surfaces.
#include "records.h"

layout(set = 0, binding = 0) readonly buffer GlobalsBuffer {
    Globals globals;
};
layout(set = 0, binding = 1) readonly buffer Instances {
    Instance instances[];
};
layout(set = 0, binding = 2) readonly buffer Lights {
    Light lights[];
};
layout(set = 0, binding = 3) readonly buffer LightIndices {
    uint light_indices[];
};
layout(set = 0, binding = 4) readonly buffer ShadowMaps {
    ShadowMap shadow_maps[];
};
layout(set = 0, binding = 5) uniform sampler2DArrayShadow shadow_layers;
layout(set = 0, binding = 6) uniform sampler2D panorama;
