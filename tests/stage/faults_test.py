"""What the brume command does at its limits, and when the machine lets it down."""

import resource
import signal
import subprocess
import time
import unittest

from harness import BRUME, Scratch

RENDER = ("render", "scene.toml", "--size", "64x64")


class Limits(Scratch):
    def test_one_too_many_is_refused_by_name(self) -> None:
        shader = "[[volume]]\nshader_code = 'shader_type fog; void fog() {{ DENSITY = {}.0; }}'\n"
        texture = "[[volume]]\ndensity_texture = {{ noise = 'value', size = [2, 2, 2], seed = {} }}\n"
        for item, limit, name in (
            ("[[light]]\ntype = 'point'\n", 65536, "lights"),
            ("[[volume]]\n", 131072, "volumes"),
            (shader, 256, "different shaders"),
            (texture, 24, "different 3D textures in fog"),
        ):
            with self.subTest(name):
                self.write("scene.toml", "".join(item.format(i) for i in range(limit + 1)))
                self.assertIn(
                    f"the number of {name} is {limit + 1}, past the limit of {limit}",
                    self.brume(*RENDER, "-o", "a.png", status=1).stderr,
                )


class Faults(Scratch):
    def setUp(self) -> None:
        super().setUp()
        self.write("scene.toml", "[fog]\ndensity = 0.1\nemission = 1\n")

    def test_a_write_that_fails_halfway_spares_the_old_file(self) -> None:
        self.write("a.pfm", "precious")
        done = subprocess.run(
            [BRUME, *RENDER, "-o", "a.pfm"],
            cwd=self.folder,
            env=self.environment | {"MESA_SHADER_CACHE_DISABLE": "true"},
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("a.pfm: cannot write", done.stderr)
        self.assertEqual(self.read("a.pfm"), b"precious")
        self.assertCountEqual([path.name for path in self.folder.iterdir()], ["a.pfm", "scene.toml"])

    def test_ctrl_c_leaves_only_whole_frames(self) -> None:
        command = [BRUME, *RENDER, "--frames", "0:9999", "-o", "a_#.pfm"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stderr=subprocess.DEVNULL
        ) as process:
            while process.poll() is None and not (self.folder / "a_2.pfm").exists():
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        written = [path for path in self.folder.iterdir() if path.name != "scene.toml"]
        self.assertEqual({path.read_bytes() for path in written}, {self.read("a_0.pfm")})


if __name__ == "__main__":
    unittest.main()
