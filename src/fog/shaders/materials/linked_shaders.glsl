// The compiler replaces this file with a pack's fog shaders.

const bool HAS_FOG_SHADERS = false;

// Whether the shader's fog() names SDF.
bool masks_itself(uint shader) {
    return false;
}

// Runs the shader's fog(), from fog_point to fog_result.
void call_fog_shader(uint shader) {
}
