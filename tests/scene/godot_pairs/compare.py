#!/usr/bin/env python3
"""compare.py BRUME [--keep FOLDER] [NAME...]: small scenes look the same in brume and in Godot.

GODOT is the command that starts Godot 4.6; without it, Debian unstable's is fetched. Godot's fog is
blurred, so the pictures are compared by the means of blocks of pixels, in 8-bit levels.
"""
import argparse
import array
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import scenes

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT, BLOCK = 160, 90, 10
MEAN_LEVELS = 4  # The most that a scene's blocks may differ by, on average,
WORST_LEVELS = 24  # and the most for any one of them.
PACKAGES = (
    "godot mesa-vulkan-drivers libx11-6 libxcursor1 libxinerama1 libxi6 libxrandr2 libxkbcommon0"
)


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=1200)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def find_godot():
    if "GODOT" in os.environ:
        return shlex.split(os.environ["GODOT"])
    return [run(HERE.parents[2] / "scripts/debian-unstable", *PACKAGES.split()).strip(), "godot"]


def draw_in_godot(godot, project, names):
    run(*godot, "--headless", "--import", "--path", project)
    run(
        "xvfb-run",
        "-a",
        *godot,
        "--audio-driver",
        "Dummy",
        "--resolution",
        "64x64",
        "--path",
        project,
        "--script",
        HERE / "capture.gd",
        "--",
        project,
        WIDTH,
        HEIGHT,
        *(f"{name}.tscn" for name in names),
    )


def draw_in_brume(brume, scene):
    image = scene.with_suffix(".pfm")
    run(brume, "render", scene, "--size", f"{WIDTH}x{HEIGHT}", "--post", "-o", image)
    linear = array.array("f", image.read_bytes().split(b"\n", 3)[3])
    levels = [
        255 * (12.92 * x if x < 0.0031308 else 1.055 * min(x, 1) ** (1 / 2.4) - 0.055)
        for x in linear
    ]
    row = 3 * WIDTH
    return [level for y in reversed(range(HEIGHT)) for level in levels[y * row : (y + 1) * row]]


def blocks(levels):
    return [
        sum(
            sum(levels[3 * (y * WIDTH + left) + channel : 3 * (y * WIDTH + left + BLOCK) : 3])
            for y in range(top, top + BLOCK)
        )
        / BLOCK**2
        for top in range(0, HEIGHT, BLOCK)
        for left in range(0, WIDTH, BLOCK)
        for channel in range(3)
    ]


def count_failures(brume, godot, project, files, texts):
    project.mkdir(parents=True, exist_ok=True)
    for name, text in (files | {f"{name}.tscn": text for name, text in texts.items()}).items():
        (project / name).write_text(text, "utf-8")
    draw_in_godot(godot, project, texts)
    failures = 0
    for name in texts:
        theirs = blocks((project / f"{name}.rgb").read_bytes())
        ours = blocks(draw_in_brume(brume, project / f"{name}.tscn"))
        errors = [abs(a - b) for a, b in zip(theirs, ours, strict=True)]
        mean, worst = sum(errors) / len(errors), max(errors)
        fails = mean > MEAN_LEVELS or worst > WORST_LEVELS
        print(
            f"{name:20} mean {mean:5.1f}  worst {worst:5.1f}{'  FAIL' if fails else ''}", flush=True
        )
        failures += fails
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brume", type=Path)
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--keep", type=Path, help="leave the projects and pictures in this folder")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.names) - set(scenes.SCENES | scenes.PHYSICAL_SCENES):
        parser.error(f"there is no scene {unknown.pop()}")
    godot = find_godot()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for folder, settings, texts in (
            ("plain", scenes.SETTINGS, scenes.SCENES),
            ("physical", scenes.PHYSICAL_SETTINGS, scenes.PHYSICAL_SCENES),
        ):
            chosen = {name: texts[name] for name in arguments.names or texts if name in texts}
            files = scenes.FILES | {"project.godot": f"config_version=5\n{settings}"}
            project = (arguments.keep or Path(scratch)).resolve() / folder
            if chosen:
                failures += count_failures(arguments.brume, godot, project, files, chosen)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
