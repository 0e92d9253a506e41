#!/usr/bin/env python3
"""Puts cases through the brume command, under the validation layer.

A scene (.toml, .tscn) carries its right answer in comments:

    size WxH                the image to render
    expect X Y R G B TOL    a pixel's linear colour, within TOL on each channel
    totals FPS SHARE V...   the sum of green in frames 0, 1 and so on, each within that share
    args ...                more arguments for `brume render`
    methods ...             the methods that must meet it (default: all)

A shader in a folder named ok checks itself, and must glow green in a box. One in a folder named
bad starts with `// error at line N: WORD`: the first error of `brume check` must be on line N and,
unless WORD is -, contain WORD.
"""

import argparse
import array
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

METHODS = ("froxel", "march", "reference")
SHADER_ENDINGS = (".gdshader", ".reckfellshader")
SCENE_ENDINGS = (".toml", ".tscn")


class Failure(Exception):
    """What is wrong with a case."""


@dataclass(frozen=True)
class Pixel:
    x: int
    y: int
    color: tuple[float, ...]
    tolerance: float


@dataclass(frozen=True)
class Total:
    seconds: float
    green: float
    share: float


@dataclass
class Notes:
    size: str = ""
    pixels: list[Pixel] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    methods: set[str] = field(default_factory=lambda: set(METHODS))


# What a self-checking shader gives: 4 m of density 0.5, less the fade at the box's faces.
GREEN_BOX = Notes("65x37", [Pixel(32, 18, (0, 0.858, 0), 0.03)])


def read_notes(scene: Path) -> Notes:
    notes = Notes()
    for key, rest in re.findall(r"^[#;] (\w+) (.*)$", scene.read_text("utf-8"), re.MULTILINE):
        words = rest.split()
        if key == "size":
            notes.size = words[0]
        elif key == "expect":
            x, y, *color, tolerance = map(float, words)
            notes.pixels.append(Pixel(int(x), int(y), tuple(color), tolerance))
        elif key == "totals":
            fps, share, *sums = map(float, words)
            notes.totals += [Total(frame / fps, green, share) for frame, green in enumerate(sums)]
        elif key == "args":
            notes.args += words
        elif key == "methods":
            notes.methods &= set(words)
    return notes


def read_picture(pfm: Path, size: str) -> Sequence[float]:
    """Checks a whole picture, and returns its red, green and blue in rows from the bottom."""
    _, stated, _, data = pfm.read_bytes().split(b"\n", 3)
    width, height = map(int, stated.split())
    values = array.array("f", data)
    if f"{width}x{height}" != size or len(values) != 3 * width * height:
        raise Failure("the image has the wrong size")
    if not math.isfinite(sum(values)) or min(values) < 0:
        raise Failure("a pixel is negative or not finite")
    return values


def pick_colors(picture: Sequence[float], notes: Notes) -> list[Sequence[float]]:
    width, height = map(int, notes.size.split("x"))
    firsts = (3 * ((height - 1 - pixel.y) * width + pixel.x) for pixel in notes.pixels)
    return [picture[first : first + 3] for first in firsts]


def compare(colors: list[Sequence[float]], notes: Notes) -> None:
    for color, pixel in zip(colors, notes.pixels, strict=True):
        if not all(abs(got - wanted) <= pixel.tolerance for got, wanted in zip(color, pixel.color)):
            raise Failure(f"{[round(value, 4) for value in color]} is not {pixel}")


@dataclass
class Runner:
    brume: Path
    scratch: Path
    methods: list[str]
    overrides: list[str]

    def run(self, *args: str | Path) -> subprocess.CompletedProcess[str]:
        environment = {"BRUME_VALIDATE": "1"} | dict(os.environ)
        return subprocess.run(
            [self.brume, *args], capture_output=True, errors="replace", env=environment, timeout=300
        )

    def render(self, scene: Path, notes: Notes, method: str, *more: str) -> str:
        args = ["--size", notes.size, "--method", method, *notes.args, *more]
        for override in self.overrides:
            args += ["--set", override]
        done = self.run("render", scene, *args)
        if done.returncode != 0:
            raise Failure(f"exit status {done.returncode}: {done.stderr[-2000:]}")
        return done.stdout

    def picture(self, scene: Path, notes: Notes, method: str, *more: str) -> Sequence[float]:
        image = self.scratch / "image.pfm"
        image.unlink(missing_ok=True)
        self.render(scene, notes, method, *more, "-o", str(image))
        return read_picture(image, notes.size)

    def colors(self, scene: Path, notes: Notes, method: str) -> list[Sequence[float]]:
        if method != "reference":
            return pick_colors(self.picture(scene, notes, method), notes)
        # Probes alone spare it all the other rows.
        probes = (f"--probe={pixel.x},{pixel.y}" for pixel in notes.pixels)
        lines = self.render(scene, notes, method, *probes).splitlines()
        return [list(map(float, line.split())) for line in lines]

    def check(self, scene: Path, notes: Notes, method: str) -> None:
        if notes.pixels:
            compare(self.colors(scene, notes, method), notes)
        for total in notes.totals:
            green = sum(self.picture(scene, notes, method, "--time", str(total.seconds))[1::3])
            if abs(green - total.green) > total.share * total.green:
                raise Failure(f"{green:.5g} is not {total}")

    def render_in_box(self, shader: Path, method: str) -> None:
        scene = self.scratch / "box.toml"
        scene.write_text(
            "[fog]\nmax_distance = 12\n[[volume]]\nposition = [0, 0, -4]\nsize = [4, 4, 4]\n"
            f"shader = {json.dumps(str(shader.resolve()), ensure_ascii=False)}\n",
            "utf-8",
        )
        self.check(scene, GREEN_BOX, method)

    def refuse(self, shader: Path) -> None:
        note = re.search(r"error at line (\d+): (\S+)", shader.read_text("utf-8"))
        if not note:
            raise Failure("it does not say what error to expect")
        line, word = note.groups()
        done = self.run("check", shader)
        error = re.search(r":(\d+): error: (.*)", done.stderr)
        is_named = error and error[1] == line and (word == "-" or word in error[2])
        if done.returncode != 1 or not is_named:
            raise Failure(f"wanted {word} on line {line}, but got: {done.stderr}")

    def variants(self, path: Path) -> list[str]:
        """The ways to try a file: none if it only serves other cases."""
        if path.suffix in SHADER_ENDINGS:
            return {"ok": self.methods[:1], "bad": ["check"]}.get(path.parent.name, [])
        if path.suffix in SCENE_ENDINGS:
            notes = read_notes(path)
            if notes.pixels or notes.totals:
                return [method for method in self.methods if method in notes.methods]
        return []

    def attempt(self, path: Path, variant: str) -> None:
        if variant == "check":
            self.refuse(path)
        elif path.suffix in SHADER_ENDINGS:
            self.render_in_box(path, variant)
        else:
            self.check(path, read_notes(path), variant)


def files_under(roots: list[Path]) -> Iterator[Path]:
    for root in roots:
        yield from sorted(root.rglob("*")) if root.is_dir() else [root]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("brume", type=Path, help="the command to test")
    parser.add_argument("paths", type=Path, nargs="+", help="cases, or folders of them")
    parser.add_argument("--method", action="append", choices=METHODS, help="default: all")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="for every scene"
    )
    arguments = parser.parse_args()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        methods = arguments.method or list(METHODS)
        runner = Runner(arguments.brume.resolve(), Path(scratch), methods, arguments.set)
        for path in files_under(arguments.paths):
            for variant in runner.variants(path):
                try:
                    runner.attempt(path, variant)
                    passed += 1
                except (Failure, subprocess.TimeoutExpired) as failure:
                    print(f"FAIL {path} ({variant}): {failure}", flush=True)
                    failed += 1
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
