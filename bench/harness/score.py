"""How far a picture is from the reference, in 8-bit display levels."""

import math
import sys
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TILE_PIXELS = 32
CHANNELS = 3


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @staticmethod
    def parse(text: str) -> "Size":
        width, height = text.split("x")
        return Size(int(width), int(height))

    def scaled(self, factor: float) -> "Size":
        return Size(round(self.width * factor), round(self.height * factor))


FULL_SIZE = Size(1920, 1080)
# Rows from the top, each with the linear red, green and blue of its pixels in turn.
Picture = Sequence[Sequence[float]]


class Error(NamedTuple):
    rms: float  # Over all pixels and channels.
    tile: float  # The RMS of the worst whole tile.


def split_rows(values: Sequence[float], width: int) -> Picture:
    length = CHANNELS * width
    return [values[start : start + length] for start in range(0, len(values), length)]


def read_pfm(path: Path) -> Picture:
    _, size, scale, data = path.read_bytes().split(b"\n", 3)
    values = array("f", data)
    if (float(scale) < 0) != (sys.byteorder == "little"):
        values.byteswap()
    return split_rows(values, int(size.split()[0]))[::-1]


def display_levels(row: Sequence[float]) -> list[float]:
    return [0 if value < 0 else 255 * (value / (1 + value)) ** (1 / 2.2) for value in row]


def error_of(picture: Picture, reference: Picture) -> Error:
    height, length = len(reference), len(reference[0])
    tile_length = CHANNELS * TILE_PIXELS
    if height < TILE_PIXELS or length < tile_length:
        raise ValueError(f"a picture must be at least {TILE_PIXELS} pixels each way to be scored")
    squares = 0.0
    tile_squares = [[0.0] * (length // tile_length) for _ in range(0, height, TILE_PIXELS)]
    for y, rows in enumerate(zip(picture, reference, strict=True)):
        ours, exact = map(display_levels, rows)
        squares += math.dist(ours, exact) ** 2
        tiles = tile_squares[y // TILE_PIXELS]
        for x in range(len(tiles)):
            span = slice(x * tile_length, (x + 1) * tile_length)
            tiles[x] += math.dist(ours[span], exact[span]) ** 2
    if not math.isfinite(squares):
        raise ValueError("the picture holds a NaN or an infinity")
    worst = max(max(tiles) for tiles in tile_squares[: height // TILE_PIXELS])
    return Error(
        math.sqrt(squares / (height * length)), math.sqrt(worst / (TILE_PIXELS * tile_length))
    )


def light_share(picture: Picture, reference: Picture) -> float:
    return sum(map(math.fsum, picture)) / sum(map(math.fsum, reference))
