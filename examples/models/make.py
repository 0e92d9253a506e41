#!/usr/bin/env python3
"""Writes the examples' models beside this file. Lengths are metres, and +Y is up."""

import math
from itertools import pairwise
from pathlib import Path

from kit import Material, Mesh, Model, Vec3, chance, circle, grey_png, lancet, noise, pointed_arch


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
    cluster = ((6.6, 0, 0.5), (6.05, 0, 0.2), (6.45, -0.55, 0.17), (6.45, 0.55, 0.17))
    for side in (-1, 1):
        for x, z, radius in cluster:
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
    end.wall(stone, (16, 9.5), (-0.15, 0), [lancet(1.5 * i, 3.6, 7.6, 0.8) for i in range(-2, 3)])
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


def house(seed: int, brick: Material) -> Mesh:
    """A gabled front, 6 m wide, that faces +Z."""
    trim, slate = Material((0.4, 0.4, 0.4)), Material((0.05, 0.06, 0.07))
    panes = [Material((0.01, 0.012, 0.016))] * 5
    panes += [Material((0, 0, 0), glow) for glow in ((1, 0.5, 0.14), (0.4, 0.15, 0.03))]
    storeys = 3 + seed % 2
    eaves = 3 * storeys + 0.4
    mesh = Mesh()
    mesh.box(brick, (-3, 0, -9), (3, eaves, 0))
    mesh.face(brick, (-3, eaves, 0), (3, eaves, 0), (0, eaves + 3.6, 0))
    roof = ((-3.1, eaves - 0.2), (0, eaves + 3.5), (3.1, eaves - 0.2), (0, eaves + 3.9))
    mesh.loft(slate, ([(x, y, z) for x, y in roof] for z in (-9, 0.35)))
    mesh.box(brick, (1.4, eaves, -2), (2.2, eaves + 4.3, -1))
    mesh.box(trim, (-3, 3.2, 0), (3, 3.36, 0.12))
    for storey in range(storeys):
        for x in (-2, 0, 2):
            is_door = storey == 0 and x == -2
            low, high = 0.15 if is_door else 3 * storey + 1.1, 3 * storey + 2.7
            pane = panes[0 if is_door else int(chance(seed, storey, x) * len(panes))]
            corners = ((x - 0.5, low), (x + 0.5, low), (x + 0.5, high), (x - 0.5, high))
            mesh.face(pane, *((u, v, 0.02) for u, v in corners))
            for y in (low - 0.12, high):
                mesh.box(trim, (x - 0.62, y, 0), (x + 0.62, y + 0.12, 0.14))
            mesh.box(slate, (x - 0.03, low, 0), (x + 0.03, high, 0.05))
            mesh.box(slate, (x - 0.5, high - 0.55, 0), (x + 0.5, high - 0.5, 0.05))
    return mesh


def grow(mesh: Mesh, bark: Material, foot: Vec3, reach: Vec3, radius: float, seed: int) -> None:
    """A bough, and all that branch from it."""
    tip = (foot[0] + reach[0], foot[1] + reach[1], foot[2] + reach[2])
    ends = ((foot, radius), (tip, 0.68 * radius))
    mesh.loft(bark, ([(x, y, z) for x, z in circle(u, v, r, 4)] for (u, y, v), r in ends))
    length = math.hypot(*reach)
    for twig in range(3 * seed + 1, 3 * seed + 4 if radius > 0.03 else 0):
        x, y, z = (reach[axis] / length + 2 * chance(twig, axis) - 1 for axis in range(3))
        scale = 0.72 * length / math.hypot(x, y + 0.2, z)
        grow(mesh, bark, tip, (x * scale, (y + 0.2) * scale, z * scale), 0.62 * radius, twig)


def street() -> Model:
    """A street along -Z, with lamps at x = ±4.2 and a gate tower at z = -52."""
    bricks = masonry(8, 16)
    walls = [Material(color, texture=bricks) for color in ((0.34, 0.2, 0.15), (0.36, 0.34, 0.3))]
    setts = Material((0.2, 0.2, 0.21), texture=masonry(16, 16), texture_metres=3.5)
    paving = Material((0.26, 0.25, 0.24), texture=masonry(4, 8), texture_metres=3)
    iron = Material((0.015, 0.018, 0.02))

    ground = Mesh()
    ground.box(setts, (-40, -1, -120), (40, 0, 20))
    ground.box(paving, (-7, 0, -52), (-3.8, 0.14, 20))
    ground.box(paving, (3.8, 0, -52), (7, 0.14, 20))

    # Its lantern hangs 1.2 m along +X, open below 4.75 m.
    post = Mesh()
    post.lathe(iron, (0, 0), [(0.17, 0), (0.15, 0.9), (0.07, 1.1), (0.05, 5)], 8)
    post.rib(iron, circle(0.6, 5, 0.6, 16)[:9], 0, 0.04)
    post.lathe(iron, (1.2, 0), [(0, 5.05), (0.1, 5), (0.14, 4.88), (0.36, 4.75)])

    tower = Mesh()
    tower.wall(walls[1], (16, 9), (-1, 0), [lancet(0, 0, 3.6, 4.6, 6)])
    belfry = [lancet(x, 18, 20, 0.9) for x in (-1.5, 0, 1.5)]
    tower.wall(walls[1], (6, 22), (-1, 0), belfry, foot=9)
    tower.lathe(iron, (0, -0.5), [(3.6, 22), (1.2, 25), (0, 32)], 4)
    dial = Material((0, 0, 0), (1, 0.8, 0.45))
    tower.face(dial, *((x, y, 0.05) for x, y in circle(0, 14.5, 1.4, 24)))
    for hand in ((-0.55, 15.1), (0.35, 15.65)):
        tower.rib(iron, [(0, 14.5), hand], 0.15, 0.09)

    tree, walker = Mesh(), Mesh()
    grow(tree, iron, (0, 0, 0), (-0.1, 2.7, 0), 0.26, 8)
    for x, z in ((-0.1, 0.1), (0.1, -0.1)):
        walker.lathe(iron, (x, z), [(0.07, 0), (0.05, 0.1), (0.08, 0.6)], 6)
    coat = [(0.3, 0.55), (0.21, 1.1), (0.25, 1.42), (0.07, 1.53)]
    head = [(0.1, 1.6), (0.1, 1.72), (0, 1.78)]
    umbrella = [(0.012, 1.2), (0.012, 2), (0.6, 1.86), (0.38, 2.06), (0, 2.16)]
    walker.lathe(iron, (0, 0), coat + head)
    walker.lathe(iron, (0.16, 0), umbrella, 8)

    model = Model()
    model.place(ground)
    model.place(tower, (0, 0, -52))
    model.place(tree, (5.1, 0, -19.5))
    model.place(walker, (-0.7, 0, -12.5))
    houses = [house(seed, walls[seed // 2 % 2]) for seed in range(5)]
    for i, z in enumerate(range(5, -52, -6)):
        model.place(houses[2 * i % 5], (-6.4 - 0.5 * chance(i), 0, z), 90)
        if z not in (-19, -25):  # A side street.
            model.place(houses[(3 * i + 1) % 5], (6.9 - 0.5 * chance(i), 0, z), -90)
    for x, z in ((-4.2, -12), (-4.2, -26), (-4.2, -40), (4.2, -9), (4.2, -33)):
        model.place(post, (x, 0, z), 180 if x > 0 else 0)
    return model


def valley_height(x: float, z: float) -> float:
    """A floor at about y = 0 that winds along -Z between spurs, and mountains beyond."""
    aside = abs(x - 45 * math.sin(z / 95 + 2.4))
    slope = 95 * (1 - math.exp(-((aside / 185) ** 2))) + 110 * min(max(-z - 520, 0) / 500, 1)
    crags = sum(
        (1 - abs(2 * noise(x * 2**octave / 190 + 7, z * 2**octave / 190) - 1)) / 2.2**octave
        for octave in range(4)
    )
    return slope * (0.3 + 0.55 * crags) + 4 * crags - 4


def valley() -> Model:
    """A wooded valley, 1.2 km long, with a viaduct at z = -170."""
    turf, needles = Material((0.05, 0.07, 0.035)), Material((0.02, 0.045, 0.03))
    stone = Material((0.1, 0.06, 0.04))

    def spot(across: float, along: float) -> Vec3:
        """Both run from 0 to 1, over a fan that is finest near the camera."""
        distance = 70 * 19**along
        x, z = (2 * across - 1) * (0.75 * distance + 40), 90 - distance
        return (x, valley_height(x, z), z)

    land, cells = Mesh(), 72
    grid = [[spot(i / cells, j / cells) for i in range(cells + 1)] for j in range(cells + 1)]
    for near, far in pairwise(grid):
        for i in range(cells):
            land.face(turf, near[i], near[i + 1], far[i + 1], far[i])

    fir = Mesh()
    for tier in range(9):
        y, radius = 1.5 + 1.25 * tier, 2.7 - 0.28 * tier
        skirt = [
            (x * reach, y - reach, z * reach)
            for i, (x, z) in enumerate(circle(0, 0, radius))
            for reach in [0.5 if (i + tier) % 2 else 0.8 + 0.4 * chance(tier, i)]
        ]
        fir.loft(needles, [skirt, [(0, y + 2.6, 0)] * len(skirt)])
    fir.lathe(needles, (0, 0), [(0.3, -3), (0.2, 3)], 4)

    arch = Mesh()
    opening = [(5.5, -5), *circle(0, 31, 5.5, 20)[:11], (-5.5, -5)]
    arch.wall(stone, (14, 39), (-2, 2), [opening], foot=-5)
    arch.box(stone, (-7, 39, -2.4), (7, 39.8, 2.4))

    model = Model()
    model.place(land)
    for arch_x in range(-140, 183, 14):
        model.place(arch, (arch_x, 0, -170))
    for i in range(5000):
        x, y, z = spot(chance(i, 1), 0.82 * chance(i, 2) ** 0.55)
        if noise(x / 45, z / 45) > 0.36 and y > 6 and z < -25:
            model.place(fir, (x, y, z), scale=0.6 + 0.7 * chance(i, 3))
    return model


if __name__ == "__main__":
    for build in (hall, street, valley):
        build().write(Path(__file__).with_name(f"{build.__name__}.glb"))
