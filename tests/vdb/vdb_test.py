"""Volumes from .vdb files. A ray through n voxels of side s and value v gathers n * s * v."""

import math
import random
import unittest

import pyopenvdb
from grids import Grids, block

CUBE = (-4, -4, -4), (3, 3, 3)  # Two metres a side.


class Drawing(Grids):
    def test_the_grid_and_then_the_volume_place_the_fog(self):
        # Index x runs along the world's -Z, in voxels of 0.5 m, and the grid stands at x = 5.
        turned = [[0, 0, -0.5, 0], [0, 0.25, 0, 0], [0.25, 0, 0, 0], [5, 0, 0, 1]]
        transform = pyopenvdb.createLinearTransform(turned)
        self.save("a.vdb", block("density", (0, -4, -4), (5, 3, 3), 0.25, transform))
        self.assert_near(self.optical_depth("vdb = 'a.vdb'"), 0)
        placed = "vdb = 'a.vdb'\nposition = [-5, 0, 0]\nscale = [1, 1, 2]\ndensity = 0.5"
        for method in ("froxel", "reference"):
            self.assert_near(self.optical_depth(placed, "--method", method), 6 * 0.5 * 0.25)

    def test_a_flame_glows_with_no_smoke_and_its_ramp_survives_convert(self):
        smoke = block("density", (40, 0, 0), (44, 4, 4), 1)
        self.save("a.vdb", smoke, block("flame", *CUBE, 0.5))
        volume = "vdb = 'a.vdb'\nemission = [1, 2, 0]"
        for found, right in zip(self.probe(volume), (1, 2, 0)):
            self.assert_near(found, right)
        self.assert_near(self.optical_depth(volume), 0)

        ramp = "emission = 1\nvdb = { file = 'a.vdb', ramp = [[0, 0], [2, 0, 0, 12]] }"
        self.assert_near(self.probe(ramp)[2], 2 * 3)
        (self.folder / "out").mkdir()
        self.brume("convert", "scene.toml", "-o", "out/again.toml")
        self.assert_near(self.probe(ramp, scene="out/again.toml")[2], 2 * 3)

    def test_a_shader_of_ones_own_gets_the_grid(self):
        self.save("a.vdb", block("density", *CUBE, 1), block("heat", *CUBE, 0.25))
        code = "shader_type fog; uniform sampler3D grid;"
        code += "void fog() { DENSITY = texture(grid, UVW).g; }"
        volume = f"vdb = {{ file = 'a.vdb', emission = 'heat' }}\nshader_code = '{code}'"
        self.assert_near(self.optical_depth(volume), 0.5, share=0.04)

    def test_a_sequence_follows_the_frame_number_and_holds_across_gaps(self):
        self.save("é_01.vdb", block("density", *CUBE, 0.1))
        self.save("é_02.vdb", block("density", (-4, -4, -8), (3, 3, 7), 0.1))
        self.save("é_04.vdb", pyopenvdb.FloatGrid())
        self.save("é_05.vdb", block("density", *CUBE, 0.3))
        self.write("é_3.vdb", "not of this sequence")
        self.probe("vdb = 'é_##.vdb'")
        options = "--size 17x17 --show transmittance --frames 0:6 -o #.pfm".split()
        self.brume("render", "scene.toml", *options)
        for frame, right in enumerate((0.2, 0.2, 0.4, 0.4, 0, 0.6, 0.6)):
            self.assert_near(-math.log(self.pixels(f"{frame}.pfm")[8 * 17 + 8]), right, share=0.04)
        looped = "loop = 2\nvdb = { file = 'é_##.vdb', fps = 1, frame_offset = 1 }"
        self.assert_near(self.optical_depth(looped, "--time", "5"), 0.4)

    def test_what_godot_is_given_holds_the_same_fog(self):
        self.save("a.vdb", block("density", (-4, -4, 4), (3, 3, 14), 0.25))
        self.write("project.godot", "config_version=5")
        self.brume("bake", "a.vdb", "-o", "a.tscn")
        self.assertIn("--force", self.brume("bake", "a.vdb", "-o", "a.tscn", status=1).stderr)
        view = ("position=0,0,10", "look_at=0,0,0", "ortho_height=1")
        options = [f"--set=camera.{key}" for key in view]
        options += ["--set=fog.enabled=true", "--set=fog.density=0", "--set=fog.max_distance=20"]
        self.assert_near(
            self.optical_depth("", *options, scene="a.tscn"), 11 * 0.25 * 0.25, share=0.04
        )


class Reading(Grids):
    def test_resampling_keeps_the_amount_of_fog_and_says_so(self):
        self.save("a.vdb", block("density", (-3000, 0, 0), (2999, 9, 9), 0.5))  # Mostly tiles.
        amount, _, box = self.baked("a.vdb")
        self.assertEqual(box["resolution"], [127, 12, 12])
        self.assert_near(amount, 6000 * 100 * 0.5 * 0.25**3, share=0.002)
        self.write("scene.toml", "[[volume]]\nvdb = 'a.vdb'")
        notes = self.brume("convert", "scene.toml", "-o", "b.toml").stderr
        self.assertIn("resampled: a.vdb from 6002x12x12 to 2002x12x12", notes)

    def test_grids_of_other_transforms_and_level_sets_keep_their_volume(self):
        fine = pyopenvdb.createLinearTransform(0.125)
        self.save(
            "a.vdb", block("density", *CUBE, 1), block("flame", (20, 0, 0), (35, 15, 15), 2, fine)
        )
        density, emission, _ = self.baked("a.vdb")
        self.assert_near(density, 8)
        self.assert_near(emission, 16)

        self.save("ball.vdb", pyopenvdb.createLevelSetSphere(radius=2, voxelSize=0.1))
        # The fog thickens over the three voxels under the surface.
        self.assert_near(self.baked("ball.vdb")[0], 4 / 3 * math.pi * 1.85**3)

    def test_values_that_are_no_density_count_as_none(self):
        grid = block("density", *CUBE, 1)
        grid.fill((-4, -4, -4), (-3, 3, 3), math.nan)
        grid.fill((-2, -4, -4), (-1, 3, 3), -5)
        self.save("a.vdb", grid)
        self.assert_near(self.baked("a.vdb")[0], 4)

    def test_mistakes_are_refused_by_name(self):
        wind = pyopenvdb.Vec3SGrid()
        wind.name = "wind"
        self.save("a.vdb", block("soot", *CUBE, 1), block("heat", *CUBE, 1), wind)
        self.save("b.vdb", block("density", *CUBE, 1), block("flame", *CUBE, 1))
        self.write("text.vdb", "version https://git-lfs.github.com/spec/v1")
        self.write("empty.vdb", "")
        for volume, message in (
            ("vdb = 'a.vdb'", ':2: a.vdb: .*"soot"'),
            ("vdb = { file = 'a.vdb', density = 'smoke' }", 'a.vdb: .*no grid "smoke".*"heat"'),
            ("vdb = { file = 'a.vdb', density = 'wind' }", 'a.vdb: .*"wind" holds vec3s'),
            ("vdb = { file = 'a.vdb', densty = 'soot' }", "did you mean .density"),
            ("vdb = { file = 'b.vdb', max_side = 2 }", "max_side"),
            ("vdb = { file = 'b.vdb', ramp = [[1, 1]] }", "two different values"),
            ("vdb = 'b.vdb'\nsize = 3", ':3: "size" has no effect'),
            ("vdb = 'b.vdb'\nalbedo = -1", ":3: albedo must"),
            ("vdb = 'text.vdb'", "text.vdb: this is not an OpenVDB file"),
            ("vdb = 'empty.vdb'", "empty.vdb: this is not an OpenVDB file"),
            ("vdb = 'c.vdb'", "c.vdb: cannot read"),
            ("vdb = 'c_##.vdb'", "c_##.vdb: no file matches"),
        ):
            with self.subTest(message):
                self.write("scene.toml", f"[[volume]]\n{volume}")
                done = self.brume("convert", "scene.toml", "-o", "out.toml", status=1)
                self.assertRegex(done.stderr, message)

    def test_damage_never_crashes_the_command(self):
        self.save("a.vdb", block("density", *CUBE, 1))
        whole = self.read("a.vdb")
        for length in (20, 100, len(whole) // 2, len(whole) - 1):
            (self.folder / "cut.vdb").write_bytes(whole[:length])
            done = self.brume("bake", "cut.vdb", "-o", "cut.json", status=1)
            self.assertRegex(done.stderr, "^cut.vdb: .*damaged")
        noise = random.Random(1)
        for start in range(30, len(whole) - 1000, len(whole) // 8):
            (self.folder / "bad.vdb").write_bytes(whole[:start] + noise.randbytes(999))
            done = self.brume("bake", "bad.vdb", "-o", "bad.json", status=1)
            self.assertRegex(done.stderr, "^bad.vdb: .*damaged")


if __name__ == "__main__":
    unittest.main()
