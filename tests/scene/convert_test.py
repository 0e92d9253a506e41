#!/usr/bin/env python3
"""convert_test.py BRUME: a Godot scene, once converted, renders as its original does."""
import array
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
SCENES = [
    TESTS / "cases/godot/sun_haze.tscn",
    TESTS / "cases/godot-4.6/sky_ambient.tscn",
    TESTS / "scene/godot_tour/tour.tscn",
]


def brume(*arguments: str | Path) -> None:
    done = subprocess.run([sys.argv[1], *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)


def render(scene: Path, scratch: Path) -> array.array:
    image = scratch / "image.pfm"
    brume("render", scene, "--size", "96x54", "--time", "1.3", "-o", image)
    return array.array("f", image.read_bytes().split(b"\n", 3)[3])


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for scene in SCENES:
            converted = scratch / f"{scene.stem}.toml"
            brume("convert", scene, "-o", converted)
            original, copy = render(scene, scratch), render(converted, scratch)
            largest = max(abs(a - b) for a, b in zip(original, copy, strict=True))
            shows_something = max(original) - min(original) > 0.1
            print(f"{scene.name}: the largest difference is {largest:.2g}")
            failures += largest > 1e-3 or not shows_something
    return failures


if __name__ == "__main__":
    sys.exit(main())
