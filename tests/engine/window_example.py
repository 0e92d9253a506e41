"""window_example.py WINDOW

Runs examples/window under the validation layer, and counts its fog's lines."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/window"
WINDOW = sys.argv.pop(1)
WIDTH, HEIGHT = 960, 540
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
    "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
}


def code_lines(text):
    return [
        line for line in text.splitlines() if line.strip() and not line.strip().startswith("//")
    ]


class WindowExample(unittest.TestCase):
    def test_fog_takes_under_sixty_lines(self):
        lines = []
        for source in EXAMPLE.iterdir():
            for paragraph in source.read_text().split("\n\n"):
                if paragraph.lstrip().startswith("// Fog"):
                    lines += code_lines(paragraph)
                elif source.name != "CMakeLists.txt":
                    lines += [
                        line
                        for line in code_lines(paragraph)
                        if re.search("brume_|brume/|fog", line)
                    ]
        self.assertIn(len(lines), range(40, 60))

    def test_it_draws_fog_and_validation_is_silent(self):
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp"],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.terminate)
        environment = dict(os.environ, DISPLAY=":" + server.stdout.readline().strip(), **VALIDATION)
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "picture.ppm")
            done = subprocess.run(
                [WINDOW, "--frames", "4", picture],
                env=environment,
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)
            pixels = picture.read_bytes()[-3 * WIDTH * HEIGHT :]

        # The sky between the first pillars is blue without fog, and sunlit fog is redder than that.
        at = 3 * (200 * WIDTH + 60)
        red, _, blue = pixels[at : at + 3]
        self.assertGreater(red, max(blue, 180))


if __name__ == "__main__":
    unittest.main()
