"""What the benchmark measures, a section at a time and the most important first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from . import scenes
from .figures import BENCH, QUALITIES, SCENES, bench_scene
from .runner import Job
from .score import Size

PATHOLOGICAL_SCENES = ("lattice", "smoke")
# Nothing but the camera moves in these, so under a still one any flicker is the method's own.
STATIC_SCENES = ("windows", "concert")
BOUNCING_SCENES = ("street", "marsh", "billow", "forest", "torch")
EXAMPLES = BENCH.parent / "examples"
LIGHT_EXAMPLES = EXAMPLES / "light"
NO_BOUNCES = "fog.multiple_scattering=false"
STILL_CAMERA = ("camera.velocity=0", "camera.spin=0")


@dataclass(frozen=True)
class Section:
    name: str
    size: Size
    scratch: Path

    def job(self, scene: str, variant: str) -> Job:
        return Job(self.name, scene, variant, bench_scene(scene), self.size)

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text, "utf-8")
        return path

    def generated(self, name: str, variant: str, scene: scenes.Scene) -> Job:
        path = self.write(f"{name} {variant}.toml", scenes.to_toml(scene))
        return Job(self.name, name, variant, path, self.size)


def presets(section: Section) -> Iterator[Job]:
    for quality in QUALITIES:
        in_depth = quality == "medium"
        for scene in SCENES:
            job = section.job(scene, quality)
            yield replace(job, quality=quality, scored=True, flicker=in_depth, saturated=in_depth)


def march(section: Section) -> Iterator[Job]:
    for scene in SCENES:
        yield replace(section.job(scene, "medium"), method="march", scored=True)


def pathological(section: Section) -> Iterator[Job]:
    for scene in PATHOLOGICAL_SCENES:
        for variant, settings in (("refined", ()), ("unrefined", ("render.refine=false",))):
            yield replace(section.job(scene, variant), render_settings=settings, scored=True)


def temporal(section: Section) -> Iterator[Job]:
    for scene in SCENES:
        off = replace(section.job(scene, "off"), scene_settings=STILL_CAMERA, scored=True)
        yield replace(off, timed=False)
        on = replace(off, variant="on", render_settings=("render.temporal=true",))
        yield replace(on, flicker=scene in STATIC_SCENES)


def loads(section: Section) -> Iterator[Job]:
    for factor in (2 / 3, 2):  # From 1080p, these are 720p and 4K.
        size = section.size.scaled(factor)
        yield replace(section.job("windows", f"at {size}"), size=size)
    packed_in = "packed into the view"
    for layout, packed, scale in (
        ("spread out", False, 100),
        (packed_in, True, 10),
        (packed_in, True, 100),
    ):
        lamps, volumes = 100 * scale, 250 * scale
        yield section.generated(f"{lamps:,} lamps", layout, scenes.many_lamps(lamps, packed))
        yield section.generated(
            f"{volumes:,} volumes", layout, scenes.many_volumes(volumes, packed)
        )
    yield section.generated("50 volumes", "around the camera", scenes.inside_volumes(50))


def light(section: Section) -> Iterator[Job]:
    clouds = replace(section.job("clouds", "with neither"), scene=LIGHT_EXAMPLES / "bounces.toml")
    yield replace(clouds, scene_settings=(NO_BOUNCES,), scored=True)
    for job in (section.job("marsh", ""), section.job("billow", ""), clouds):
        shaded = ("fog.self_shadow=true", NO_BOUNCES)
        yield replace(job, variant="with self-shadowing", scene_settings=shaded, scored=True)
    for job in (*(section.job(scene, "") for scene in BOUNCING_SCENES), clouds):
        bouncing = ("fog.multiple_scattering=true",)
        yield replace(job, variant="with multiple scattering", scene_settings=bouncing)
    for name, variant in (("area", "lights"), ("water", "tinted"), ("distance", "to the horizon")):
        path = LIGHT_EXAMPLES / f"{name}.toml"
        yield replace(section.job(name, variant), scene=path, scored=True)
    street = bench_scene("street").read_text("utf-8")
    spot, cookie = 'type = "spot"\n', 'cookie = { noise = "perlin", size = [128, 128] }\n'
    path = section.write("cookies.toml", street.replace(spot, spot + cookie))
    yield replace(section.job("street", "with a cookie on every spot"), scene=path, scored=True)


def bounces(section: Section) -> Iterator[Job]:
    media = {  # Density, albedo and anisotropy.
        "cloud": ((0.2, 1, 0), (1, 0.7, 0.3), (2.5, 0.98, 0.3), (2.5, 1, 0.8), (10, 0.98, 0.3)),
        "layer": ((0.1, 1, 0.3), (0.6, 0.95, 0.3), (3, 1, 0.7)),
        "lamp": ((0.05, 1, 0.2), (0.25, 0.9, 0.5), (0.6, 0.98, 0.5)),
    }
    for name, all_media in media.items():
        scene = BENCH.parent / "tests" / "cases" / "bounces" / f"{name}.toml"
        item = "fog" if name == "lamp" else "volume.0"
        for density, albedo, anisotropy in all_media:
            variant = f"density {density}, albedo {albedo}, anisotropy {anisotropy}"
            job = Job(section.name, name, variant, scene, section.size.scaled(1 / 6))
            medium = (f"{item}.density={density}", f"{item}.albedo={albedo}")
            settings = (*medium, f"fog.anisotropy={anisotropy}")
            yield replace(job, scene_settings=settings, scored=True, timed=False)


def commands(section: Section) -> Iterator[Job]:
    def job(name: str, variant: str, *calls: tuple[str, ...]) -> Job:
        return replace(section.job(name, variant), commands=calls)

    def render(scene: Path, size: Size, output: str, *options: str) -> tuple[str, ...]:
        path = str(section.scratch / output)
        return ("render", str(scene), "--size", str(size), "-o", path, *options)

    hall, shaded = EXAMPLES / "demo.toml", EXAMPLES / "shaders" / "smoke_column.toml"
    tiny, huge = section.size.scaled(1 / 30), section.size.scaled(3.2)
    for size in (tiny, section.size, huge):
        yield job("render", f"the hall at {size}", render(hall, size, "hall.png"))
    yield job("render", f"a fog shader at {tiny}", render(shaded, tiny, "smoke.png"))
    clouds = LIGHT_EXAMPLES / "bounces.toml"
    yield job("render", f"multiple scattering at {tiny}", render(clouds, tiny, "clouds.png"))
    photo, depth, output = (str(section.scratch / name) for name in ("a.png", "z.exr", "b.png"))
    for size in (section.size, huge):
        plates = render(hall, size, "a.png"), render(hall, size, "z.exr", "--show", "depth")
        apply = ("apply", photo, "--depth", depth, "-o", output)
        yield job("apply", f"--visibility at {size}", *plates, (*apply, "--visibility", "40"))
        yield job("apply", f"--scene at {size}", (*apply, "--scene", str(hall)))


def shaders(section: Section) -> Iterator[Job]:
    for count in (1, 32):
        paths = [
            str(section.write(f"{index}.gdshader", scenes.billow_variant(index)))
            for index in range(count)
        ]
        job = section.generated("32 boxes", str(count), scenes.shader_boxes(paths))
        yield replace(job, shaders_to_compile=tuple(paths))


GPU_SECTIONS = (presets, march, pathological, temporal, loads, light, bounces, shaders)
SECTIONS: dict[str, Callable[[Section], Iterator[Job]]] = {
    jobs_of.__name__: jobs_of for jobs_of in (*GPU_SECTIONS, commands)
}
