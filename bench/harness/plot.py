"""Error against time as an SVG, in mid tones that show on light and dark pages alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .figures import SCENES, Result, Stated, read_godot, read_playcanvas, read_targets

Point = tuple[float, float]

INK = "#7d8590"
COLUMNS = 4
PANEL_WIDTH, PANEL_HEIGHT = 190, 220
LEFT, TOP, COLUMN_STEP, ROW_STEP = 56, 62, 226, 276
WIDTH, HEIGHT = 950, 606
TICKS = [step * 10.0**power for power in range(-2, 8) for step in (1, 3)]


@dataclass(frozen=True)
class Style:
    color: str
    mark: str
    filled: bool = True
    joined: bool = True


CIRCLE = "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z"
SQUARE = "m-4-4h8v8h-8z"
TRIANGLE = "m0-5.5l5 9h-10z"
CROSS = "m-4-4l8 8m0-8l-8 8"
STYLES = {
    "brume": Style("#1a9e6e", CIRCLE),
    "Godot 4.6": Style("#3f86d9", SQUARE),
    "PlayCanvas 2.22": Style("#d9701e", TRIANGLE),
    "brume's targets": Style(INK, CROSS, filled=False, joined=False),
}


@dataclass(frozen=True)
class LogAxis:
    least: float
    most: float
    start: float
    length: float

    @staticmethod
    def around(values: list[float], start: float, length: float) -> "LogAxis":
        return LogAxis(min(values) / 1.4, max(values) * 1.4, start, length)

    def place(self, value: float) -> float:
        return self.start + self.length * math.log(value / self.least, self.most / self.least)

    def ticks(self) -> list[float]:
        return [tick for tick in TICKS if self.least <= tick <= self.most]


def series_of(scene: str, presets: list[Result]) -> dict[str, list[Point]]:
    def points(rows: Sequence[Result | Stated]) -> list[Point]:
        return [
            (row.gpu_us, row.rms) for row in rows if row.scene == scene and row.gpu_us and row.rms
        ]

    stated = (read_godot(), read_playcanvas(), read_targets())
    return dict(zip(STYLES, [points(presets), *map(points, stated)]))


def text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{extra}>{words}</text>'


def marks(style: Style, places: list[Point]) -> Iterator[str]:
    spots = [f"{x:.1f} {y:.1f}" for x, y in places]
    stroke = f'stroke="{style.color}" stroke-width="1.6"'
    if style.joined and len(spots) > 1:
        yield f'<path d="M{"L".join(spots)}" fill="none" {stroke}/>'
    fill = style.color if style.filled else "none"
    for spot in spots:
        yield f'<path d="M{spot}{style.mark}" fill="{fill}" {stroke}/>'


def panel(title: str, series: dict[str, list[Point]], x: LogAxis, y: LogAxis) -> Iterator[str]:
    grid = f'stroke="{INK}" stroke-opacity="0.25"'
    yield text(0, -9, title, "start", ' font-size="15" font-weight="bold"')
    for tick in x.ticks():
        yield f'<path d="M{x.place(tick):.1f} 0v{PANEL_HEIGHT}" {grid}/>'
        yield text(x.place(tick), PANEL_HEIGHT + 17, f"{tick:g}")
    for tick in y.ticks():
        yield f'<path d="M0 {y.place(tick):.1f}h{PANEL_WIDTH}" {grid}/>'
        yield text(-7, y.place(tick) + 4, f"{tick:g}", "end")
    yield f'<rect width="{PANEL_WIDTH}" height="{PANEL_HEIGHT}" fill="none" stroke="{INK}"/>'
    for name, points in reversed(series.items()):
        yield from marks(STYLES[name], [(x.place(time), y.place(error)) for time, error in points])


def legend() -> Iterator[str]:
    for index, (name, style) in enumerate(STYLES.items()):
        x, y = LEFT + 6 + index * COLUMN_STEP, 16
        yield from marks(style, [(x, y)])
        yield text(x + 13, y + 4, name, "start")


def plot(presets: list[Result]) -> str:
    panels = {scene: series_of(scene, presets) for scene in SCENES}
    points = [point for series in panels.values() for line in series.values() for point in line]
    x = LogAxis.around([time for time, _ in points], 0, PANEL_WIDTH)
    y = LogAxis.around([error for _, error in points], PANEL_HEIGHT, -PANEL_HEIGHT)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13" fill="{INK}">',
        "<title>Error against GPU time, for brume, Godot and PlayCanvas</title>",
        *legend(),
    ]
    for index, (scene, series) in enumerate(panels.items()):
        corner = f"{LEFT + index % COLUMNS * COLUMN_STEP} {TOP + index // COLUMNS * ROW_STEP}"
        parts += [f'<g transform="translate({corner})">', *panel(scene, series, x, y), "</g>"]
    parts += [
        text(WIDTH / 2, HEIGHT - 10, "GPU time, µs (lower left is better)"),
        text(-HEIGHT / 2, 16, "RMS error, display levels", extra=' transform="rotate(-90)"'),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
