"""What the brume command does at its limits, and when the machine lets it down."""

import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BRUME, Scratch

RENDER = ("render", "scene.toml", "--size", "64x64")


class Limits(Scratch):
    def test_one_too_many_is_refused_at_its_line(self) -> None:
        shader = "[[volume]]\nshader_code = 'shader_type fog; void fog() {{ DENSITY = {}.0; }}'\n"
        texture = (
            "[[volume]]\ndensity_texture = {{ noise = 'value', size = [2, 2, 2], seed = {} }}\n"
        )
        for item, limit, message in (
            (
                "[[light]]\ntype = 'point'\n",
                65536,
                ":131073: this passes the limit of 65536 lights",
            ),
            ("[[volume]]\n", 131072, ":131073: this passes the limit of 131072 volumes"),
            ("[[ volume ]]\n", 131072, ":131073: this passes the limit of 131072 volumes"),
            (shader, 256, ":514: the number of different shaders is 257, past the limit of 256"),
            (texture, 24, ":50: this passes the limit of 24 different 3D textures in fog"),
        ):
            with self.subTest(message):
                self.write("scene.toml", "".join(item.format(i) for i in range(limit + 1)))
                self.assertIn(message, self.brume(*RENDER, "-o", "a.png", status=1).stderr)
        self.brume("convert", "scene.toml", "-o", "to_edit.toml")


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
        self.assertCountEqual(
            [path.name for path in self.folder.iterdir()], ["a.pfm", "scene.toml"]
        )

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

    def fail_in_driver(self, call: str, after: int, *args: str) -> tuple[str, list[str]]:
        """Runs a command under fault_layer.cpp, and gives its message and the files it made."""
        before = set(self.folder.iterdir())
        self.environment |= {
            "VK_ADD_LAYER_PATH": str(Path(BRUME).parent / "test_layers"),
            "VK_INSTANCE_LAYERS": "VK_LAYER_BRUME_fault",
            "FAULT_CALL": call,
            "FAULT_AFTER": str(after),
        }
        message = self.brume(*args, status=1).stderr
        self.assertNotIn("validation", message)
        return message, sorted(path.name for path in set(self.folder.iterdir()) - before)

    def test_a_lost_or_full_device_stops_every_command_with_nothing_written(self) -> None:
        for number in range(3):
            (self.folder / f"in_{number}.pfm").write_bytes(b"Pf\n1 1\n-1\n\0\0\x80\x3f")
        apply = ("apply", "in_{}.pfm", "--depth", "in_{}.pfm", "--scene", "scene.toml")
        apply += ("-o", "out_{}.pfm")
        render = (*RENDER, "-o", "a.png")
        for command, call, after, cause in (
            (render, "vkWaitForFences", 0, "the GPU was lost"),
            (render, "vkAllocateMemory", 6, "out of GPU memory"),
            (("bench", *render[1:]), "vkQueueSubmit", 1, "the GPU was lost"),
            (apply, "vkQueueSubmit", 0, "the GPU was lost"),
            (apply, "vkAllocateMemory", 6, "out of GPU memory"),
        ):
            with self.subTest(command=command[0], call=call):
                message, made = self.fail_in_driver(call, after, *command)
                self.assertIn(cause, message)
                self.assertEqual(made, [])

    def test_a_device_lost_in_a_sequence_keeps_the_finished_frames(self) -> None:
        sequence = (*RENDER, "--frames", "0:99", "-o", "a_##.pfm")
        message, made = self.fail_in_driver("vkQueueSubmit", 12, *sequence)
        self.assertIn("the GPU was lost", message)
        self.assertEqual(made, [f"a_{number:02}.pfm" for number in range(len(made))])
        self.assertEqual({self.read(name) for name in made}, {self.read("a_00.pfm")})


if __name__ == "__main__":
    unittest.main()
