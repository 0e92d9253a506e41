"""Drives the real window of `brume view`, on a display of its own, with xdotool."""

import os
import queue
import signal
import struct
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
albedo = [1, 0.2159, 0]

[[volume]]
position = [0, 0, -4]
shader = "glow.gdshader"
"""
DENSITY_SLIDER = ("120", "82")
DENSITY_MARK = ("14", "82")
BACK_BUTTON = (676, 129)  # It lights up when the view is not the camera's.
ALBEDO_SWATCH = (33, 105)


class Window(Scratch):
    def start(self, *command: str, **options: object) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            **options,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.terminate)
        return process

    def setUp(self) -> None:
        super().setUp()
        self.write("scene.toml", SCENE)
        self.write("glow.gdshader", SHADER.format("1.0"))
        self.environment["XDG_STATE_HOME"] = str(self.folder / "state")
        server = self.start(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp",
            "-fbdir", ".", "-noreset",
        )  # fmt: skip
        assert server.stdout
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()
        self.open()

    def open(self) -> None:
        self.viewer = self.start(
            BRUME, "view", "scene.toml", "--size", "800x600", stderr=subprocess.STDOUT,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )  # fmt: skip
        self.lines: queue.Queue[str] = queue.Queue()
        threading.Thread(target=self.listen, args=(self.viewer, self.lines), daemon=True).start()
        self.expect("loaded scene.toml")
        self.window = self.xdotool("search", "--sync", "--name", "scene.toml").split()[0]
        self.xdotool("windowmove", self.window, "0", "0", "windowfocus", "--sync", self.window)

    @staticmethod
    def listen(viewer: "subprocess.Popen[str]", lines: "queue.Queue[str]") -> None:
        for line in viewer.stdout or ():
            lines.put(line)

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

    def has_edits(self) -> bool:
        return "*" in self.xdotool("getwindowname", self.window)

    def click_to_edit(self, place: tuple[str, str] = DENSITY_SLIDER) -> None:
        self.until(
            self.has_edits,
            "mousemove",
            "--window",
            self.window,
            *place,
            "sleep",
            "0.1",
            "click",
            "1",
        )

    def press(self, keys: str, leaves_edits: bool) -> None:
        self.xdotool("key", keys)
        self.until(lambda: self.has_edits() == leaves_edits)

    def screen_pixel(self, x: int, y: int) -> tuple[int, ...]:
        """From the XWD file in which Xvfb keeps its screen."""
        screen = self.read("Xvfb_screen0")
        header = struct.unpack_from(">25I", screen)
        first = header[0] + 12 * header[19] + y * header[12] + 4 * x
        return tuple(reversed(screen[first : first + 3]))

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
        # Ctrl+K does nothing until the view has moved.
        self.until(self.has_edits, *middle, "click", "5", "sleep", "0.2", "key", "ctrl+k")
        composed = self.save()
        self.assertIn("[camera]\nlook_at = [0, 0, -4]\nposition", composed)
        self.until(
            lambda: self.screen_pixel(*BACK_BUTTON)[2] > 100,
            "keydown", "d", "sleep", "0.2", "keyup", "d",
        )  # fmt: skip
        self.assertEqual(self.save(), composed)
        self.press("ctrl+k", leaves_edits=True)
        self.assertNotIn("look_at = [0, 0, -4]", self.save())
        self.click_to_edit()

        self.write("glow.gdshader", SHADER.format("bright"))
        self.expect("glow.gdshader:3: error")
        self.write("glow.gdshader", SHADER.format("2.0, 0.0, 0.0"))
        self.expect("loaded scene.toml")

        self.xdotool(
            "windowminimize", self.window, "windowunmap", "--sync", self.window, "sleep", "0.3"
        )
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

    def test_no_edit_is_lost(self) -> None:
        self.until(lambda: self.screen_pixel(*ALBEDO_SWATCH) == (255, 128, 0))
        self.write("scene.toml", SCENE.replace("0.01", "-1"))
        self.expect("scene.toml:6: density")
        self.write("scene.toml", SCENE)
        self.expect("loaded scene.toml")

        self.click_to_edit(DENSITY_MARK)
        self.press("ctrl+z", leaves_edits=False)
        self.press("ctrl+shift+z", leaves_edits=True)
        for ending in (signal.SIGINT, signal.SIGKILL):
            self.viewer.send_signal(ending)
            self.assertEqual(self.viewer.wait(PATIENCE_SECONDS), -ending)
            self.open()
            self.expect("recovered")

        self.write("theirs.toml", SCENE + "# Theirs.\n")
        os.replace(self.folder / "theirs.toml", self.folder / "scene.toml")
        self.expect("loaded scene.toml")
        keyframes = "keyframes = [\n    { time = 0, density = 0.01 },\n]\n"
        self.assertEqual(
            self.save(), SCENE.replace("\n[[volume]]", keyframes + "\n[[volume]]") + "# Theirs.\n"
        )

        # Ctrl+click turns the slider into a field, which selects its text at the left end.
        self.xdotool("mousemove", "--window", self.window, *DENSITY_SLIDER, "keydown", "ctrl")
        self.until(
            lambda: self.screen_pixel(31, 77)[2] > self.screen_pixel(200, 77)[2] + 40,
            "click", "1", "sleep", "0.3",
        )  # fmt: skip
        self.xdotool("keyup", "ctrl")
        self.until(self.has_edits, "key", "0", "sleep", "0.3")
        self.xdotool("type", ",5")
        self.until(lambda: "density = 0.5 }" in self.save())
        self.close()
        self.assertEqual(list(self.folder.glob("state/brume/unsaved/*")), [])


if __name__ == "__main__":
    unittest.main()
