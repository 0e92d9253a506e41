"""Just enough modelling to build the examples' scenery, and a writer for binary glTF."""

import json
import math
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Outline = Sequence[Vec2]  # A convex polygon.


@dataclass(frozen=True)
class Material:
    color: Vec3
    emission: Vec3 = (0, 0, 0)
    texture: bytes = b""  # A PNG, projected along whichever axis each face is nearest to.
    texture_metres: float = 4


def grey_png(side: int, shade: Callable[[int, int], float]) -> bytes:
    """A square image of shade(x, y), from 0 to 1."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(
        b"\0" + bytes(4 * round(63 * min(max(shade(x, y), 0), 1)) for x in range(side))
        for y in range(side)
    )
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(rows, 9), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def chance(*keys: int) -> float:
    """A number from 0 to 1 that depends on the keys alone."""
    bits = zlib.crc32(struct.pack(f"<{len(keys)}i", *keys))
    return (bits ^ bits >> 15) * 2654435761 % 2**32 / 2**32


def noise(x: float, y: float, period: int = 1 << 20) -> float:
    """Smooth value noise from 0 to 1."""
    i, j = math.floor(x), math.floor(y)
    u, v = (t * t * (3 - 2 * t) for t in (x - i, y - j))
    return sum(
        chance((i + a) % period, (j + b) % period) * (u if a else 1 - u) * (v if b else 1 - v)
        for a in (0, 1)
        for b in (0, 1)
    )


def circle(x: float, y: float, radius: float, sides: int = 14) -> list[Vec2]:
    angles = (math.tau * i / sides for i in range(sides))
    return [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]


def pointed_arch(x: float, spring: float, width: float, steps: int = 6) -> list[Vec2]:
    """Two arcs, from the left springing point over the apex to the right one."""
    radius = 0.8 * width
    sweep = math.acos(1 - width / 2 / radius)
    angles = [sweep * i / steps for i in range(steps + 1)]
    half = [(width / 2 - radius * (1 - math.cos(a)), radius * math.sin(a)) for a in angles]
    left = [(x - u, spring + v) for u, v in half[:-1]]
    return left + [(x + u, spring + v) for u, v in reversed(half)]


def lancet(x: float, sill: float, spring: float, width: float, steps: int = 4) -> list[Vec2]:
    return [(x - width / 2, sill), *pointed_arch(x, spring, width, steps), (x + width / 2, sill)]


@dataclass
class Mesh:
    """Flat-shaded, two-sided polygons, by material."""

    faces: dict[Material, list[Sequence[Vec3]]] = field(default_factory=dict)

    def face(self, material: Material, *corners: Vec3) -> None:
        self.faces.setdefault(material, []).append(corners)

    def loft(self, material: Material, rings: Iterable[Sequence[Vec3]]) -> None:
        """Joins closed rings of equal length into a tube."""
        for low, high in pairwise(rings):
            for i in range(len(low)):
                self.face(material, low[i - 1], low[i], high[i], high[i - 1])

    def box(self, material: Material, low: Vec3, high: Vec3) -> None:
        plan = ((low[0], low[2]), (high[0], low[2]), (high[0], high[2]), (low[0], high[2]))
        rings = [[(x, y, z) for x, z in plan] for y in (low[1], high[1])]
        self.loft(material, rings)
        for ring in rings:
            self.face(material, *ring)

    def lathe(self, material: Material, at: Vec2, profile: Sequence[Vec2], sides: int = 12) -> None:
        """Turns (radius, height) pairs round the upright through `at`."""
        rings = ([(x, y, z) for x, z in circle(*at, radius, sides)] for radius, y in profile)
        self.loft(material, rings)

    def rib(self, material: Material, path: Outline, z: float, radius: float) -> None:
        """A tube along a path in the XY plane."""
        rings = []
        for i, (x, y) in enumerate(path):
            (x0, y0), (x1, y1) = path[max(i - 1, 0)], path[min(i + 1, len(path) - 1)]
            length = math.hypot(x1 - x0, y1 - y0)
            nx, ny = (y0 - y1) / length, (x1 - x0) / length
            rings.append([(x + nx * u, y + ny * u, z + v) for u, v in circle(0, 0, radius, 6)])
        self.loft(material, rings)

    def wall(
        self, material: Material, size: Vec2, z: Vec2, openings: Sequence[Outline], foot: float = 0
    ) -> None:
        """A slab between two Z planes, centred on X, with openings that do not overlap."""
        edges = [(hole[i - 1], hole[i]) for hole in openings for i in range(len(hole))]
        cuts = {round(x, 5) for hole in openings for x, _ in hole} | {-size[0] / 2, size[0] / 2}
        for left, right in pairwise(sorted(cuts)):
            crossings = [
                tuple(y0 + (y1 - y0) * (x - x0) / (x1 - x0) for x in (left, right))
                for (x0, y0), (x1, y1) in edges
                if min(x0, x1) < (left + right) / 2 < max(x0, x1)
            ]
            levels = [(foot, foot), *sorted(crossings, key=sum), (size[1], size[1])]
            for low, high in zip(levels[::2], levels[1::2]):
                corners = ((left, low[0]), (right, low[1]), (right, high[1]), (left, high[0]))
                for depth in z:
                    self.face(material, *((x, y, depth) for x, y in corners))
        for hole in openings:
            self.loft(material, ([(x, y, depth) for x, y in hole] for depth in z))


def projected_uvs(corners: Sequence[Vec3], metres: float) -> list[Vec2]:
    def area_facing(axis: int) -> float:
        u, v = (axis + 1) % 3, (axis + 2) % 3
        return abs(sum(a[u] * b[v] - a[v] * b[u] for a, b in pairwise([*corners, corners[0]])))

    u, v = ((2, 1), (0, 2), (0, 1))[max(range(3), key=area_facing)]
    return [(corner[u] / metres, corner[v] / metres) for corner in corners]


class Model:
    """Meshes, each stored once however often it is placed."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._binary = bytearray()
        self._materials: dict[Material, int] = {}
        self._meshes: dict[int, tuple[Mesh, int]] = {}

    def place(self, mesh: Mesh, at: Vec3 = (0, 0, 0), turn: float = 0, scale: float = 1) -> None:
        """`turn` is in degrees about +Y."""
        if id(mesh) not in self._meshes:
            primitives = [self._primitive(*item) for item in mesh.faces.items()]
            self._meshes[id(mesh)] = (mesh, self._add("meshes", {"primitives": primitives}))
        node = {"mesh": self._meshes[id(mesh)][1], "translation": [round(x, 2) for x in at]}
        if turn:
            half = math.radians(turn) / 2
            node["rotation"] = [0, round(math.sin(half), 7), 0, round(math.cos(half), 7)]
        if scale != 1:
            node["scale"] = [round(scale, 2)] * 3
        self._add("nodes", node)

    def write(self, path: Path) -> None:
        document = self._lists | {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(self._binary)}],
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self._lists["nodes"])))}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self._binary), b"BIN") + self._binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)

    def _add(self, kind: str, item: dict[str, Any]) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def _view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", view)

    def _accessor(self, rows: Sequence[Sequence[float]], code: str) -> int:
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        data = b"".join(layout.pack(*row) for row in rows)
        columns = list(zip(*layout.iter_unpack(data)))
        accessor = {
            "bufferView": self._view(data),
            "componentType": {"f": 5126, "H": 5123}[code],
            "type": ("SCALAR", "VEC2", "VEC3")[len(columns) - 1],
            "count": len(rows),
            "min": [min(column) for column in columns],
            "max": [max(column) for column in columns],
        }
        return self._add("accessors", accessor)

    def _material(self, material: Material) -> int:
        if material not in self._materials:
            surface: dict[str, Any] = {"baseColorFactor": [*material.color, 1], "metallicFactor": 0}
            if material.texture:
                image = {"bufferView": self._view(material.texture), "mimeType": "image/png"}
                texture = self._add("textures", {"source": self._add("images", image)})
                surface["baseColorTexture"] = {"index": texture}
            entry = {"pbrMetallicRoughness": surface, "emissiveFactor": material.emission}
            self._materials[material] = self._add("materials", entry | {"doubleSided": True})
        return self._materials[material]

    def _primitive(self, material: Material, faces: list[Sequence[Vec3]]) -> dict[str, Any]:
        vertices: dict[tuple[float, ...], int] = {}
        indices = []
        for corners in faces:
            exact: Sequence[tuple[float, ...]] = corners
            if material.texture:
                uvs = projected_uvs(corners, material.texture_metres)
                exact = [corner + uv for corner, uv in zip(corners, uvs)]
            rounded = (tuple(round(x, 4) for x in vertex) for vertex in exact)
            first, *fan = (vertices.setdefault(vertex, len(vertices)) for vertex in rounded)
            for second, third in pairwise(fan):
                indices += [(first,), (second,), (third,)]
        attributes = {"POSITION": self._accessor([vertex[:3] for vertex in vertices], "f")}
        if material.texture:
            attributes["TEXCOORD_0"] = self._accessor([vertex[3:] for vertex in vertices], "f")
        return {
            "attributes": attributes,
            "indices": self._accessor(indices, "H"),
            "material": self._material(material),
        }
