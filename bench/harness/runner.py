"""Takes measurements: whatever is not a time side by side, and then the times one by one."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .command import LAST_FRAME, REFERENCE, Brume, CommandFailed, overrides
from .figures import Result
from .score import Size, error_of, light_share, read_pfm


@dataclass(frozen=True)
class Job:
    """A measurement to take."""

    section: str
    name: str
    variant: str
    scene: Path
    size: Size
    method: str = "froxel"
    quality: str = "medium"
    scene_settings: tuple[str, ...] = ()  # Overrides that the reference has too.
    render_settings: tuple[str, ...] = ()
    timed: bool = True
    scored: bool = False
    flicker: bool = False
    saturated: bool = False
    shaders_to_compile: tuple[str, ...] = ()
    # If there are any, each is a whole call of brume. The last is timed in place of the fog.
    commands: tuple[tuple[str, ...], ...] = ()

    def reference_key(self) -> str:
        return digest(self.scene, self.size, self.scene_settings)

    def kernels_key(self) -> str:
        """Jobs that share it need much the same pipelines."""
        materials = re.findall(r"^(?:shader|cookie) = .*", self.scene.read_text("utf-8"), re.M)
        settings = (self.scene_settings, self.render_settings)
        return digest(sorted(set(materials)), self.size, self.method, self.quality, settings)


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


@contextmanager
def noting_failure(result: Result) -> Iterator[None]:
    """One failed measurement leaves the others to be taken."""
    try:
        yield
    except (CommandFailed, OSError, ValueError) as failure:
        result.failure = str(failure)


@dataclass(frozen=True)
class Runner:
    brume: Brume
    scratch: Path

    def measure(
        self, jobs: list[Job], pool: Executor, tell: Callable[[str], None]
    ) -> Iterator[list[Result]]:
        """Gives all the results again each time that they gain a figure."""
        tell("drawing references and building pipelines")
        pioneers = {job.kernels_key(): job for job in jobs if not job.commands}
        references = {job.reference_key(): job for job in jobs if job.scored}
        preparations = [pool.submit(self.build_pipelines, job) for job in pioneers.values()]
        preparations += [pool.submit(self.draw_reference, job) for job in references.values()]
        for preparation in preparations:
            if failure := preparation.exception():
                tell(str(failure))  # The jobs that needed it fail in their turn.
        tell("scoring pictures")
        results = list(pool.map(self.score, jobs))
        yield results
        for job, result in zip(jobs, results):
            if job.timed:
                tell(f"timing {job.section}: {job.name}, {job.variant}")
                (self.time_command if job.commands else self.add_costs)(job, result)
                yield results

    def bench(self, job: Job, *options: str | Path) -> Any:
        # A process saves its pipelines over those of any other that ran beside it, so each set
        # of kernels has a cache of its own.
        brume = replace(self.brume, cache=self.scratch / job.kernels_key())
        choices = ["--method", job.method, "--quality", job.quality]
        choices += overrides(job.scene_settings + job.render_settings)
        return json.loads(brume.draw("bench", job.scene, job.size, "--json", *choices, *options))

    def build_pipelines(self, job: Job) -> None:
        self.bench(job)

    def reference_path(self, job: Job) -> Path:
        return self.scratch / f"{job.reference_key()}.pfm"

    def draw_reference(self, job: Job) -> None:
        options = [*LAST_FRAME, *REFERENCE, *overrides(job.scene_settings)]
        self.brume.draw("render", job.scene, job.size, *options, "-o", self.reference_path(job))

    def score(self, job: Job) -> Result:
        result = Result(job.section, job.name, job.variant, str(job.size))
        if job.scored:
            with noting_failure(result):
                picture = self.scratch / f"{digest(job)}.pfm"
                report = self.bench(job, "-o", picture, *(["--flicker"] if job.flicker else []))
                result.device = report["device"]
                result.flicker = report.get("flicker")
                both = read_pfm(picture), read_pfm(self.reference_path(job))
                error = error_of(*both)
                result.light_share = round(light_share(*both), 3)
                result.rms, result.tile = round(error.rms, 3), round(error.tile, 2)
                picture.unlink()
        return result

    def add_costs(self, job: Job, result: Result) -> None:
        with noting_failure(result):
            report = self.bench(job, *(["--saturated"] if job.saturated else []))
            result.device = report["device"]
            result.gpu_us = report["gpu_us"]
            result.saturated_us = report.get("saturated_us")
            result.passes = report["passes"]
            result.cpu_us = report["cpu_us"]
            result.memory_mb = round(report["memory_bytes"] / 1e6, 2)
            if job.shaders_to_compile:
                pack = self.scratch / "pack"
                result.compile_ms = self.brume.time_ms(
                    "compile", *job.shaders_to_compile, "-o", pack
                )

    def time_command(self, job: Job, result: Result) -> None:
        with noting_failure(result):
            *preparations, command = job.commands
            for preparation in preparations:
                self.brume.call(*preparation)
            # Drivers keep their own caches in that folder too.
            brume = replace(self.brume, cache=self.scratch / digest(job))
            result.cold_ms = brume.time_ms(*command)
            result.warm_ms = brume.time_ms(*command)
