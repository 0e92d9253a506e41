"""Light from outside stays out of a room whose walls have little or no thickness."""

import math
import unittest

from harness import Scratch

INSIDE = "[camera]\nposition = [1, 1.6, 2]\nlook_at = [0, 1.6, -1]\nfov = 90\n"
GROUND = '[[mesh]]\nshape = "plane"\nposition = [0, -0.001, 0]\nsize = [40, 1, 40]\n'
WALLS = [  # Position, rotation, width and length.
    ([0, 0, 0], [0, 0, 0], 5, 6),
    ([0, 3, 0], [0, 0, 0], 5, 6),
    ([-2.5, 1.5, 0], [0, 0, 90], 3, 6),
    ([2.5, 1.5, 0], [0, 0, 90], 3, 6),
    ([0, 1.5, -3], [90, 0, 0], 5, 3),
    ([0, 1.5, 3], [90, 0, 0], 5, 3),
]
LIGHT = "[[light]]\nshadows = true\n"
LAMP = LIGHT + 'type = "point"\nposition = [-4, 4, -5]\nintensity = 600\nrange = 30\n'


def sun(direction: list[float]) -> str:
    return LIGHT + f'type = "directional"\ndirection = {direction}\nintensity = 20\n'


def room(shape: str, color: float) -> str:
    return "".join(
        f'[[mesh]]\nshape = "{shape}"\nposition = {position}\nrotation = {rotation}\n'
        f"size = [{width}, 0.002, {length}]\ncolor = {color}\n"
        for position, rotation, width, length in WALLS
    )


class SealedRoom(Scratch):
    def render(self, scene: str, *options: str) -> list[float]:
        self.write("scene.toml", scene)
        self.brume("render", "scene.toml", "-o", "out.pfm", "--size", "320x180", *options)
        return list(self.pixels("out.pfm"))

    def test_its_surfaces_are_black(self) -> None:
        # Each would light a wall to about 4. Two are edge-on to walls, or nearly so.
        lights = (
            sun([0.4, -0.5, 1])
            + sun([0, -1, 1])
            + sun([0.1, -1, 0.15])
            + sun([-0.6, -0.3, -1])
            + LAMP
        )
        for shape in ("plane", "box"):
            picture = self.render(
                INSIDE + "[fog]\ndensity = 0\n" + lights + GROUND + room(shape, 0.8)
            )
            self.assertLess(max(picture), 1e-3, shape)

    def test_its_fog_is_black(self) -> None:
        # With no room the fog would be about 0.5.
        fog = INSIDE + "[fog]\ndensity = 0.05\nanisotropy = 0.5\n"
        for shape, light, options in (
            ("plane", sun([0.4, -0.5, 1]), []),
            ("box", sun([-0.4, -0.7, 1]), []),
            ("plane", LAMP, ["--method", "reference", "--quality", "low"]),
            ("plane", LAMP, ["--method", "froxel"]),
            ("plane", LAMP, ["--method", "march"]),
        ):
            picture = self.render(fog + light + room(shape, 0), *options)
            self.assertLess(max(picture), 2e-3, light)
            self.assertLess(sum(picture) / len(picture), 5e-6, light)

    def test_its_outside_is_lit_right_into_the_corner(self) -> None:
        # The ground and the wall behind it face the sun alike, and fill the picture.
        camera = (
            "[camera]\nposition = [0, 2, 5]\nlook_at = [0, 0, 3]\nfov = 30\n[fog]\ndensity = 0\n"
        )
        picture = self.render(
            camera + sun([0, -1, -1]) + room("plane", 0.8) + GROUND + "color = 0.8\n"
        )
        self.assertAlmostEqual(min(picture), 0.8 * 20 * math.sqrt(0.5) / math.pi, delta=0.02)


if __name__ == "__main__":
    unittest.main()
