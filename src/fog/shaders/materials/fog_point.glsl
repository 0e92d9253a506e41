// What a fog shader is given, and what it gives back.

struct FogPoint {
    vec3 world_position;
    vec3 object_position;
    vec3 size;
    vec3 uvw;
    float sdf;
    float time;
    uint uniforms; // The first word of the volume's block.
};

struct FogSample {
    float density;
    vec3 albedo;
    vec3 emission;
};

// The global uniforms' block starts at word 0, and the volumes' blocks follow.
#define uniform_words brume_words

// The running shader's built-ins. Global, so that its helper functions reach TIME and uniforms.
FogPoint fog_point;
FogSample fog_result;
