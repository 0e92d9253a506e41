"""Plays scenes in the Godot that bench/godot/bundle makes."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from .score import Size

Table = dict[str, Any]

# The filter is on by default. The larger grids are faster and closer without it.
SETTINGS: dict[str, Table] = {
    "default": {"grid_size": 64, "grid_depth": 64, "filter": True},
    "128x128": {"grid_size": 128, "grid_depth": 128, "filter": False},
    "256x128": {"grid_size": 256, "grid_depth": 128, "filter": False},
}


def read_scene(path: Path) -> Table:
    scene = tomllib.loads(path.read_text("utf-8"))
    for volume in scene.get("volume", []):
        if "shader" in volume:
            volume["shader_code"] = (path.parent / volume.pop("shader")).read_text("utf-8")
    return scene


def play(godot: Path, scene: Table, size: Size, runs: list[Table], scratch: Path) -> list[Table]:
    """Returns what bench/godot/project/main.gd says of each run. All caches go in `scratch`."""
    request = scratch / "request.json"
    request.write_text(json.dumps({"scene": scene, "size": size, "runs": runs}), "utf-8")
    done = subprocess.run(
        [godot.resolve(), "--audio-driver", "Dummy", "--fixed-fps", "60", "--", request],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"XDG_DATA_HOME": str(scratch), "XDG_CACHE_HOME": str(scratch)},
        timeout=900,
        check=False,
    )
    results = [json.loads(text) for text in re.findall(r"^result (.*)", done.stdout, re.MULTILINE)]
    # Godot goes on without fog if it cannot have Vulkan, and the add-on falls back on Godot's.
    if len(results) < len(runs) or not all(
        one["gpu_us"] > 0 and one.get("draws", True) for one in results
    ):
        sys.exit(f"Godot timed no fog:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return results
