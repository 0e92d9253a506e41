"""Drives the real window of `brume view`, on a display of its own, with xdotool."""

import os
import queue
import subprocess
import threading
import time
import unittest
from collections.abc import Callable

from harness import BRUME, Scratch

PATIENCE_SECONDS = 60
SHADER = "shader_type fog;\nvoid fog() {{\n    DENSITY = 1.0; EMISSION = vec3({});\n}}\n"
SCENE = """# My scene.
[camera]
look_at = [0, 0, -4]

[fog]
density = 0.01 # Thin.

[[volume]]
position = [0, 0, -4]
shader = "glow.gdshader"
"""
DENSITY_SLIDER = ("120", "82")


class Window(Scratch):
    def start(self, *command: str, **options: object) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, stdout=subprocess.PIPE, **options
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.terminate)
        return process

    def setUp(self) -> None:
        super().setUp()
        self.write("scene.toml", SCENE)
        self.write("glow.gdshader", SHADER.format("1.0"))
        server = self.start("Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp")
        assert server.stdout
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()
        self.viewer = self.start(BRUME, "view", "scene.toml", "--size", "800x600", stderr=subprocess.STDOUT)
        self.lines: queue.Queue[str] = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()
        self.expect("loaded scene.toml")
        self.window = self.xdotool("search", "--sync", "--name", "scene.toml").split()[0]
        self.xdotool("windowfocus", "--sync", self.window)

    def listen(self) -> None:
        for line in self.viewer.stdout or ():
            self.lines.put(line)

    def expect(self, words: str) -> None:
        while words not in (line := self.lines.get(timeout=PATIENCE_SECONDS)):
            self.assertNotIn("validation", line)

    def xdotool(self, *args: str) -> str:
        return subprocess.check_output(
            ["xdotool", *args], env=self.environment, text=True, timeout=PATIENCE_SECONDS
        )

    def until(self, is_done: Callable[[], bool], *action: str) -> None:
        """Repeats an input, as a user would if a slow frame had missed it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            self.assertLess(time.monotonic(), deadline, action)
            self.xdotool(*action, "sleep", "0.2")

    def move_slider(self) -> None:
        self.until(
            lambda: "*" in self.xdotool("getwindowname", self.window),
            "mousemove", "--window", self.window, *DENSITY_SLIDER, "sleep", "0.1", "click", "1",
        )  # fmt: skip

    def save(self) -> str:
        """Lets go of Ctrl well before S, which by itself would fly backwards."""
        self.xdotool("keydown", "ctrl", "keydown", "s", "keyup", "ctrl")
        self.expect("saved scene.toml")
        self.expect("loaded scene.toml")
        self.xdotool("keyup", "s")
        return self.read("scene.toml").decode()

    def close(self) -> None:
        self.xdotool("key", "ctrl+q")
        self.assertEqual(self.viewer.wait(PATIENCE_SECONDS), 0)

    def test_a_working_day(self) -> None:
        self.assertEqual([self.save(), self.save()], [SCENE, SCENE])
        middle = ("mousemove", "--window", self.window, "420", "400", "sleep", "0.1")
        self.until(lambda: "[camera]\nlook_at = [0, 0, -4]\nposition" in self.save(), *middle, "click", "5")
        self.until(
            lambda: "look_at = [0, 0, -4]" not in self.save(),
            "keydown", "d", "sleep", "0.2", "keyup", "d",
        )  # fmt: skip
        self.move_slider()

        self.write("glow.gdshader", SHADER.format("bright"))
        self.expect("glow.gdshader:3: error")
        self.write("glow.gdshader", SHADER.format("2.0, 0.0, 0.0"))
        self.expect("loaded scene.toml")

        self.xdotool("windowminimize", self.window, "windowunmap", "--sync", self.window, "sleep", "0.3")
        self.xdotool("windowmap", "--sync", self.window, "windowfocus", "--sync", self.window)
        self.xdotool("windowsize", "--sync", self.window, "700", "300", "sleep", "0.3")

        self.xdotool("key", "ctrl+q")
        self.expect("there are unsaved edits")
        self.xdotool("key", "F12")
        self.expect("wrote scene.png")
        saved = self.save()
        self.assertRegex(saved, r"(?s)^# My scene\..*\ndensity = [\d.]+ # Thin\.\n")
        self.assertNotIn("density = 0.01 ", saved)
        self.close()

        self.brume("render", "scene.toml", "--size", "700x300", "-o", "rendered.png")
        self.assertEqual(self.read("rendered.png"), self.read("scene.png"))

    def test_the_file_wins_over_edits_until_the_user_chooses(self) -> None:
        self.write("scene.toml", SCENE.replace("0.01", "-1"))
        self.expect("scene.toml:6: density")
        self.write("scene.toml", SCENE)
        self.expect("loaded scene.toml")

        self.move_slider()
        self.write("theirs.toml", SCENE + "# Theirs.\n")
        os.replace(self.folder / "theirs.toml", self.folder / "scene.toml")
        self.expect("changed on disk")
        self.xdotool("key", "ctrl+s")
        self.expect("not saved")
        self.assertEqual(self.read("scene.toml").decode(), SCENE + "# Theirs.\n")


if __name__ == "__main__":
    unittest.main()
