"""How far a picture is from the truth, in 8-bit display levels."""

import math
import random
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .figures import read_rows

Pixel = tuple[int, int]
Samples = dict[Pixel, tuple[float, ...]]


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    def scaled(self, factor: float) -> "Size":
        return Size(round(self.width * factor), round(self.height * factor))


FULL_SIZE = Size(1920, 1080)
# A picture smaller by an odd factor shares pixel centres with the full one. Past 5, too few.
TRUTH_DIVISORS = {FULL_SIZE.scaled(1 / divisor): divisor for divisor in (1, 3, 5)}
SAMPLE_COUNT = 32768


def stored_truth(scene: str, size: Size) -> Samples:
    """The exact pixels of a bench scene at one of the sizes in TRUTH_DIVISORS."""
    divisor = TRUTH_DIVISORS[size]
    truth: Samples = {}
    for row in read_rows(f"{scene}.truth.csv"):
        x, y, *color = row.values()
        if int(x) % divisor == int(y) % divisor == divisor // 2:
            truth[int(x) // divisor, int(y) // divisor] = tuple(map(float, color))
    return truth


def scattered_pixels(size: Size) -> list[Pixel]:
    count = size.width * size.height
    chosen = random.Random(0).sample(range(count), min(SAMPLE_COUNT, count))
    return [(index % size.width, index // size.width) for index in chosen]


def read_pixels(pfm: Path, pixels: Iterable[Pixel]) -> Samples:
    with pfm.open("rb") as file:
        _, size, scale = (file.readline() for _ in range(3))
        data = file.read()
    width, height = map(int, size.split())
    color = struct.Struct("<3f" if float(scale) < 0 else ">3f")
    return {
        (x, y): color.unpack_from(data, color.size * ((height - 1 - y) * width + x))
        for x, y in pixels
    }


def display_level(value: float) -> float:
    if not 0 <= value < math.inf:
        raise ValueError(f"the picture holds {value}")
    return 255 * math.pow(value / (1 + value), 1 / 2.2)


def error_of(pfm: Path, truth: Samples) -> float:
    """The root mean square over the truth's pixels and channels."""
    picture = read_pixels(pfm, truth)
    squares = [
        (display_level(ours) - display_level(exact)) ** 2
        for pixel, color in truth.items()
        for ours, exact in zip(picture[pixel], color)
    ]
    return math.sqrt(sum(squares) / len(squares))
