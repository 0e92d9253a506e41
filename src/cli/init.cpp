#include "cli/command.hpp"
#include "common/utf8_paths.hpp"
#include "scene/base/error.hpp"
#include "scene/base/files.hpp"

#include <array>
#include <cstdio>
#include <filesystem>

namespace brume::cli {
namespace {

constexpr std::string_view starter_scene =
    R"(# Evening sun through a row of pillars, over drifting mist.
# Every key is optional. Lengths are metres, angles degrees and colours linear; +Y is up.

[camera]
position = [1.5, 1.6, 9]
look_at = [-0.5, 2.4, 0]

[background]
zenith = [0.03, 0.06, 0.14]
horizon = [0.16, 0.17, 0.22]

# The haze that fills the world. Light shafts are its shadows.
[fog]
density = 0.03                # The share of light that each metre takes.
anisotropy = 0.55             # Above 0, fog is brightest towards a light.
height_falloff = 0.1          # It thins with height.
ambient = [0.03, 0.04, 0.07]
max_distance = 50

[[light]]
name = "sun"
type = "directional"          # Or point, or spot.
direction = [0.5, -0.4, 0.75] # The way the light travels.
color = [1, 0.7, 0.42]
intensity = 7
shadows = true

# A volume adds fog of its own. Without a shader it takes density, albedo and emission.
[[volume]]
name = "mist"
position = [0, 0.6, 0]
size = [24, 1.2, 20]
shader = "mist.gdshader"
uniforms = { density = 0.5 }

[post]
taa = true
bloom = 0.05
exposure = 0.55

[[mesh]]
name = "ground"
position = [0, -0.5, 0]
size = [400, 1, 400]
color = [0.1, 0.1, 0.09]

[[mesh]]
name = "lintel"
position = [-3, 7.5, -4]
size = [13.4, 1, 1.6]
color = [0.4, 0.37, 0.33]
)";

constexpr std::string_view starter_shader =
    R"(// A fog shader, in Godot's language. fog() says what is at each point of a volume.
shader_type fog;

// Each uniform is a widget in `brume view`, and a key in the volume's `uniforms`.
uniform float density : hint_range(0.0, 2.0) = 0.4;
uniform vec3 tint : source_color = vec3(0.9, 0.95, 1.0);
uniform float patch_size : hint_range(0.5, 10.0) = 2.5;
uniform vec3 wind = vec3(0.5, 0.0, 0.2);

// Crossed waves, from 0 to 1: a cheap stand-in for noise.
float waves(vec3 p) {
    p += sin(p.zxy * 1.7);
    return 0.5 + 0.5 * sin(p.x) * cos(p.z);
}

void fog() {
    vec3 place = (WORLD_POSITION - wind * TIME) * 2.0 / patch_size;
    float top = waves(place);

    // UVW runs from 0 to 1 across the volume, so UVW.y is the height within it.
    DENSITY = density * smoothstep(0.0, 0.5, top - UVW.y);
    ALBEDO = tint; // Without an ALBEDO, fog is black smoke.
}
)";

std::string scene_text() {
    std::string text(starter_scene);
    for (int x = -9; x <= 3; x += 3) {
        text += "\n[[mesh]]\nshape = \"cylinder\"\nposition = [" + std::to_string(x) +
                ", 3.5, -4]\nsize = [1.3, 7, 1.3]\ncolor = [0.4, 0.37, 0.33]\n";
    }
    return text;
}

int init(const std::string& folder) {
    namespace fs = std::filesystem;
    const std::array<std::pair<fs::path, std::string>, 2> files{
        {{to_path(folder) / "scene.toml", scene_text()},
         {to_path(folder) / "mist.gdshader", std::string(starter_shader)}}};
    for (const auto& [path, text] : files) {
        if (scene::name_is_taken(path.string())) {
            throw scene::Error({path.string()}, "this file exists already; nothing was written");
        }
    }
    std::error_code failure;
    fs::create_directories(to_path(folder), failure);
    if (failure) {
        throw scene::Error({folder}, "cannot make this folder: " + failure.message());
    }
    for (const auto& [path, text] : files) {
        scene::write_file(path.string(), text);
        std::printf("wrote %s\n", path.string().c_str());
    }
    return 0;
}

} // namespace

Command init_command() {
    const auto folder = std::make_shared<std::string>();
    return {"init",
            "Write a small scene and shader to start from",
            {{"DIR", folder.get(), "", "The folder for them, which is made if need be", true}},
            [folder] { return init(*folder); }};
}

} // namespace brume::cli
