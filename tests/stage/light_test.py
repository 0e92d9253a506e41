"""Self-shadowing, cookies and shaped ambient, against answers worked out here."""

import math
import unittest
from collections.abc import Callable

from harness import Scratch

METHODS = ("froxel", "march", "reference")
SIDE = 17
# The middle pixel's ray runs from the origin along -Z. Pixels are 0.25 m apart.
CAMERA = f"[camera]\northo_height = {SIDE / 4}\n"
EVEN_PHASE = 1 / (4 * math.pi)
WHITE = "{ gradient = [[0, 1]], size = [2, 2] }"
# Black on the left or at the top, and white on the other half.
HALVES = 'gradient = [[0, 0], [0.5, 1]], interpolation = "step", size = [64, 64]'
DARK_LEFT = f"{{ {HALVES} }}"
DARK_TOP = f"{{ {HALVES}, to = [0, 1] }}"
# Scenes that ask for the same kernels share them through the pipeline cache.
IDLE_LAMP = '[[light]]\ntype = "point"\nintensity = 0\n'
IDLE_TEXTURE = f"ambient_texture = {WHITE}\nambient_position = [0, 99, 0]\n"


def integral(
    function: Callable[[float], float], start: float, end: float, steps: int = 400
) -> float:
    width = (end - start) / steps
    return width * sum(function(start + (i + 0.5) * width) for i in range(steps))


class Light(Scratch):
    def render(self, scene: str, method: str = "froxel") -> Callable[[int], float]:
        """Gives the red of the middle row, by pixels right of the centre."""
        self.write("scene.toml", scene + "\n[render]\nmarch_scale = 1\nmarch_steps = 128\n")
        quality = "low" if method == "reference" else "medium"
        options = ["--size", f"{SIDE}x{SIDE}", "--method", method, "--quality", quality]
        self.brume("render", "scene.toml", "-o", "out.pfm", *options)
        pixels = self.pixels("out.pfm")
        return lambda right: pixels[SIDE * SIDE // 2 + right]

    def assert_near(self, got: float, wanted: float, share: float, method: str = "") -> None:
        self.assertAlmostEqual(got, wanted, delta=share * wanted + 1e-6, msg=method)


class SelfShadow(Light):
    def test_sun_and_lamp_are_dimmed_by_height_fog_a_bank_and_a_hole_out_of_view(self) -> None:
        scene = (
            CAMERA
            + """
            [fog]
            density = 0.1
            height_falloff = 0.2
            anisotropy = 0
            max_distance = 12
            self_shadow = true
            [[light]]
            type = "directional"
            [[light]]
            type = "point"
            position = [0, 8, -6]
            intensity = 60
            range = 20
            [[volume]]
            position = [0, 4, -6]
            size = [40, 2, 40]
            density = 0.5
            edge_fade = 0
            [[volume]]
            position = [0, 6.5, -6]
            size = [40, 1, 40]
            density = -5
            edge_fade = 0
            """
        )

        def depth_up_to(height: float) -> float:
            def density(y: float) -> float:
                return 0 if 6 < y < 7 else 0.1 * math.exp(-0.2 * y) + (0.5 if 3 < y < 5 else 0)

            return integral(density, 0, height, 2400)

        to_sun, to_lamp = depth_up_to(12), depth_up_to(8)

        def scattered(s: float) -> float:
            r = math.hypot(8, s - 6)
            lamp = 60 * (1 - (r / 20) ** 4) ** 2 / r**2 * math.exp(-to_lamp * r / 8)
            return 0.1 * math.exp(-0.1 * s) * EVEN_PHASE * (math.exp(-to_sun) + lamp)

        for method in METHODS:
            self.assert_near(
                self.render(scene, method)(0), integral(scattered, 0, 12), 0.02, method
            )

    WALL = f"""
        [fog]
        max_distance = 12
        self_shadow = true
        [[light]]
        type = "directional"
        direction = [0, -1, -1]
        fog_intensity = 0
        {IDLE_LAMP}
        [[mesh]]
        position = [0, 0, -6.5]
        size = [20, 20, 1]
        [[volume]]
        """

    def test_fog_out_of_view_shades_a_wall_from_no_farther_than_max_distance(self) -> None:
        scene = (
            CAMERA
            + self.WALL
            + """
            position = [0, 9, 0]
            size = [40, 8, 40]
            density = 0.2
            edge_fade = 0
            """
        )
        in_bank = 12 - 5 * math.sqrt(2)
        self.assert_near(
            self.render(scene)(0), math.sqrt(0.5) / math.pi * math.exp(-0.2 * in_bank), 0.01
        )

    def test_shade_stays_put_as_the_camera_moves(self) -> None:
        scene = (
            self.WALL + "position = [0.3, 3, -3]\nsize = [1, 1, 1]\nedge_fade = 1\ndensity = 3\n"
        )
        # From 7 m the wall is all in one of the nested maps; nearer, two would be cross-fading.
        here = self.render(CAMERA + "position = [0, 0, 1]\n" + scene)
        there = self.render(CAMERA + "position = [0.25, 0, 1]\n" + scene)
        self.assertLess(here(1), 0.5 * here(-6))
        for right in range(-4, 5):
            self.assert_near(there(right - 1), here(right), 0.004)


class Cookies(Light):
    # So clear that both halves of a beam count alike.
    FOG = CAMERA + "[fog]\ndensity = 0.1\nextinction_scale = 0\nanisotropy = 0\nmax_distance = 12\n"
    LAMP = "[[light]]\nposition = [0, 2, -6]\nintensity = 100\nrange = 1000\ninner_angle = 45\n"

    def test_white_changes_nothing_and_half_black_halves_a_beam_seen_side_on(self) -> None:
        beam = 0.1 * EVEN_PHASE * 100 * integral(lambda x: 1 / (4 + x * x), -2, 2)
        spot = self.FOG + self.LAMP + 'type = "spot"\ncookie = '
        for method in METHODS:
            self.assert_near(self.render(spot + WHITE, method)(0), beam, 0.02, method)
            self.assert_near(self.render(spot + DARK_TOP, method)(0), beam / 2, 0.04, method)

    def test_a_point_light_has_a_panorama_with_its_middle_towards_minus_z(self) -> None:
        picture = self.render(self.FOG + self.LAMP + f'type = "point"\ncookie = {DARK_LEFT}')
        glow = 0.1 * EVEN_PHASE * 100 * integral(lambda x: 1 / (4 + 2.25 + x * x), -6, 6)
        self.assert_near(picture(6), glow, 0.02)
        self.assertLess(picture(-6), 0.01 * glow)

    def test_a_suns_cookie_tiles_in_fog_and_on_surfaces(self) -> None:
        sun = f'[[light]]\ntype = "directional"\ncookie = {DARK_LEFT}\ncookie_size = 2\n'
        wall = "direction = [0, 0, -1]\n[[mesh]]\nposition = [0, 0, -6.5]\nsize = [20, 20, 1]\n"
        lit = 0.1 * 6 * EVEN_PHASE + 1 / math.pi
        for method in METHODS:
            picture = self.render(self.FOG + IDLE_LAMP + sun + wall, method)
            for right, wanted in ((-6, lit), (-2, 0), (2, lit), (6, 0)):
                self.assert_near(picture(right), wanted, 0.01, method)


class Ambient(Light):
    FOG = CAMERA + "[fog]\ndensity = 2\nanisotropy = 0.6\nmax_distance = 12\n" + IDLE_TEXTURE

    def test_an_even_sky_equals_the_same_constant_ambient(self) -> None:
        for method in METHODS:
            picture = self.render(self.FOG + "sky_ambient = 1\n[background]\ncolor = 0.7", method)
            self.assert_near(picture(0), 0.7, 0.005, method)

    def test_half_a_sky_is_seen_through_the_phase_function(self) -> None:
        def phase(cosine: float) -> float:
            return (1 - 0.3**2) / (2 * (1 + 0.3**2 - 2 * 0.3 * cosine) ** 1.5)

        # Unturned, the bright half is that towards +X. Turned by 90 degrees, it is straight ahead.
        fog = (
            self.FOG.replace("0.6", "0.3")
            + f"sky_ambient = 1\n[background]\npanorama = {DARK_LEFT}\n"
        )
        self.assert_near(self.render(fog + "rotation = 90")(0), integral(phase, 0, 1), 0.025)
        sideways = fog.replace("[fog]", "look_at = [-1, 0, 0]\n[fog]")
        self.assert_near(self.render(sideways)(0), integral(phase, -1, 0), 0.05)

    def test_a_texture_takes_the_place_of_the_open_air_inside_its_box(self) -> None:
        scene = (
            CAMERA
            + """
            [fog]
            density = 0.1
            max_distance = 12
            ambient = 1
            ambient_texture = { gradient = [[0, 0, 0, 0, 1], [1, 1, 1, 1, 1]], size = [64, 2, 2] }
            ambient_position = [0, 0, -1]
            ambient_size = [4, 4, 10]
            ambient_intensity = 0.2
            """
        )
        for method in METHODS:
            picture = self.render(scene, method)
            for right, texel in ((-4, 0.25), (4, 0.75)):
                wanted = 0.2 * texel * (1 - math.exp(-0.6)) + math.exp(-0.6) - math.exp(-1.2)
                self.assert_near(picture(right), wanted, 0.01, method)


if __name__ == "__main__":
    unittest.main()
