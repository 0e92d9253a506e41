"""What `brume check` says that Godot refuses. The class RealGodot asks Godot 4.6 itself."""

import re
import subprocess
import unittest
from pathlib import Path

from harness import ROOT, Scratch

UNIFORMS = "uniform float uf; uniform int ui; uniform sampler2D us;"
LOCALS = (
    "float f; int i; uint u; bool b; vec2 v2; vec3 v3; vec4 v4; "
    "ivec2 iv; uvec2 uv; mat2 m2; mat3 m3;"
)
CHECK_IN_GODOT = """extends SceneTree
func _init():
	for path in OS.get_cmdline_user_args():
		printerr("CHECKING ", path)
		load(path).get_shader_uniform_list()
	quit()
"""


class Rules(Scratch):
    def setUp(self) -> None:
        super().setUp()
        for name in ("project.godot", "empty.gdshaderinc", "empty.gdshader"):
            self.write(name, "")
        self.cases: dict[str, tuple[str, str]] = {}
        lines = (Path(__file__).parent / "godot_rules.txt").read_text("utf-8").splitlines()
        for number, line in enumerate(lines, 1):
            if line and not line.startswith("#"):
                verdict, above, body = (
                    part.strip().replace("\\n", "\n") for part in line.split("|")
                )
                name = f"line_{number}.gdshader"
                self.write(
                    name,
                    f"shader_type fog; {UNIFORMS}\n{above}\n"
                    f"void fog() {{ {LOCALS}\n{body}\nDENSITY = SDF; }}\n",
                )
                self.cases[name] = verdict, line

    def refusals(self, names: list[str]) -> dict[str, tuple[int, str]]:
        """The line and the words of each shader's first."""
        found = re.findall(
            r"^(\S+):(\d+): warning: (Godot refuses .*)", self.brume("check", *names).stderr, re.M
        )
        return {name: (int(line), message) for name, line, message in reversed(found)}


class Check(Rules):
    def test_each_rule_is_told_with_its_cure(self) -> None:
        refusals = self.refusals(list(self.cases))
        for name, (verdict, line) in self.cases.items():
            with self.subTest(line):
                if verdict == "ok":
                    self.assertIsNone(refusals.get(name))
                else:
                    self.assertIn(verdict, refusals.get(name, (0, "nothing"))[1])

    def test_the_flag_makes_every_refusal_an_error_and_writes_no_pack(self) -> None:
        self.write("a.gdshader", "shader_type fog;\nvoid fog() {\nDENSITY = 1;\nreturn;\n}")
        self.assertEqual(
            self.brume("check", "--godot", "a.gdshader", status=1).stderr,
            "a.gdshader:3: error: Godot refuses '=' between float and int; write 1.0 for 1\n"
            "DENSITY = 1;\n"
            "a.gdshader:4: error: Godot refuses 'return' in fog(); "
            "put the rest of fog() in an 'else'\nreturn;\n",
        )
        self.brume("compile", "--godot", "a.gdshader", "-o", "a.pack", status=1)
        self.assertFalse((self.folder / "a.pack").exists())

    def test_the_examples_suit_godot(self) -> None:
        shaders = [
            path for folder in ("examples", "bench") for path in (ROOT / folder).rglob("*.gdshader")
        ]
        self.assertEqual(self.brume("check", "--godot", *shaders).stderr, "")


class RealGodot(Rules):
    def ask_godot(self, names: list[str]) -> dict[str, str]:
        self.write("check.gd", CHECK_IN_GODOT)
        launcher = subprocess.check_output(
            [ROOT / "scripts/debian-unstable", "godot"], text=True
        ).strip()
        said: dict[str, str] = {}
        while left := names[len(said) :]:  # A few shaders crash it.
            command = [
                launcher,
                "godot",
                "--headless",
                "--path",
                self.folder,
                "-s",
                "check.gd",
                "--",
                *left,
            ]
            log = subprocess.run(command, capture_output=True, text=True, timeout=120).stderr
            self.assertIn("CHECKING ", log)
            said |= dict(part.split("\n", 1) for part in log.split("CHECKING ")[1:])
        return said

    def test_godot_refuses_the_same_shaders_at_the_same_lines(self) -> None:
        for number, path in enumerate(sorted(ROOT.glob("[bet]*/**/*.gdshader"))):
            text = path.read_bytes()
            if path.parent.name != "bad" and "fuzz" not in path.parts and b"#include" not in text:
                name = f"{number}_{path.name}"
                (self.folder / name).write_bytes(text)
                self.cases[name] = "", str(path)
        said = self.ask_godot(list(self.cases))
        refusals = self.refusals(list(self.cases))
        for name, (_, case) in self.cases.items():
            with self.subTest(case):
                error = re.search(
                    r"SHADER ERROR: (.*?) at: \(null\) \(.*?:(\d+)\)", said[name], re.S
                )
                is_refused = error is not None or "FATAL" in said[name]
                self.assertEqual(name in refusals, is_refused, refusals.get(name) or said[name])
                # Godot loses its place after a fault in a directive or a switch.
                if error and not re.search(rb"#|switch", self.read(name)):
                    self.assertEqual(refusals[name][0], int(error[2]), error[1])


if __name__ == "__main__":
    unittest.main()
