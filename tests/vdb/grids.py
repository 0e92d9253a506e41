"""Writes grids, and reads what brume makes of them."""

import json
import math
import struct

import pyopenvdb
from harness import Scratch

# It looks along -Z at x = y = 0, so the probe's ray is that axis.
CAMERA = (
    "[camera]\nposition = [0, 0, 10]\nlook_at = 0\northo_height = 1\n[fog]\nmax_distance = 20\n"
)


def block(name, low, high, value, transform=None):
    """A grid with one value from voxel `low` to voxel `high`."""
    grid = pyopenvdb.FloatGrid()
    grid.fill(low, high, value)
    grid.name = name
    grid.transform = transform or pyopenvdb.createLinearTransform(0.25)
    return grid


class Grids(Scratch):
    def save(self, name, *grids):
        pyopenvdb.write(str(self.folder / name), grids=list(grids))

    def probe(self, volume, *options, scene="scene.toml"):
        self.write("scene.toml", f"{CAMERA}[[volume]]\n{volume}")
        done = self.brume("render", scene, "--size", "17x17", "--probe", "8,8", *options)
        return [float(word) for word in done.stdout.split()]

    def optical_depth(self, volume, *options, **where):
        return -math.log(self.probe(volume, "--show", "transmittance", *options, **where)[0])

    def baked(self, name, *options):
        """The integrals of density and emission over space, and the description of the box."""
        self.brume("bake", name, "-o", "baked.json", "--force", *options)
        box = json.loads(self.read("baked.json"))
        texel = math.prod(box["size"]) / math.prod(box["resolution"])
        pairs = struct.iter_unpack("<2e", self.read(box["texels"]))
        return *(texel * sum(channel) for channel in zip(*pairs)), box

    def assert_near(self, found, right, share=0.02):
        self.assertAlmostEqual(found, right, delta=share * right + 1e-4)
