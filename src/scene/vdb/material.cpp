#include "scene/vdb/material.hpp"

#include <algorithm>

namespace brume::scene {
namespace {

constexpr std::string_view flame_shader_path = "brume's flame shader";

Uniform uniform_of(std::string name, const glm::vec3& color) {
    return {std::move(name), {color.r, color.g, color.b}};
}

} // namespace

std::string_view flame_shader_code() {
    return R"(// Smoke and flame from one 3D texture, whose red is the density and whose green is the emission.
shader_type fog;

uniform sampler3D grid : filter_linear, repeat_disable;
uniform float density = 1.0;
uniform vec3 albedo = vec3(1.0);
uniform vec3 emission = vec3(1.0);
// If these differ, the ramp colours the emission values between them.
uniform vec2 ramp_ends = vec2(0.0);
uniform sampler2D ramp : source_color, filter_linear, repeat_disable;

void fog() {
	// Naming SDF keeps the shape's own fade from thinning the outer voxels.
	vec2 voxel = textureLod(grid, UVW, 0.0).rg * step(SDF, 0.001);
	DENSITY = density * voxel.r;
	ALBEDO = albedo;
	if (voxel.g > 0.0) {
		vec3 glow = vec3(voxel.g);
		if (ramp_ends.y > ramp_ends.x) {
			float along = (voxel.g - ramp_ends.x) / (ramp_ends.y - ramp_ends.x);
			glow = textureLod(ramp, vec2(along, 0.5), 0.0).rgb;
		}
		// EMISSION is multiplied by DENSITY, so a flame with no smoke gets a trace of it.
		DENSITY = max(DENSITY, 0.000001);
		EMISSION = emission * glow / DENSITY;
	}
}
)";
}

void add_flame_shader(Loading& loading, const Volume& volume) {
    // A sequence may catch fire after its first frame.
    const bool may_glow =
        volume.emission != glm::vec3(0) ||
        std::ranges::count(volume.motion.value_tracks, "emission", &ValueTrack::key) > 0;
    if (!volume.shader &&
        (volume.vdb->latest().has_emission || (may_glow && volume.vdb->is_animated()))) {
        loading.add_shader({.path = std::string(flame_shader_path),
                            .code = std::string(flame_shader_code()),
                            .named_at = volume.source.of("vdb")});
    }
}

Volume as_box(const Scene& scene, const Volume& volume, const Voxels& voxels) {
    Volume box{.size = voxels.box_size,
               .density = volume.density,
               .albedo = volume.albedo,
               .emission = volume.emission,
               .edge_fade = 0,
               .shader = volume.shader,
               .uniforms = volume.uniforms,
               .source = volume.source};
    const auto flame = std::ranges::find(scene.shaders, flame_shader_path, &Shader::path);
    if (!box.shader && voxels.has_emission && flame != scene.shaders.end()) {
        box.shader = static_cast<std::uint32_t>(flame - scene.shaders.begin());
        box.uniforms = {{"density", {box.density}},
                        uniform_of("albedo", box.albedo),
                        uniform_of("emission", box.emission)};
        if (const std::vector<ColorStop>& stops = volume.vdb->recipe().ramp; !stops.empty()) {
            box.uniforms.push_back({"ramp_ends", {stops.front().offset, stops.back().offset}});
            box.uniforms.push_back({.name = "ramp", .textures = {volume.vdb->ramp()}});
        }
    }
    if (box.shader) {
        box.uniforms.push_back({.name = std::string(vdb_uniform), .textures = {voxels.texture}});
    } else {
        box.density_texture = voxels.texture;
    }
    return box;
}

} // namespace brume::scene
