"""Seeded scenes, each of which stresses a single cost."""

import json
import math
from random import Random

from .figures import BENCH

Table = dict[str, str | float | list[float]]
Scene = dict[str, Table | list[Table]]

SHAPES = ("ellipsoid", "box", "cylinder", "cone")
SIGN_COLORS = ([1.0, 0.8, 0.5], [0.3, 1.0, 0.5], [0.2, 0.6, 1.0], [1.0, 0.2, 0.3])
MARSH_VOLUMES = 256
STREET_LAMPS = 64


def to_toml(scene: Scene) -> str:
    """JSON spells numbers, booleans, strings and lists as TOML does."""
    lines = []
    for name, entry in scene.items():
        for table in entry if isinstance(entry, list) else [entry]:
            lines.append(f"[[{name}]]" if isinstance(entry, list) else f"[{name}]")
            lines += (
                f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()
            )
    return "\n".join(lines) + "\n"


def camera(rng: Random) -> Table:
    return {
        "position": [rng.uniform(-1, 1), 1.7, 6],
        "look_at": [rng.uniform(0, 4), 3, -20],
        "near": 0.1,
        "far": 100,
        "velocity": [0, 0, -1.5],
        "spin": 12,
    }


def box(position: list[float], size: list[float], grey: float, shadows: bool = True) -> Table:
    return {"position": position, "size": size, "color": grey, "unlit": True, "shadows": shadows}


def enclosure(grey: float) -> list[Table]:
    """The ground, and walls and a lid that let the sun through."""
    return [
        box([0, -0.5, -14], [64, 1, 60], 0.02),
        box([0, 10, -42], [64, 22, 1], grey, shadows=False),
        box([-30, 10, -14], [1, 22, 60], grey, shadows=False),
        box([30, 10, -14], [1, 22, 60], grey, shadows=False),
        box([0, 20.5, -14], [64, 1, 60], grey, shadows=False),
    ]


def sun(rng: Random) -> Table:
    return {
        "type": "directional",
        "direction": [rng.uniform(0.45, 0.65), rng.uniform(-0.55, -0.4), 0.7],
        "color": [1, 0.9, 0.75],
        "intensity": 4,
        "shadows": True,
    }


def sign_lamp(rng: Random, x: float, z: float, brightness: float) -> Table:
    return {
        "type": "point",
        "position": [x, rng.uniform(2, 9), z],
        "color": rng.choice(SIGN_COLORS),
        "intensity": brightness * rng.uniform(8, 30),
        "range": rng.uniform(3, 7),
    }


def night(rng: Random, lights: list[Table]) -> Scene:
    fog: Table = {"density": 0.035, "anisotropy": 0.4, "ambient": [0.002, 0.003, 0.005]}
    return {"camera": camera(rng), "fog": fog, "light": lights, "mesh": enclosure(0.002)}


def wood(rng: Random, density: float, anisotropy: float, volumes: list[Table]) -> Scene:
    meshes = enclosure(0.08)
    for _ in range(40):
        width, height = rng.uniform(0.25, 0.7), rng.uniform(6, 13)
        position = [rng.uniform(-22, 22), height / 2, rng.uniform(-38, 0)]
        meshes.append(box(position, [width, height, width], 0.01))
    return {
        "camera": camera(rng),
        "fog": {"density": density, "anisotropy": anisotropy, "ambient": [0.03, 0.035, 0.045]},
        "light": [sun(rng)],
        "volume": volumes,
        "mesh": meshes,
    }


def puff(rng: Random, index: int, spread: float = 1, thickness: float = 1) -> Table:
    """Of every 16, one subtracts, one glows and two drift."""
    width = rng.uniform(1.5, 6)
    volume: Table = {
        "shape": SHAPES[index % 4],
        "position": [
            spread * rng.uniform(-24, 24),
            rng.uniform(0.3, 3),
            spread * rng.uniform(-18, 18) - 20,
        ],
        "rotation": [0, rng.uniform(0, 180), 0],
        "size": [width, rng.uniform(1, 4), width * rng.uniform(0.7, 1.3)],
        "density": thickness * (-0.1 if index % 16 == 4 else rng.uniform(0.05, 0.3)),
        "albedo": [rng.uniform(0.6, 1) for _ in range(3)],
        "edge_fade": rng.choice((0.1, 0.5, 1.0)),
    }
    if index % 16 == 8:
        volume["emission"] = [0.05, 0.5, 0.25]
    if index % 8 == 1:
        volume["velocity"] = [rng.uniform(-3, 3), 0, rng.uniform(-1, 1)]
    return volume


def many_lamps(count: int, packed: bool) -> Scene:
    """Dimmer lamps packed into one view, or a street's worth on each plot of a larger area."""
    rng = Random(0)
    ratio = count / STREET_LAMPS
    spread, brightness = (1, 1 / ratio) if packed else (math.sqrt(ratio), 1)
    lights = [
        sign_lamp(
            rng, spread * rng.uniform(-24, 24), spread * rng.uniform(-18, 18) - 20, brightness
        )
        for _ in range(count)
    ]
    return night(Random(0), lights)


def many_volumes(count: int, packed: bool) -> Scene:
    """Thinner volumes packed into one view, or a marsh's worth on each plot of a larger area."""
    rng = Random(0)
    ratio = count / MARSH_VOLUMES
    spread, thickness = (1, 1 / ratio) if packed else (math.sqrt(ratio), 1)
    return wood(
        Random(0), 0.004, 0.3, [puff(rng, index, spread, thickness) for index in range(count)]
    )


def inside_volumes(count: int) -> Scene:
    rng = Random(0)
    volumes = [
        puff(rng, index, thickness=0.5 / count)
        | {
            "position": [rng.uniform(-2, 2), rng.uniform(1, 3), rng.uniform(3, 7)],
            "size": [rng.uniform(30, 50) for _ in range(3)],
        }
        for index in range(count)
    ]
    return wood(rng, 0.004, 0.3, volumes)


def shader_boxes(shaders: list[str]) -> Scene:
    """The same 32 boxes, however many shaders they share out."""
    volumes: list[Table] = [
        {
            "position": [index % 8 * 5 - 17.5, 2.5, index // 8 * -5 - 5],
            "size": 5,
            "shader": shaders[index % len(shaders)],
        }
        for index in range(32)
    ]
    overlook: Table = {"position": [0, 8, 10], "look_at": [0, 1, -12]}
    return wood(Random(0), 0.003, 0.5, volumes) | {"camera": overlook}


def billow_variant(index: int) -> str:
    """billow's shader with a hash constant of its own, so that a driver cannot merge two."""
    constant = 2246822519
    text = (BENCH / "billow.gdshader").read_text("utf-8")
    return text.replace(str(constant), str(constant + 2 * index))
