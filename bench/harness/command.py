"""Runs the brume command."""

import os
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .score import Size

LAST_FRAME = ("--time", "1", "--play")
REFERENCE = ("--method", "reference", "--quality", "medium")


class CommandFailed(Exception):
    pass


def overrides(settings: Iterable[str]) -> list[str]:
    return [f"--set={setting}" for setting in settings]


@dataclass(frozen=True)
class Brume:
    program: Path
    device: str | None = None
    cache: Path | None = None  # Where it keeps pipelines, if not in the user's cache.

    def call(self, *arguments: str | Path) -> str:
        environment = dict(os.environ)
        if self.cache:
            environment["XDG_CACHE_HOME"] = str(self.cache)
        done = subprocess.run(
            [self.program, *arguments],
            capture_output=True,
            encoding="utf-8",
            env=environment,
            check=False,
        )
        if done.returncode != 0:
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise CommandFailed(f"status {done.returncode}: {last_line}")
        return done.stdout

    def time_ms(self, *arguments: str | Path) -> int:
        start = time.perf_counter()
        self.call(*arguments)
        return round(1000 * (time.perf_counter() - start))

    def draw(self, command: str, scene: Path, size: Size, *options: str | Path) -> str:
        device = ["--device", self.device] if self.device else []
        return self.call(command, scene, "--size", str(size), *device, *options)
