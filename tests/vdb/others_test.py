"""Blender writes a fire, brume reads and bakes it, and Godot loads what was baked."""

import json
import subprocess
import unittest
from pathlib import Path

import pyopenvdb
from grids import Grids
from harness import ROOT

HERE = Path(__file__).parent
LAST_FRAME = "cache/data/fluid_data_0012.vdb"


def integral(grid):
    total = sum(tile.value * tile.count for tile in grid.citerOnValues())
    return total * grid.transform.voxelVolume()


class WithOthers(Grids):
    def run_program(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_from_blender_to_godot(self):
        blender = "blender --background --factory-startup --python-exit-code 1 --python".split()
        self.run_program(*blender, HERE / "blender_smoke.py", "--", self.folder / "cache")
        density, emission, box = self.baked(LAST_FRAME)
        for found, name in ((density, "density"), (emission, "flame")):
            self.assertGreater(found, 0.1)
            grid = pyopenvdb.read(str(self.folder / LAST_FRAME), name)
            self.assert_near(found, integral(grid), share=0.002)

        # Stood upright, with the middle of the smoke on the probe's ray.
        x, y, z = box["worldFromLocal"][12:15]
        volume = "vdb = 'cache/data/fluid_data_####.vdb'\nrotation = [-90, 0, 0]\n"
        volume += f"position = [{-x}, {-z}, {y}]"
        self.assertGreater(self.optical_depth(volume, "--time", "0.5"), 0.2)

        self.write("project.godot", "config_version=5")
        self.brume("bake", LAST_FRAME, "-o", "fire é.tscn")
        launcher = self.run_program(ROOT / "scripts/debian-unstable", "godot").strip()
        godot = (launcher, "godot", "--headless", "--path", ".")
        self.run_program(*godot, "--import")
        report = self.run_program(*godot, "--script", HERE / "describe.gd", "--", "fire é.tscn")
        loaded = json.loads(report.splitlines()[-1])
        for axis in range(3):  # The texels keep their size, though Godot's may have more slices.
            texel = box["size"][axis] / box["resolution"][axis]
            self.assert_near(loaded["size"][axis] / loaded["resolution"][axis], texel, share=0.001)
        self.assertIn("ramp_ends", loaded["uniforms"])


if __name__ == "__main__":
    unittest.main()
