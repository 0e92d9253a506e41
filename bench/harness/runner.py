"""Runs the brume command and turns what it prints and draws into results."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .figures import BENCH, Result
from .scenes import Scene, to_toml
from .score import (
    TRUTH_DIVISORS,
    Samples,
    Size,
    error_of,
    read_pixels,
    scattered_pixels,
    stored_truth,
)


class CommandFailed(Exception):
    pass


@contextmanager
def noting_failure(result: Result) -> Iterator[None]:
    """One failed measurement leaves the others to be taken."""
    try:
        yield
    except (CommandFailed, ValueError) as failure:
        result.failure = str(failure)


def bench_scene(name: str) -> Path:
    return BENCH / f"{name}.toml"


@dataclass
class Runner:
    brume: Path
    scratch: Path
    size: Size
    device: str | None = None
    seeds: tuple[int, ...] = ()
    truths: dict[Path, Samples] = field(init=False, default_factory=dict)

    def call(self, *arguments: str | Path) -> str:
        done = subprocess.run(
            [self.brume, *arguments], capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode != 0:
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise CommandFailed(f"status {done.returncode}: {last_line}")
        return done.stdout

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text, "utf-8")
        return path

    def write_scene(self, name: str, scene: Scene) -> Path:
        return self.write(f"{name}.toml", to_toml(scene))

    def options(self, method: str, quality: str) -> list[str]:
        device = ["--device", self.device] if self.device else []
        return ["--size", str(self.size), "--method", method, "--quality", quality, *device]

    def last_frame(self, scene: Path, method: str, quality: str) -> Path:
        """Draws the moment that `brume bench` ends on, without timing the frames before it."""
        picture = self.scratch / "render.pfm"
        self.call(
            "render", scene, *self.options(method, quality), "--time", "1", "--play", "-o", picture
        )
        return picture

    def truth(self, scene: Path) -> Samples:
        """The stored exact pixels where there are any, and else the reference method's."""
        if scene not in self.truths:
            if scene.parent == BENCH and self.size in TRUTH_DIVISORS:
                self.truths[scene] = stored_truth(scene.stem, self.size)
            else:
                picture = self.last_frame(scene, "reference", "medium")
                self.truths[scene] = read_pixels(picture, scattered_pixels(self.size))
        return self.truths[scene]

    def bench(self, result: Result, scene: Path, *extra: str, scored: bool = False) -> Result:
        """Fills in the costs of `result`'s method and quality."""
        picture = self.scratch / "bench.pfm"
        options = self.options(result.method, result.quality) + (
            ["-o", str(picture)] if scored else []
        )
        result.size = str(self.size)
        with noting_failure(result):
            report = json.loads(self.call("bench", scene, "--json", *options, *extra))
            result.device = report["device"]
            result.gpu_us = report["gpu_us"]
            result.passes = report["passes"]
            result.cpu_us = report["cpu_us"]
            result.memory_mb = report["memory_bytes"] / 1e6
            result.flicker = report.get("flicker")
            if scored:
                result.error = error_of(picture, self.truth(scene))
        return result

    def time_command(self, result: Result, *arguments: str | Path) -> Result:
        """Fills in the time of a whole process, on its second run, when caches are filled."""
        with noting_failure(result):
            self.call(*arguments)
            start = time.perf_counter()
            self.call(*arguments)
            result.command_ms = 1000 * (time.perf_counter() - start)
        return result
