"""What the benchmark measures, a section at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from . import scenes
from .figures import BENCH, SCENES, Result, read_targets
from .runner import Runner, bench_scene
from .score import Size

LAVAPIPE = "llvmpipe"
LAVAPIPE_SIZE = Size(384, 216)


def targets(runner: Runner) -> Iterator[Result]:
    for row in read_targets():
        result = Result("targets", row.scene, method=row.method, quality=row.quality)
        flicker = ["--flicker"] if (row.method, row.quality) == ("froxel", "medium") else []
        yield runner.bench(result, bench_scene(row.scene), *flicker, scored=True)


def seeds(runner: Runner) -> Iterator[Result]:
    for number in runner.seeds:
        paths = {
            kind: runner.write_scene(f"{kind}-{number}", generate(Random(f"{kind} {number}")))
            for kind, generate in scenes.KINDS.items()
        }
        for row in read_targets():
            result = Result("seeds", row.scene, str(number), row.method, row.quality)
            yield runner.bench(result, paths[row.scene], scored=True)


def wide(runner: Runner) -> Iterator[Result]:
    # From 1080p, these are 720p and 4K.
    for factor in (2 / 3, 2):
        resized = replace(runner, size=runner.size.scaled(factor))
        for name in SCENES:
            yield resized.bench(Result("wide", name), bench_scene(name))

    def generated(name: str, scene: scenes.Scene) -> Result:
        return runner.bench(Result("wide", name), runner.write_scene("wide", scene))

    for layout, packed in (("spread out", False), ("packed into the view", True)):
        for count in (1000, 10000):
            yield generated(f"{count:,} lamps, {layout}", scenes.many_lamps(count, packed))
        for count in (2500, 25000):
            yield generated(f"{count:,} volumes, {layout}", scenes.many_volumes(count, packed))
    yield generated("inside 50 volumes", scenes.inside_volumes(50))
    yield generated("no fog in view", scenes.no_fog_in_view())
    yield runner.bench(
        Result("wide", "glTF hall (examples/demo.toml)"), BENCH.parent / "examples/demo.toml"
    )


def temporal(runner: Runner) -> Iterator[Result]:
    for name in SCENES:
        for variant, value in (("off", "false"), ("on", "true")):
            result = Result("temporal", name, variant, quality="low")
            yield runner.bench(
                result, bench_scene(name), "--set", f"render.temporal={value}", scored=True
            )


def render(runner: Runner) -> Iterator[Result]:
    options = [*runner.options("froxel", "medium"), "-o", str(runner.scratch / "render.png")]
    for name in SCENES:
        result = Result("render", name, size=str(runner.size))
        yield runner.time_command(result, "render", bench_scene(name), *options)


def shaders(runner: Runner) -> Iterator[Result]:
    long_shader = runner.write("long.gdshader", scenes.long_shader(200))
    yield runner.time_command(Result("shaders", "check, 200 lines"), "check", long_shader)
    for count in (1, 8, 32):
        paths = [
            str(runner.write(f"{index}.gdshader", scenes.billow_variant(index)))
            for index in range(count)
        ]
        result = Result("shaders", f"compile and draw {count}")
        runner.time_command(result, "compile", *paths, "-o", runner.scratch / "fog.pack")
        yield runner.bench(result, runner.write_scene("shaders", scenes.shader_boxes(paths)))


def lavapipe(runner: Runner) -> Iterator[Result]:
    """Nothing where lavapipe is not installed."""
    if LAVAPIPE in runner.call("devices"):
        on_cpu = replace(runner, size=LAVAPIPE_SIZE, device=LAVAPIPE)
        for name in SCENES:
            yield on_cpu.bench(Result("lavapipe", name), bench_scene(name))


SECTIONS: dict[str, Callable[[Runner], Iterator[Result]]] = {
    section.__name__: section
    for section in (targets, seeds, wide, temporal, render, shaders, lavapipe)
}
