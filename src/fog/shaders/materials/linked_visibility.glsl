// The compiler replaces this file with the host's visibility().

const bool HAS_HOST_VISIBILITY = false;

float host_visibility(uint light, vec3 position) {
    return 1.0;
}
