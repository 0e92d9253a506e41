"""Small scenes, each about one thing that the reader must take as Godot does.

The lens is long, since brume measures distance along the ray and Godot along the axis. Flat
backgrounds are black or white, since Godot decodes any other twice when fog is on.
"""
import base64
import json
import math
import struct


def resource(kind, name, properties=""):
    return f'[sub_resource type="{kind}" id="{name}"]\n' + properties.replace("; ", "\n") + "\n"


def node(kind, name, properties="", parent="."):
    head = f'[node name="{name}" type="{kind}" parent="{parent}"]\n'
    return head + properties.replace("; ", "\n") + "\n"


def use(name):
    return f'SubResource("{name}")'


def at(x, y, z, pitch=0, scale=1):
    c, s = (scale * f(math.radians(pitch)) for f in (math.cos, math.sin))
    return (
        f"transform = Transform3D({scale}, 0, 0, 0, {c:f}, {-s:f}, 0, {s:f}, {c:f}, {x}, {y}, {z})"
    )


def environment(properties, name="e"):
    return resource(
        "Environment",
        name,
        "background_mode = 1; volumetric_fog_enabled = true; volumetric_fog_density = 0.0; "
        "volumetric_fog_length = 32.0; volumetric_fog_temporal_reprojection_enabled = false; "
        + properties,
    )


def stage(camera="", parent=".", name="e"):
    return node("WorldEnvironment", "World", f"environment = {use(name)}", parent) + node(
        "Camera3D", "Eye", f"{at(0, 0, 16)}; fov = 20.0; {camera}", parent
    )


def scene(*parts, fog="", camera=""):
    """`parts` are resources and nodes in any order, or pairs of them."""
    texts = [text for part in parts for text in ([part] if isinstance(part, str) else part)]
    files = [text for text in texts if text.startswith("[ext_")]
    resources = [text for text in texts if text.startswith("[sub_")]
    nodes = [text for text in texts if text.startswith("[node")]
    root = '[node name="Root" type="Node3D"]\n'
    return "".join(
        ["[gd_scene format=3]\n", *files, *resources, environment(fog), root, stage(camera), *nodes]
    )


def volume(name, material, properties="size = Vector3(16, 16, 6)", parent="."):
    return resource("FogMaterial", name, material), node(
        "FogVolume", name, f"material = {use(name)}; {properties}", parent
    )


def shaded(uniforms, emission, parameters=""):
    code = f"shader_type fog;{uniforms};void fog() {{DENSITY = 1.0;EMISSION = {emission};}}"
    return (
        resource("Shader", "code", f'code = "{code}"'.replace(";;", ";")),
        resource("ShaderMaterial", "m", f"shader = {use('code')}; {parameters}"),
        node("FogVolume", "Glow", f"shape = 4; material = {use('m')}"),
    )


def sun(properties="", pitch=-90, name="Sun"):
    return node("DirectionalLight3D", name, f"{at(0, 0, 0, pitch)}; {properties}")


def lamp(properties, name="Lamp", parent="."):
    return node("OmniLight3D", name, f"light_energy = 8.0; omni_range = 9.0; {properties}", parent)


def roof(properties="", mesh="BoxMesh", shape="size = Vector3(40, 0.2, 80)", material=""):
    return (
        resource("StandardMaterial3D", "paint", material),
        resource(mesh, "roof", f"{shape}; material = {use('paint')}"),
        node("MeshInstance3D", "Roof", f"{at(0, 8, 0)}; mesh = {use('roof')}; {properties}"),
    )


def wall(properties, name="Wall"):
    return resource("BoxMesh", name, "size = Vector3(2, 8, 0.2)"), node(
        "MeshInstance3D", name, f"mesh = {use(name)}; {properties}"
    )


def sky(kind, properties=""):
    return resource(kind, "air", properties), resource("Sky", "sky", f"sky_material = {use('air')}")


def model(name, *nodes):
    """A glTF file of upright black strips, side by side. A pair is a node and its child."""
    corners = [(-0.3, -4), (0.3, -4), (0.3, 4), (-0.3, -4), (0.3, 4), (-0.3, 4)]
    data = b"".join(struct.pack("<3f", x, y, 0) for x, y in corners)
    made, roots = [], []
    for i, names in enumerate(nodes):
        roots.append(len(made))
        names = [names] if isinstance(names, str) else names
        made.append({"name": names[0], "mesh": 0, "translation": [i - 4.2, 0, 0]})
        if len(names) > 1:
            made[-1]["children"] = [len(made)]
            made.append({"name": names[1], "mesh": 0, "translation": [0.4, 0, 0]})
    position = {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}
    FILES[f"{name}.gltf"] = json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "nodes": made,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}],
            "accessors": [position | {"min": [-0.3, -4, 0], "max": [0.3, 4, 0]}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [
                {
                    "byteLength": len(data),
                    "uri": "data:application/octet-stream;base64,"
                    + base64.b64encode(data).decode(),
                }
            ],
        }
    )
    return instance(name)


def model_spot(name):
    spot = {"innerConeAngle": 0.3, "outerConeAngle": 0.5}
    light = {"type": "spot", "intensity": 300, "color": [1, 0.5, 0.2], "spot": spot}
    FILES[f"{name}.gltf"] = json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [
                {
                    "translation": [0, 8, 0],
                    "rotation": [-0.7071068, 0, 0, 0.7071068],
                    "extensions": {"KHR_lights_punctual": {"light": 0}},
                }
            ],
            "extensionsUsed": ["KHR_lights_punctual"],
            "extensions": {"KHR_lights_punctual": {"lights": [light]}},
        }
    )
    return instance(name)


def instance(name):
    return (
        f'[ext_resource type="PackedScene" path="res://{name}.gltf" id="1"]\n',
        '[node name="Model" parent="." instance=ExtResource("1")]\n',
    )


def import_file(parameters):
    return f'[remap]\nimporter="scene"\n[params]\n{parameters}\n'


def hide(path):
    parent, _, name = f"Model/{path}".rpartition("/")
    return f'[node name="{name}" parent="{parent}"]\nvisible = false\n'


HAZE = "volumetric_fog_density = 0.03"
WHITE = "background_color = Color(1, 1, 1, 1); ambient_light_source = 1; reflected_light_source = 1"
AMBIENT = (
    "volumetric_fog_ambient_inject = 0.5; ambient_light_color = Color(1, 1, 1, 1); "
    "ambient_light_sky_contribution = 0.0"
)
SKY = f"background_mode = 2; sky = {use('sky')}; volumetric_fog_ambient_inject = 1.0"
SUNSET = (
    "sky_top_color = Color(0.1, 0.2, 0.7, 1); sky_horizon_color = Color(0.9, 0.5, 0.2, 1); "
    "ground_horizon_color = Color(0.2, 0.3, 0.1, 1); sky_curve = 0.08; sky_energy_multiplier = 1.2"
)
SHADOWS = "shadow_enabled = true; light_energy = 2.0"
CARD = {"mesh": "PlaneMesh", "shape": "size = Vector2(40, 80)"}
BANDS = (
    resource("Gradient", "hues", "colors = PackedColorArray(1, 0, 0, 1, 0, 0.3, 1, 1)"),
    resource("GradientTexture2D", "bands", f"gradient = {use('hues')}"),
)
RAMP = shaded("", "vec3(1.0, 0.6, 0.2 + 0.8 * UVW.y) * exp2(UVW.x * 7.0 - 5.0)")

FILES = {
    "settings.gltf.import": import_file(
        '_subresources={"nodes": {"PATH:A": {"import/skip_import": true}, '
        '"PATH:C/D": {"generate/navmesh": 2}, "PATH:E": {"mesh_instance/layers": 2}}}'
    ),
    "no_hints.gltf.import": import_file("nodes/use_node_type_suffixes=false"),
}

SETTINGS = """[shader_globals]
tint={"type": "color", "value": Color(0.5, 0.7, 0.3, 1)}
"""

SCENES = {
    # Volumes
    "overlap": scene(volume("A", "density = 0.8"), volume("B", "density = 0.9"), fog=AMBIENT),
    "dense": scene(volume("A", "density = 4.0; emission = Color(0.7, 0, 0, 1)"), fog=AMBIENT),
    "bright": scene(shaded("", "vec3(20.0, 4.0, 1.0)"), fog="tonemap_exposure = 0.1"),
    "half_removed": scene(
        volume("A", "density = -0.02; edge_fade = 0.0", "size = Vector3(40, 40, 80)"),
        fog=f"{AMBIENT}; {HAZE}",
    ),
    "hole": scene(
        volume("A", "density = -1.0", "size = Vector3(40, 40, 24)"),
        fog=f"{HAZE}; volumetric_fog_emission = Color(1, 0.6, 0.3, 1)",
    ),
    "faint": scene(
        volume(
            "A",
            "density = 0.0045; edge_fade = 0.0; emission = Color(0.6, 0.9, 0.9, 1)",
            "size = Vector3(40, 40, 80)",
        ),
        volume("B", "density = 0.001", "size = Vector3(40, 40, 80)"),
        fog=AMBIENT,
    ),
    "no_material": scene(
        node("FogVolume", "A", f"size = Vector3(9, 9, 0.8); {at(0, 0, 15.5)}"),
        fog=f"{WHITE}; volumetric_fog_length = 0.95; volumetric_fog_detail_spread = 1.0",
    ),
    "world_fade": scene(
        volume("A", "density = 0.3; edge_fade = 0.6", "shape = 4; layers = 2"),
        fog=WHITE,
        camera="cull_mask = 1",
    ),
    # Lights and masks
    "lamps": scene(
        lamp(f"{at(-3, 0, 0)}; light_color = Color(1, 0.5, 0.2, 1)"),
        node(
            "SpotLight3D",
            "Spot",
            f"{at(2, 5, 0, -90)}; light_energy = 60.0; spot_range = 12.0; "
            "spot_angle = 25.0; spot_angle_attenuation = 0.5",
        ),
        fog=HAZE,
    ),
    "light_layers": scene(
        sun("layers = 2"),
        lamp("layers = 2"),
        lamp(at(3, 0, 0), "Seen"),
        fog=HAZE,
        camera="cull_mask = 1",
    ),
    "fog_only_light": scene(wall(at(0, 0, -4)), sun("light_cull_mask = 2", pitch=-20), fog=HAZE),
    "distance_fade": scene(
        lamp("distance_fade_enabled = true; distance_fade_begin = 9.0"), fog=HAZE
    ),
    "scaled_lamp": scene(
        lamp(f"{at(0, 0, 0, scale=3)}; light_volumetric_fog_energy = -1.0"),
        volume("A", "emission = Color(0, 0.7, 0, 1)", "size = Vector3(7, 7, 1)", "Lamp"),
        fog=HAZE,
    ),
    "exposure": scene(
        resource("CameraAttributesPractical", "lens", "exposure_multiplier = 3.0"),
        sun(),
        fog=f"{HAZE}; volumetric_fog_emission = Color(0.4, 0, 0, 1)",
        camera=f"attributes = {use('lens')}",
    ),
    "ranges": scene(
        wall(f"{at(-3, 0, 0)}; visibility_range_end = 10.0", "Near"),
        wall("visibility_range_begin = 10.0", "Far"),
        wall(f"{at(3, 0, 0)}; layers = 2", "Masked"),
        fog=WHITE,
        camera="cull_mask = 1",
    ),
    # Shadows
    "roof": scene(sun(SHADOWS), roof(), sun("light_energy = 0.3", name="Fill"), fog=HAZE),
    "caster_masks": scene(
        sun(f"{SHADOWS}; light_color = Color(1, 0, 0, 1); shadow_caster_mask = 1"),
        sun(f"{SHADOWS}; light_color = Color(0, 1, 0, 1); shadow_caster_mask = 2", name="Green"),
        roof("layers = 2"),
        fog=HAZE,
    ),
    "unseen_roof": scene(sun(SHADOWS), roof("layers = 2"), fog=HAZE, camera="cull_mask = 1"),
    "glass_roof": scene(
        sun(SHADOWS),
        roof(material="transparency = 1; albedo_color = Color(1, 1, 1, 0.8)"),
        fog=HAZE,
    ),
    "one_sided_roof": scene(
        sun(f"{SHADOWS}; light_color = Color(1, 0, 0, 1)"),
        node("SpotLight3D", "Below", f"{at(0, 7, 0, -90)}; light_energy = 10.0; spot_range = 20.0"),
        roof(**CARD),
        fog=HAZE,
    ),
    "ceiling": scene(sun(SHADOWS), roof(at(0, 8, 0, 180), **CARD), fog=HAZE),
    "two_sided_ceiling": scene(
        sun(SHADOWS), roof(f"{at(0, 8, 0, 180)}; cast_shadow = 2", **CARD), fog=HAZE
    ),
    "lamp_in_a_bulb": scene(
        lamp(f"shadow_enabled = true; {at(0, 4, 0)}"),
        roof(at(0, 4, 0), shape="size = Vector3(1, 1, 1)"),
        fog=HAZE,
    ),
    "short_shadows": scene(
        sun(f"{SHADOWS}; directional_shadow_max_distance = 16.0"), roof(), fog=HAZE
    ),
    # Viewports
    "other_world": scene(
        node("SubViewport", "Preview", "own_world_3d = true"),
        volume("Hidden", "emission = Color(1, 0, 0, 1)", parent="Preview"),
        node("Camera3D", "Eye", "current = true", "Preview"),
        node("SubViewport", "Mirror"),
        lamp("", parent="Mirror"),
        fog=HAZE,
    ),
    # Models
    "hints": scene(
        model(
            "hints",
            "A-colonly",
            "B_ConvColOnly.001",
            "C$navmesh x",
            ["D-noimp", "E"],
            ["F-colonly", "G"],
            "H-col",
            ["I-occonly", "J"],
            "K_convcol2",
            "L-rigid",
            "Mcolonly",
        ),
        hide("H"),
        hide("L-rigid/L-rigid"),
        fog=WHITE,
    ),
    "settings": scene(
        model("settings", ["A", "B"], ["C", "D"], "E", "F"), fog=WHITE, camera="cull_mask = 1"
    ),
    "no_hints": scene(model("no_hints", "A-colonly", "B-noimp", "C-navmesh"), fog=WHITE),
    "model_spot": scene(model_spot("model_spot"), fog=HAZE),
    # Parameters
    "colors": scene(
        shaded(
            "uniform vec4 plain;uniform vec3 vector : source_color;"
            "global uniform vec4 tint : source_color;"
            "uniform vec3 kept : source_color, color_conversion_disabled",
            "vec3(UVW.y < 0.5 ? plain.r : vector.r, UVW.x < 0.5 ? kept.g : tint.g, 0.0)",
            "shader_parameter/plain = Color(0.5, 0, 0, 1); "
            "shader_parameter/vector = Vector3(0.5, 0, 0); "
            "shader_parameter/kept = Color(0, 0.3, 0, 1)",
        )
    ),
    "types": scene(
        shaded(
            "uniform bvec3 bits;uniform vec3 short = vec3(1.0);uniform vec3 number = vec3(1.0);"
            "uniform float vector = 1.0;uniform int whole;uniform uint wrapped",
            "0.1 + 0.5 * (UVW.x < 0.33 ? vec3(bits) : UVW.x < 0.66 ? short + number "
            ": vec3(vector, float(whole) / 2.0, float(wrapped > 9u)))",
            "shader_parameter/bits = 5; shader_parameter/short = Vector2(0.2, 0.6); "
            "shader_parameter/number = 0.5; shader_parameter/vector = Vector2(1, 1); "
            "shader_parameter/whole = 1.9; shader_parameter/wrapped = -1",
        )
    ),
    # Skies
    "procedural": scene(
        sky("ProceduralSkyMaterial", SUNSET), sun(pitch=-175), fog=SKY, camera="fov = 75.0"
    ),
    "tilted_cover": scene(
        BANDS,
        sky("ProceduralSkyMaterial", f"sky_cover = {use('bands')}"),
        sun(pitch=-165),
        fog=f"{SKY}; sky_rotation = Vector3(0.2, 0.5, 0.3)",
        camera="fov = 75.0",
    ),
    "panorama": scene(
        BANDS,
        sky("PanoramaSkyMaterial", f"panorama = {use('bands')}"),
        fog=f"{SKY}; {HAZE}; sky_rotation = Vector3(0, 1.5, 0); volumetric_fog_anisotropy = 0.6",
    ),
    "physical": scene(sky("PhysicalSkyMaterial"), sun(pitch=-160), fog=SKY, camera="fov = 75.0"),
    "physical_night": scene(
        sky("PhysicalSkyMaterial", "use_debanding = false"), fog=f"{SKY}; {HAZE}"
    ),
    "no_sky": scene(fog=f"background_mode = 2; volumetric_fog_ambient_inject = 1.0; {HAZE}"),
    "sky_in_haze": scene(sky("ProceduralSkyMaterial"), fog=f"{SKY}; volumetric_fog_density = 0.09"),
    "sky_forward": scene(
        sky("ProceduralSkyMaterial", SUNSET),
        fog=f"{SKY}; volumetric_fog_density = 0.2; volumetric_fog_anisotropy = 0.8; "
        "background_energy_multiplier = 1.5",
        camera=at(0, 0, 16, 35),
    ),
    "sky_backward": scene(
        sky("ProceduralSkyMaterial", SUNSET),
        fog=f"{SKY}; volumetric_fog_density = 1.0; volumetric_fog_anisotropy = -0.6; "
        "ambient_light_color = Color(0, 0.6, 0, 1); ambient_light_sky_contribution = 0.7",
        camera=at(0, 0, 16, 30),
    ),
    "unseen_sky": scene(
        sky("ProceduralSkyMaterial"),
        fog=f"{SKY}; background_mode = 1; volumetric_fog_density = 1.0",
    ),
    "flat_background": scene(
        fog="volumetric_fog_enabled = false; background_color = Color(0.2, 0.3, 0.4, 1); "
        "background_energy_multiplier = 2.0"
    ),
    "flat_fog": scene(
        RAMP,
        fog="volumetric_fog_enabled = false; fog_enabled = true; fog_density = 0.04; "
        "fog_light_color = Color(0.7, 0.5, 0.3, 1); fog_light_energy = 0.8; fog_sky_affect = 0.5",
    ),
    "flat_fog_behind_volumetric": scene(
        RAMP, fog="fog_enabled = true; fog_density = 0.03; volumetric_fog_density = 0.02"
    ),
    # Tone mappers
    "reinhard": scene(RAMP, fog="tonemap_mode = 1; tonemap_white = 3.0"),
    "filmic": scene(RAMP, fog="tonemap_mode = 2; tonemap_white = 4.0; tonemap_exposure = 1.5"),
    "aces": scene(RAMP, fog="tonemap_mode = 3; tonemap_white = 2.0"),
    "agx": scene(RAMP, fog="tonemap_mode = 4"),
    "agx_contrast": scene(
        RAMP, fog="tonemap_mode = 4; tonemap_agx_white = 3.0; tonemap_agx_contrast = 1.8"
    ),
    "glow": scene(shaded("", "vec3(0.1, 0.2, 0.3)"), fog="glow_enabled = true; glow_bloom = 1.0"),
}

# These are in a project of their own, with physical light units.
PHYSICAL_SETTINGS = "[rendering]\nlights_and_shadows/use_physical_light_units=true\n"
PHYSICAL_SCENES = {
    "lux": scene(
        resource("CameraAttributesPractical", "lens", "exposure_sensitivity = 200.0"),
        sky("ProceduralSkyMaterial"),
        sun("light_temperature = 3000.0"),
        fog=f"{SKY}; {HAZE}; background_intensity = 10000.0",
        camera=f"attributes = {use('lens')}",
    ),
    "lumens": scene(
        resource(
            "CameraAttributesPhysical",
            "lens",
            "exposure_aperture = 1.0; "
            "exposure_shutter_speed = 30.0; frustum_focal_length = 70.0",
        ),
        lamp(at(-3, 4, 0)),
        node(
            "SpotLight3D",
            "Spot",
            f"{at(2, 8, 0, -90)}; light_intensity_lumens = 20000.0; " "spot_range = 15.0",
        ),
        fog=HAZE,
        camera=f"attributes = {use('lens')}",
    ),
}
