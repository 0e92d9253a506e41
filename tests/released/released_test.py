"""What users made with a release still builds, opens whole, and looks as it did.

looks.json holds what that release itself drew: the mean of red in each of 8 by 4 blocks. To make
it, name that release's command in BRUME, put its released_minimal beside that, and set RECORD=1."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from harness import BRUME, Scratch

RELEASE = Path(__file__).with_name("0.1.0")
LOOKS = RELEASE / "looks.json"
SCENES = sorted(RELEASE.glob("**/*.toml"))


def block_means(pixels, width):
    sums = [0.0] * 32
    for index, value in enumerate(pixels):
        sums[index * 4 // len(pixels) * 8 + index % width * 8 // width] += value
    return [float(f"{total * 32 / len(pixels):.4g}") for total in sums]


class Released(Scratch):
    def run_example(self, name, *arguments):
        subprocess.run([Path(BRUME).with_name(name), *arguments], cwd=self.folder, check=True)

    def assert_looks_as_before(self, name, found):
        looks = json.loads(LOOKS.read_text()) if LOOKS.exists() else {}
        if os.environ.get("RECORD"):
            looks[name] = found
            rows = (f"{json.dumps(key)}: {json.dumps(means)}" for key, means in looks.items())
            LOOKS.write_text("{\n" + ",\n".join(rows) + "\n}\n")
        # Later releases are sharper and nearer the model, so the light may shift a little.
        error = sum(abs(now - then) for now, then in zip(found, looks[name])) / sum(looks[name])
        self.assertLess(error, 0.06, name)


class Opens(Released):
    def test_every_scene_opens_with_nothing_left_out(self):
        self.assertEqual(len(SCENES), 11)
        for scene in SCENES:
            with self.subTest(scene.name):
                self.assertEqual(self.brume("convert", scene, "-o", scene.name).stderr, "")

    def test_the_example_programs_run(self):
        self.run_example("released_make_pack", "mist.pack", RELEASE / "mist.gdshader")
        self.assertGreater(len(self.read("mist.pack")), 10000)
        self.run_example("released_minimal", "a.ppm")
        self.assert_looks_as_before(
            "minimal", block_means(self.read("a.ppm")[-480 * 270 * 3 :: 3], 480)
        )


class Draws(Released):
    def test_every_scene_looks_as_it_did(self):
        for scene in SCENES:
            with self.subTest(scene.name):
                self.brume("render", scene, "--size", "128x72", "-o", "a.pfm")
                self.assert_looks_as_before(scene.name, block_means(self.pixels("a.pfm"), 128))


if __name__ == "__main__":
    unittest.main()
