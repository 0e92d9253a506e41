// Takes back what begin_glsl_names.hlsl defined.
#ifdef BRUME_DEFINED_vec2
#undef BRUME_DEFINED_vec2
#undef vec2
#endif
#ifdef BRUME_DEFINED_vec3
#undef BRUME_DEFINED_vec3
#undef vec3
#endif
#ifdef BRUME_DEFINED_vec4
#undef BRUME_DEFINED_vec4
#undef vec4
#endif
#ifdef BRUME_DEFINED_ivec2
#undef BRUME_DEFINED_ivec2
#undef ivec2
#endif
#ifdef BRUME_DEFINED_uvec2
#undef BRUME_DEFINED_uvec2
#undef uvec2
#endif
#ifdef BRUME_DEFINED_uvec3
#undef BRUME_DEFINED_uvec3
#undef uvec3
#endif
#ifdef BRUME_DEFINED_uvec4
#undef BRUME_DEFINED_uvec4
#undef uvec4
#endif
#ifdef BRUME_DEFINED_uintBitsToFloat
#undef BRUME_DEFINED_uintBitsToFloat
#undef uintBitsToFloat
#endif
#ifdef BRUME_DEFINED_mix
#undef BRUME_DEFINED_mix
#undef mix
#endif
#ifdef BRUME_DEFINED_inversesqrt
#undef BRUME_DEFINED_inversesqrt
#undef inversesqrt
#endif
