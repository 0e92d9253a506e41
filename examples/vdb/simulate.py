"""Simulates a small fire, and writes its last moment as fire.vdb beside this file.

It needs Debian's python3-numpy and python3-openvdb. Y is up, and the fire stands at the origin.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pyopenvdb  # type: ignore[import]

Field = Any  # An array of floats, whose last three axes are x, y and z.

SHAPE = (64, 112, 64)
VOXEL_METRES = 0.035
STEPS = 150
PLACES: Field = np.indices(SHAPE, dtype=np.float32)


def advect(fields: Field, velocity: Field) -> Field:
    """Each voxel takes what was one step upstream of it. The domain wraps around."""
    upstream = PLACES - velocity
    low = np.floor(upstream)
    share = upstream - low
    flat = fields.reshape(len(fields), -1)
    result = np.zeros_like(fields)
    for corner in np.ndindex(2, 2, 2):
        offset = np.reshape(corner, (3, 1, 1, 1))
        index = np.ravel_multi_index(tuple(low.astype(int) + offset), SHAPE, mode="wrap")
        result += np.where(offset, share, 1 - share).prod(axis=0) * flat.take(index, axis=1)
    return result


def without_divergence(velocity: Field) -> Field:
    sides = [np.fft.fftfreq(side, 1) for side in SHAPE[:2]] + [np.fft.rfftfreq(SHAPE[2], 1)]
    waves = np.array(np.meshgrid(*sides, indexing="ij"))
    spectrum = np.fft.rfftn(velocity, axes=(1, 2, 3))
    spectrum -= waves * (waves * spectrum).sum(axis=0) / ((waves**2).sum(axis=0) + 1e-12)
    spectrum[:, 0, 0, 0] = 0
    return np.fft.irfftn(spectrum, axes=(1, 2, 3)).astype(np.float32)


def swirl(velocity: Field) -> Field:
    """Vorticity confinement, which gives back the eddies that advection smooths away."""
    x, y, z = (np.gradient(part) for part in velocity)
    curl = np.array([z[1] - y[2], x[2] - z[0], y[0] - x[1]])
    inwards = np.array(np.gradient(np.linalg.norm(curl, axis=0)))
    return np.cross(inwards / (np.linalg.norm(inwards, axis=0) + 1e-6), curl, axis=0)


def simulate() -> tuple[Field, Field]:
    random = np.random.default_rng(3)
    x, y, z = PLACES
    hearth = (np.hypot(x - 32, z - 32) < 9) & (abs(y - 3) < 2)
    state = np.zeros((5, *SHAPE), np.float32)
    for _ in range(STEPS):
        velocity, smoke, flame = state[:3], state[3], state[4]
        embers = random.random([side // 4 for side in SHAPE]).repeat(4, 0).repeat(4, 1).repeat(4, 2)
        flame[hearth] = np.minimum(1.4 * embers[hearth], 1)
        burnt = np.minimum(flame, 0.018)
        flame -= burnt
        smoke += 3 * burnt * (flame < 0.25)
        state[3:] *= np.clip((SHAPE[1] - 6 - y) / 30, 0, 1) ** 0.1  # It thins out near the top.
        velocity[1] += 0.26 * flame + 0.04 * smoke
        velocity += 0.5 * swirl(velocity)
        velocity[:] = without_divergence(0.985 * velocity)
        state = advect(state, velocity)
    return state[3], state[4]


def grid_of(name: str, values: Field) -> Any:
    grid = pyopenvdb.FloatGrid()
    # Coarse values compress far better.
    grid.copyFromArray((np.round(values * 128) / 128).astype(np.float32), ijk=(-32, -2, -32))
    grid.name = name
    grid.gridClass = pyopenvdb.GridClass.FOG_VOLUME
    grid.saveFloatAsHalf = True
    grid.transform = pyopenvdb.createLinearTransform(VOXEL_METRES)
    return grid


if __name__ == "__main__":
    grids = [grid_of(name, values) for name, values in zip(("density", "flame"), simulate())]
    pyopenvdb.write(str(Path(__file__).with_name("fire.vdb")), grids=grids)
