#!/usr/bin/env python3
"""Writes the examples' models beside this file. Lengths are metres, and +Y is up."""

import math
from pathlib import Path

from kit import Material, Mesh, Model, chance, circle, grey_png, lancet, noise, pointed_arch


def masonry(columns: int, rows: int) -> bytes:
    """A tile of weathered blocks in a running bond."""
    side = 256
    width, height = side // columns, side // rows

    def shade(x: int, y: int) -> float:
        row, v = divmod(y, height)
        column, u = divmod((x + row % 2 * width // 2) % side, width)
        stains = 0.14 * noise(x / 32, y / 32, 8) + 0.07 * noise(x / 4, y / 4, 64)
        return (0.64 + 0.17 * chance(column, row) + stains) * (0.7 if min(u, v) == 0 else 1)

    return grey_png(side, shade)


def hall() -> Model:
    """A vaulted hall, 14 m wide, that runs from z = 6 to a rose window at z = -30."""
    stone = Material((0.62, 0.56, 0.48), texture=masonry(4, 8))
    flags = Material((0.5, 0.46, 0.42), texture=masonry(4, 4))
    dressed = Material((0.42, 0.38, 0.33))
    oak = Material((0.16, 0.09, 0.05))

    # One bay of a side wall, with the hall on its +Z side.
    bay = Mesh()
    lights = [lancet(x, 5.2, 9.2, 0.62) for x in (-0.95, 0, 0.95)]
    bay.wall(stone, (6, 13), (-0.16, 0), [*lights, circle(0, 10.8, 0.55)])
    bay.wall(stone, (6, 13), (0, 0.35), [lancet(0, 4.7, 9.4, 3.5, 6)], foot=4.3)
    bay.wall(stone, (6, 4.3), (0, 0.35), [lancet(x, 0.5, 2.5, 1.2) for x in (-1.5, 0, 1.5)])
    bay.rib(dressed, [(-3, 4.3), (3, 4.3)], 0.35, 0.14)
    bay.rib(dressed, lancet(0, 4.4, 9.4, 3.6, 6), 0.35, 0.11)

    # A pair of piers, the rib that they carry, and the vault as far as the next.
    span = Mesh()
    shaft = [(1.5, 0), (1.5, 0.6), (1.2, 0.8), (1.3, 0.95), (1, 1.1), (1, 10.2), (1.6, 11), (0, 11)]
    for side in (-1, 1):
        for x, z, radius in ((6.6, 0, 0.5), (6.05, 0, 0.2), (6.45, -0.55, 0.17), (6.45, 0.55, 0.17)):
            span.lathe(dressed, (side * x, z), [(radius * r, y) for r, y in shaft])
    span.rib(dressed, pointed_arch(0, 11, 12.3, 10), 0, 0.32)
    for z in (-0.55, 0.55):
        span.rib(dressed, pointed_arch(0, 11, 12.9, 10), z, 0.2)
    vault = [(-8, 12), *pointed_arch(0, 12, 13.4, 10), (8, 12), (8, 23), (-8, 23)]
    span.loft(stone, ([(x, y, z) for x, y in vault] for z in (0, 6)))

    end = Mesh()
    rose = [circle(0, 13, 0.6)]
    for petal in range(12):
        cos, sin = math.cos(petal * math.tau / 12), math.sin(petal * math.tau / 12)
        outline = [(-0.14, 0.9), *pointed_arch(0, 2.3, 0.9, 3), (0.14, 0.9)]
        rose.append([(u * cos - v * sin, 13 + u * sin + v * cos) for u, v in outline])
    end.wall(stone, (16, 23), (-0.15, 0), rose, foot=9.5)
    end.wall(stone, (16, 9.5), (-0.15, 0), [lancet(x, 3.6, 7.6, 0.8) for x in (-3, -1.5, 0, 1.5, 3)])
    end.rib(dressed, [*circle(0, 13, 3.3, 32), (3.3, 13)], 0.05, 0.2)
    for step in range(4):
        end.box(flags, (-7, 0, 0), (7, 0.18 * (step + 1), 5 - 0.5 * step))
    end.box(dressed, (-1.3, 0, 1.2), (1.3, 1.7, 2.2))

    pew = Mesh()
    pew.box(oak, (-1.6, 0.42, -0.22), (1.6, 0.48, 0.22))
    pew.box(oak, (-1.6, 0.6, 0.2), (1.6, 0.92, 0.25))
    for x in (-1.66, 1.6):
        pew.box(oak, (x, 0, -0.25), (x + 0.06, 0.98, 0.28))

    shell = Mesh()
    shell.box(flags, (-8, -0.5, -31), (8, 0, 7))
    shell.box(stone, (-8, 0, 6), (8, 23, 7))

    model = Model()
    model.place(shell)
    model.place(end, (0, 0, -30))
    for z in range(-30, 6, 6):
        model.place(span, (0, 0, z))
        model.place(bay, (-7, 0, z + 3), 90)
        model.place(bay, (7, 0, z + 3), -90)
    for row in range(9):
        for x in (-3.3, 3.3):
            model.place(pew, (x, 0, -10 - 1.5 * row))
    return model


if __name__ == "__main__":
    for build in (hall,):
        build().write(Path(__file__).with_name(f"{build.__name__}.glb"))
