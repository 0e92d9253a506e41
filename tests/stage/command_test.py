"""The brume command, as its users see it: pictures, messages, files and exit statuses."""

import base64
import json
import math
import struct
import unittest
import zlib
from collections.abc import Sequence

from harness import ROOT, Scratch

COLONNADE = next(ROOT.glob("bench*/**/colonnade.toml"))
GLOW = "[fog]\ndensity = 0.1\nemission = 1\n"
WALL = "[[mesh]]\nposition = [0, 0, -10.5]\nsize = [100, 100, 1]\n"
FLOOR = """
[camera]
position = [0, 10, 0]
look_at = [0, 0, 0]
up = [0, 0, -1]
ortho_height = 9
[[mesh]]
position = [0, -0.5, 0]
size = [100, 1, 100]
color = 0.5
"""
SHADER = "shader_type fog;\n{}\nvoid fog() {{ DENSITY = 50.0; EMISSION = {}; }}\n"
SHADED = "[[volume]]\nposition = [0, 0, -3]\nshader = 'a.gdshader'\n"


def rms_levels(ours: Sequence[float], truth: Sequence[float]) -> float:
    def level(value: float) -> float:
        return 255 * math.pow(value / (1 + value), 1 / 2.2)

    return math.sqrt(sum((level(a) - level(b)) ** 2 for a, b in zip(ours, truth)) / len(ours))


def grey_png(rows: list[list[int]]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    data = zlib.compress(b"".join(bytes([0, *row]) for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


def triangle_gltf(material: dict[str, object]) -> str:
    """A large triangle that faces +Z."""
    data = base64.b64encode(struct.pack("<9f", -9, -9, 0, 9, -9, 0, 0, 9, 0)).decode()
    return json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [material | {"extensions": {"KHR_materials_unlit": {}}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + data}],
    })  # fmt: skip


class Command(Scratch):
    def probe(self, scene: str, *args: str, at: str = "4,4", size: str = "9x9") -> float:
        """The red of one pixel, by default the middle one."""
        self.write("scene.toml", scene)
        done = self.brume("render", "scene.toml", "--size", size, "--probe", at, *args)
        return float(done.stdout.split()[0])

    def assert_near(self, got: float, wanted: float, share: float = 0.01) -> None:
        self.assertAlmostEqual(got, wanted, delta=share * wanted)


class Calls(Command):
    def test_a_wrong_call_exits_with_2(self) -> None:
        self.write("scene.toml", "")
        self.brume(status=2)
        self.brume("paint", status=2)
        for args in (
            "", "-o a.gif", "-o a.png --size 0x9", "-o a.png --size 9", "-o a.png --method best",
            "--probe 9,0 --size 9x9", "-o a.png --time nan", "-o a.png --frames 0:1",
            "-o a#.png --frames 2:1", "-o a.png --set fog", "-o a.png --colour",
            "-o a.png --show density --slice -1",
        ):  # fmt: skip
            with self.subTest(args):
                self.brume("render", "scene.toml", *args.split(), status=2)

    def test_bad_input_names_its_line_with_no_gpu_and_spares_the_old_output(self) -> None:
        self.environment["VK_ICD_FILENAMES"] = self.environment["VK_DRIVER_FILES"] = "none.json"
        self.write("out.png", "precious")
        self.write("a.gdshader", SHADER.format("", "vec3(glow)"))
        self.write("b.gdshader", SHADER.format("uniform float glow;", "vec3(glow)"))
        for scene, message in (
            ("[fog]\ndensty = 1", "scene.toml:2: .*density"),
            ("[fog]\n\nanisotropy = 1", "scene.toml:3: anisotropy must"),
            (
                "[[light]]\ntype = 'spot'\nshadows = true\nrange = -2\n" + WALL,
                "scene.toml:4: range",
            ),
            (
                "[[light]]\ntype = 'directional'\ndirection = 0\nshadows = true\n" + WALL,
                ":3: direc",
            ),
            ("[[volume]]\nvisible = false\n[[volume]]\nsize = -1", "scene.toml:4: size"),
            ("[camera]\nposition = [1e30, 0, 0]", "scene.toml:2: the camera's position must"),
            ("[render]\ngrid_rows = 1", "scene.toml:2: grid_rows"),
            ("[fog]\ndensity = 1\nkeyframes = [{time = 0, density = -1}]", "scene.toml:3: density"),
            (
                SHADED.replace("a.gd", "b.gd") + "keyframes = [{time = 0, uniforms.glo = 1}]",
                "scene.toml:4: glo",
            ),
            (SHADED, "a.gdshader:3: error: .*glow"),
            (SHADED.replace("a.gd", "c.gd"), "scene.toml:3: .*c.gdshader"),
            (SHADED.replace("a.gd", "b.gd") + "uniforms.glo = 1", "scene.toml:4: glo"),
        ):
            with self.subTest(message):
                self.write("scene.toml", scene)
                done = self.brume(
                    "render", "scene.toml", "-o", "out.png", "--size", "9x9", status=1
                )
                self.assertRegex(done.stderr, message)
                self.assertEqual(self.read("out.png"), b"precious")
                converting = self.brume("convert", "scene.toml", "-o", "out.toml", status=1)
                self.assertEqual(converting.stderr, done.stderr)

    def test_a_scene_that_is_wrong_at_some_times_is_drawn_at_the_others(self) -> None:
        sun = "[[light]]\ntype = 'directional'\n"
        for scene, message in (
            (
                "[fog]\nloop = 2\nkeyframes = [{time = 0, density = 2}, {time = 2, density = -1}]",
                ":3: warning: at time 2, density",
            ),
            (
                "[camera]\nkeyframes = [{time = 0, look_at = 1}, {time = 4, look_at = 0}]",
                "warning: at time 4, .*look_at",
            ),
            (
                sun + "keyframes = [{time = 0, direction = 0}, {time = 4, direction = 1}]",
                ":3: warning: direction",
            ),
        ):
            with self.subTest(message):
                self.write("scene.toml", scene)
                done = self.brume("render", "scene.toml", "-o", "a.png", "--size=9x9", "--time=1")
                self.assertRegex(done.stderr, message)
                done = self.brume("convert", "scene.toml", "-o", "out.toml", status=1)
                self.assertRegex(done.stderr, message.replace("warning: ", ""))

    def test_devices_are_listed_picked_and_missed(self) -> None:
        name = self.brume("devices").stdout[:5]
        self.assertEqual(self.probe("", "--device", name.upper()), 0)
        done = self.brume("render", "scene.toml", "-o", "a.png", "--device", "abacus", status=1)
        self.assertIn(name, done.stderr)
        self.environment["VK_ICD_FILENAMES"] = self.environment["VK_DRIVER_FILES"] = "none.json"
        self.assertIn("mesa-vulkan-drivers", self.brume("devices", status=1).stderr)

    def test_a_frame_is_the_same_in_any_range(self) -> None:
        self.write("scene.toml", GLOW + WALL + "velocity = [0, 0, 4]\n[post]\ntaa = true")
        common = ("render", "scene.toml", "--size", "16x9", "--fps", "10", "--play", "--post")
        self.brume(*common, "--frames", "0:2", "-o", "a_##.pfm")
        self.brume(*common, "--frames", "2:2", "-o", "b_#.pfm")
        self.assertEqual(self.read("a_02.pfm"), self.read("b_2.pfm"))
        self.assertNotEqual(self.read("a_02.pfm"), self.read("a_01.pfm"))

    def test_bench_reports_and_writes_frame_60(self) -> None:
        self.write("scene.toml", GLOW + WALL + "velocity = [0, 0, 5]\ncolor = 0")
        done = self.brume("bench", "scene.toml", "--size=9x9", "--json", "--flicker", "-o", "a.pfm")
        report = json.loads(done.stdout)
        for figure in ("gpu_us", "cpu_us", "memory_bytes"):
            self.assertGreater(report[figure], 0)
        self.assertTrue(report["device"] and report["passes"])
        self.assertLess(report["flicker"], 0.5)
        self.assert_near(self.pixels("a.pfm")[40], 1 - math.exp(-0.5))

    def test_init_writes_a_scene_that_renders_and_never_overwrites(self) -> None:
        self.brume("init", "new/fog")
        done = self.brume("render", "new/fog/scene.toml", "--size", "16x9", "-o", "a.PNG")
        self.assertNotRegex(done.stderr, "warning|note")
        self.assertTrue(self.read("a.PNG").startswith(b"\x89PNG"))
        self.write("new/fog/scene.toml", "# mine")
        self.brume("init", "new/fog", status=1)
        self.assertEqual(self.read("new/fog/scene.toml"), b"# mine")

    def test_convert_and_compile_spare_what_is_there(self) -> None:
        self.write("a.gdshader", SHADER.format("", "vec3(1.0)"))
        self.write("mine.toml", "# mine")
        self.assertIn(
            "--force", self.brume("convert", "a.gdshader", "-o", "mine.toml", status=1).stderr
        )
        self.assertIn(
            "no pack", self.brume("compile", "a.gdshader", "-o", "mine.toml", status=1).stderr
        )
        self.assertEqual(self.read("mine.toml"), b"# mine")
        self.brume("convert", "a.gdshader", "-o", "mine.toml", "--force")
        self.assertIn(b'shader = "a.gdshader"', self.read("mine.toml"))
        for _ in range(2):
            self.brume("compile", "a.gdshader", "-o", "a.pack")

    def test_a_bare_shader_is_staged_with_noise_for_its_sampler(self) -> None:
        self.write("a.gdshader", SHADER.format("uniform sampler3D n; uniform float k = 1.0;",
                                               "vec3(k * texture(n, UVW).r)"))  # fmt: skip
        call = ("render", "a.gdshader", "--size", "32x32", "--show", "light")
        self.assertIn("noise stands in", self.brume(*call, "-o", "a.pfm").stderr)
        middle = self.pixels("a.pfm")[16 * 32 + 10 : 16 * 32 + 22]
        self.assertTrue(0 < min(middle) < max(middle) - 0.1 < 0.9, middle)
        self.assertEqual(self.pixels("a.pfm")[-1], 0)
        self.brume(*call, "-o", "b.pfm", "--set", "volume.0.uniforms.k=3")
        self.assert_near(self.pixels("b.pfm")[16 * 32 + 10], 3 * middle[0])


class Surfaces(Command):
    def test_unlit_colours_are_exact_at_any_brightness(self) -> None:
        for color in (0.3, 3e6):
            self.assert_near(self.probe(f"{WALL}unlit = true\ncolor = {color}"), color, 1e-6)

    def test_lit_surfaces_are_lambertian_and_shadowed(self) -> None:
        blocker = "[[mesh]]\nposition = [0, 2, 0]\nshadows_only = true\n"
        sun = "[[light]]\ntype = 'directional'\ndirection = [1, -1, 0]\nshadows = true\n"
        self.assert_near(self.probe(FLOOR + blocker + sun), 0.5 * math.sqrt(0.5) / math.pi)
        self.assertEqual(self.probe(FLOOR + blocker + sun, at="6,4"), 0)
        lamp = "[[light]]\ntype = 'point'\nposition = [0, 4, 0]\nrange = 100\nshadows = true\n"
        self.assert_near(self.probe(FLOOR + lamp), 0.5 / 16 / math.pi)
        self.assertEqual(self.probe(FLOOR + blocker + lamp), 0)

    def test_every_one_of_many_lamps_lights_a_surface(self) -> None:
        lamp = "[[light]]\ntype = 'point'\nposition = [0, 1, 0]\n"
        self.assert_near(self.probe(FLOOR + lamp * 700), 700 * 0.5 / math.pi, 5e-4)

    def test_gltf_materials(self) -> None:
        mesh = "[[mesh]]\nfile = 'a.gltf'\nposition = [0, 0, -5]\n"
        faint = {"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.25]}}
        for material, keys, wanted in (
            (faint, "", 1),
            (faint | {"alphaMode": "MASK"}, "", 0),
            (faint | {"alphaMode": "BLEND"}, "", 0.25),
            ({}, "scale = [-1, 1, 1]", 1),
            ({}, "rotation = [0, 180, 0]", 0),
            ({"doubleSided": True}, "rotation = [0, 180, 0]", 1),
        ):
            with self.subTest(material=material, keys=keys):
                self.write("a.gltf", triangle_gltf(material))
                self.assertEqual(self.probe(mesh + keys), wanted)

    def test_a_bare_model_is_framed_and_fogged(self) -> None:
        self.write("a.gltf", triangle_gltf({"doubleSided": True}))
        self.brume("render", "a.gltf", "--size", "9x9", "--show", "transmittance", "-o", "a.pfm")
        self.assertTrue(0 < self.pixels("a.pfm")[40] < 1)

    def test_glass_has_only_the_fog_in_front_of_it(self) -> None:
        glass = (
            "[[mesh]]\nshape = 'plane'\nposition = [0, 0, -4]\nrotation = [90, 0, 0]\nsize = 20\n"
        )
        scene = f"{GLOW}{WALL}color = 0\n{glass}color = 0\nopacity = 0.5"
        wanted = 1 - (math.exp(-0.4) + math.exp(-1)) / 2
        for method in ("froxel", "march", "reference"):
            self.assert_near(self.probe(scene, "--method", method), wanted, 0.02)

    def test_the_sky_follows_the_ray(self) -> None:
        sky = "[background]\nzenith = 1\nhorizon = 2\nground = 3\n[camera]\nup = [0, 1, 1]\n"
        self.assert_near(self.probe(sky + "look_at = [0, 1, 0]"), 1)
        self.assert_near(self.probe(sky + "look_at = [1, 0, 0]"), 2)
        (self.folder / "sky.png").write_bytes(grey_png([[0, 0, 128, 128]]))
        panorama = "[background]\npanorama = 'sky.png'\n[camera]\n"
        self.assert_near(self.probe(panorama + "look_at = [1, 0, 0]"), 0.2159)
        self.assertEqual(self.probe(panorama + "look_at = [-1, 0, 0]"), 0)


class Fog(Command):
    def test_light_past_half_floats_survives(self) -> None:
        self.assert_near(self.probe("[fog]\ndensity = 1\nemission = 5e6"), 5e6)
        self.write("a.gdshader", SHADER.format("", "vec3(5e6)"))
        self.assert_near(self.probe(SHADED), 5e6)

    def test_a_sequence_follows_keyed_density_and_intensity(self) -> None:
        keys = "keyframes = [{{ time = 0, {0} = 0 }}, {{ time = 2, {0} = {1} }}]\n"
        sun = "[[light]]\ntype = 'directional'\nfog_intensity = 0\n" + keys.format(
            "intensity", 2 * math.pi
        )
        self.write("scene.toml", FLOOR + sun + "[fog]\n" + keys.format("density", 0.2))
        self.brume("render", "scene.toml", "--size=9x9", "--frames=0:2", "--fps=1", "-o", "a#.pfm")
        for second in range(3):
            self.assert_near(self.pixels(f"a{second}.pfm")[40], 0.5 * second * math.exp(-second))

    def test_uniforms_take_hex_colours_and_keyframes(self) -> None:
        uniforms = (
            "uniform vec3 a : source_color; uniform int n; global uniform vec4 g : source_color;"
        )
        self.write("a.gdshader", SHADER.format(uniforms, "a * float(n) + g.rgb * g.a"))
        scene = SHADED + (
            "keyframes = [{ time = 0, uniforms = { a = '#808080', n = 2 } },"
            " { time = 2, uniforms = { a = [1, 0, 0], n = 5 } }]\n[globals]\ng = '#ff0000'"
        )
        self.assert_near(self.probe(scene, "--time", "1"), 2 * (0.21586 + 1) / 2 + 1)
        self.write("scene.toml", scene.replace("[1, 0, 0]", "1"))
        done = self.brume("render", "scene.toml", "-o", "a.png", status=1)
        self.assertIn(
            "scene.toml:4: uniforms.a has 3 numbers at time 0, but 1 at time 2", done.stderr
        )

    def test_views_and_legacy_blending(self) -> None:
        scene, clear = f"{GLOW}{WALL}unlit = true\ncolor = 3", math.exp(-1)
        self.assert_near(self.probe(scene, "--show", "light"), 1 - clear)
        self.assert_near(self.probe(scene, "--show", "transmittance"), clear)
        self.assert_near(self.probe(scene, "--show", "density", "--slice", "3"), 0.1)
        self.assertLess(self.probe(scene, "--show", "difference"), 0.5)
        self.assertEqual(self.probe("[[volume]]\n" * 3, "--show", "volumes"), 3)
        self.assertEqual(self.probe(GLOW + "[[light]]\ntype = 'point'\n" * 2, "--show", "lamps"), 2)
        self.assertEqual(self.probe(scene, "--set", "fog.enabled=false"), 3)
        legacy = self.probe(scene, "--set", "fog.legacy_blending=true")
        self.assert_near(legacy, 3 * clear + (1 - clear) ** 2)

    def test_textures_are_decoded_as_their_uniforms_ask(self) -> None:
        (self.folder / "a.png").write_bytes(grey_png([[0, 255], [255, 0]]))
        uniforms = "uniform sampler2D a; global uniform sampler2D b : source_color;"
        mean = "textureLod(a, vec2(0.1), 1.0).r + 10.0 * texture(b, vec2(0.5)).r"
        self.write("a.gdshader", SHADER.format(uniforms, f"vec3({mean})"))
        (self.folder / "b.png").write_bytes(grey_png([[128]]))
        scene = SHADED + "uniforms.a = 'a.png'\n[globals]\nb = 'b.png'"
        self.assert_near(self.probe(scene), 0.5 + 2.159)

    def test_the_cache_follows_includes_and_shrugs_off_damage(self) -> None:
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.write("a.gdshader", SHADER.format('#include "b.gdshaderinc"', "vec3(GLOW)"))
        for glow in (1, 2):
            self.write("b.gdshaderinc", f"#define GLOW {glow}.0")
            self.assert_near(self.probe(SHADED), glow)
        entries = list(self.folder.glob("cache/brume/*"))
        self.assertGreaterEqual(len(entries), 2)
        for entry in entries:
            entry.write_bytes(entry.read_bytes()[:-9] + b"scribbled")
        self.assert_near(self.probe(SHADED), 2)


class Post(Command):
    def colonnade(self, name: str, *args: str) -> Sequence[float]:
        """Without its camera's motion, and with the tone mapper out of the way."""
        fixed = ("camera.velocity=0", "camera.spin=0", "post.tone_mapper=linear")
        settings = [word for setting in fixed for word in ("--set", setting)]
        self.brume("render", COLONNADE, "--size", "96x54", "--post", "-o", name, *settings, *args)
        return self.pixels(name)

    def test_taa_halves_the_error_of_march(self) -> None:
        # Each is measured against many steps drawn the same way, since TAA also smooths edges.
        march = ("--method", "march", "--set", "render.march_scale=1", "--play", "--time", "0.3")
        errors = []
        for taa in ("post.taa=false", "post.taa=true"):
            truth = self.colonnade("a.pfm", *march, "--set", taa, "--set", "render.march_steps=256")
            errors.append(rms_levels(self.colonnade("b.pfm", *march, "--set", taa), truth))
        self.assertLess(errors[1], errors[0] / 2)

    def test_a_temporal_still_is_what_a_player_at_rest_ends_up_seeing(self) -> None:
        lamp = "[[light]]\ntype = 'spot'\nposition = [0, 2, -4]\nintensity = 200\n"
        self.write("scene.toml", "[fog]\ndensity = 0.1\n[render]\ngrid_rows = 4\n" + lamp)
        render = ("render", "scene.toml", "--size", "32x32", "--time", "2", "-o")
        self.brume(*render, "plain.pfm")
        self.brume(*render, "still.pfm", "--set", "render.temporal=true")
        self.brume(*render, "played.pfm", "--set", "render.temporal=true", "--play")
        self.assertEqual(self.read("still.pfm"), self.read("played.pfm"))
        self.assertNotEqual(self.read("still.pfm"), self.read("plain.pfm"))

    def test_a_shaft_blooms_and_no_light_is_added(self) -> None:
        spot = "type = 'spot'\nposition = [0, 5, -5]\nouter_angle = 4\nintensity = 3000\nrange = 30"
        self.write("scene.toml", f"[fog]\ndensity = 0.05\n[[light]]\n{spot}")
        common = ("render", "scene.toml", "--size", "64x64", "--set", "post.tone_mapper=linear")
        self.brume(*common, "--set", "post.bloom=0.3", "-o", "model.pfm")
        self.brume(*common, "--set", "post.bloom=0.3", "-o", "bloom.pfm", "--post")
        model, bloom = self.pixels("model.pfm"), self.pixels("bloom.pfm")
        beside, inside = 32 * 64 + 42, 32 * 64 + 32
        self.assertLess(model[beside], 1e-4 * model[inside])
        self.assertGreater(bloom[beside], 5e-3 * model[inside])
        self.assert_near(sum(bloom), sum(model), 0.03)

    def test_tone_mappers(self) -> None:
        def mapped(name: str, value: float) -> float:
            post = f"[post]\ntone_mapper = '{name}'\nexposure = 2"
            return self.probe(f"[background]\ncolor = {value / 2}\n{post}", "--post")

        self.assertEqual(mapped("linear", 3), 3)
        self.assertEqual(mapped("reinhard", 3), 0.75)
        self.assert_near(mapped("agx", 0.18), 0.5**2.2)
        for name in ("aces", "agx"):
            self.assertLess(mapped(name, 0), 1e-6)
            self.assert_near(mapped(name, 1e5), 1)

    def test_dither_keeps_what_lies_between_two_levels(self) -> None:
        def mean_level(wanted: float) -> float:
            """Writes an even grey as a PNG, and reads that back as the sky."""
            color = ((wanted / 255 + 0.055) / 1.055) ** 2.4
            self.write(
                "scene.toml", f"[background]\ncolor = {color}\n[post]\ntone_mapper = 'linear'"
            )
            self.brume("render", "scene.toml", "--size", "64x64", "-o", "a.png")
            self.write("scene.toml", "[background]\npanorama = 'a.png'\n[camera]\nfov = 120")
            self.brume("render", "scene.toml", "--size", "64x64", "-o", "b.pfm")
            return 255 * (1.055 * math.pow(sum(self.pixels("b.pfm")) / 64**2, 1 / 2.4) - 0.055)

        self.assertAlmostEqual(mean_level(100.4) - mean_level(100), 0.4, delta=0.1)


if __name__ == "__main__":
    unittest.main()
