// Packs, by way of libbrume-compiler.
#pragma once

#include "fog/host/host.hpp"

#include <brume/compiler.h>

#include <cstring>

namespace brume::fog_test {

inline constexpr const char* glow_shader = R"(shader_type fog;
uniform float thickness = 1.0;
global uniform vec3 glow;
void fog() {
    DENSITY = SDF < 0.0 ? thickness : 0.0;
    ALBEDO = vec3(0.0);
    EMISSION = glow;
})";

using Compiled = std::unique_ptr<brume_compilation, void (*)(brume_compilation*)>;

inline Compiled compile(const char* text, const char* visibility_glsl = nullptr) {
    brume_shader_source source = brume_default_shader_source();
    source.name = "test.gdshader";
    source.text = text;
    source.text_size = std::strlen(text);
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = &source;
    desc.shader_count = 1;
    desc.visibility_glsl = visibility_glsl;
    brume_compilation* compilation = nullptr;
    const brume_result result = brume_compile(&desc, &compilation, &last_error());
    Compiled owner(compilation, brume_destroy_compilation);
    must(result);
    return owner;
}

inline const Compiled& glow_pack() {
    static const Compiled compiled = compile(glow_shader);
    return compiled;
}

inline brume_pack_desc describe(const Compiled& compiled) {
    brume_pack_desc desc = brume_default_pack_desc();
    desc.bytes = compiled->pack_bytes;
    desc.byte_count = compiled->pack_byte_count;
    return desc;
}

inline brume_pack* load(brume_context* owner, const Compiled& compiled,
                        VkDescriptorSetLayout visibility_set_layout = VK_NULL_HANDLE) {
    brume_pack_desc desc = describe(compiled);
    desc.visibility_set_layout = visibility_set_layout;
    brume_pack* pack = nullptr;
    must(brume_create_pack(owner, &desc, &pack, &last_error()));
    return pack;
}

} // namespace brume::fog_test
