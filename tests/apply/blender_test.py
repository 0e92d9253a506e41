"""Follows the Blender recipe of docs/apply.md, and compares the fog with Cycles' own volume."""

import shutil
import subprocess
import unittest
from pathlib import Path

from harness import Scratch

WIDTH, HEIGHT, BLOCK = 96, 54, 6
SCENE = """
mesh = [{file = "shot.glb"}]
fog = {anisotropy = 0.3, self_shadow = true, max_distance = 40}
volume = [{position = [0, 4, 0], size = [16, 10, 16], density = 0.04, edge_fade = 0}]
"""


class BlenderRecipe(Scratch):
    def blocks(self, name):
        pixels = self.pixels(name)
        return [
            sum(pixels[(y + j) * WIDTH + x + i] for j in range(BLOCK) for i in range(BLOCK))
            for y in range(0, HEIGHT, BLOCK)
            for x in range(0, WIDTH, BLOCK)
        ]

    def errors(self, *options):
        """Of the whole picture's light, and of the mean block's, as shares of Cycles'."""
        shot = ("shot_0012.exr", "--scene", "fog.toml", "--fps", "24", "--shift", "0.1,0.05")
        self.brume("apply", *shot, *options, "-o", "brume.pfm")
        ours, theirs = self.blocks("brume.pfm"), self.blocks("cycles.pfm")
        blocks = sum(abs(a - b) for a, b in zip(ours, theirs)) / sum(theirs)
        print(self.id(), options, f"whole {sum(ours) / sum(theirs) - 1:.2%}, blocks {blocks:.2%}")
        return abs(sum(ours) / sum(theirs) - 1), blocks

    def compare(self, lens, *options):
        script = Path(__file__).with_name("blender_shot.py")
        blender = Path(shutil.which("blender"))
        command = (blender, "-b", "--python-exit-code", "1", "--python", script)
        # Debian's Blender takes its modules from the first Python on the path.
        environment = self.environment | {"PATH": str(blender.parent)}
        subprocess.run([*command, "--", self.folder, lens], env=environment, check=True)
        self.write("fog.toml", SCENE)
        self.write("clear.toml", "")
        self.brume("apply", "cycles.exr", "--scene", "clear.toml", "-o", "cycles.pfm")

        whole, blocks = self.errors(*options)
        self.assertLess(whole, 0.02)
        self.assertLess(blocks, 0.04)
        self.assertGreater(self.errors(*options, "--shadows", "none")[1], 0.15)

    def test_a_lamp_through_a_moving_shifted_lens(self):
        self.compare("perspective")

    def test_a_sun_through_an_orthographic_lens(self):
        self.compare("orthographic")


if __name__ == "__main__":
    unittest.main()
