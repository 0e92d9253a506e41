"""Results as Markdown tables, aligned so that they also read well in a terminal."""

from collections.abc import Callable, Iterable
from functools import partial

from .figures import SCENES, Result, Stated, read_godot, read_playcanvas, read_targets

Rows = list[list[str]]
Figures = Result | Stated


def number(value: float | None, decimals: int, limit: float | None = None) -> str:
    """In bold if it is over its limit."""
    if value is None:
        return ""
    text = f"{value:,.{decimals}f}"
    return f"**{text}**" if limit is not None and value > limit else text


def time_and_errors(figures: Figures) -> list[str]:
    return [number(figures.gpu_us, 0), number(figures.rms, 2), number(figures.tile, 1)]


def pairs(results: list[Result], first: str, second: str) -> Iterable[tuple[Result, Result]]:
    """Each scene's results in two variants."""
    firsts, seconds = ([row for row in results if row.variant == name] for name in (first, second))
    return zip(firsts, seconds)


def by_setting(presets: list[Result], peers: list[Stated]) -> dict[str, dict[str, Figures]]:
    """For each setting of each renderer, its figures by scene."""
    settings: dict[str, dict[str, Figures]] = {}
    for result in presets:
        settings.setdefault(f"brume, {result.variant}", {})[result.scene] = result
    for peer in peers:
        settings.setdefault(peer.setting, {})[peer.scene] = peer
    return settings


def comparison(presets: list[Result], figure: int) -> Rows:
    """`figure` counts those of time_and_errors."""

    def cell(figures: Figures | None) -> str:
        return time_and_errors(figures)[figure] if figures else ""

    settings = by_setting(presets, read_godot())
    return [["scene", *settings]] + [
        [scene, *(cell(own.get(scene)) for own in settings.values())] for scene in SCENES
    ]


def headline_table(presets: list[Result]) -> str:
    names = {
        "brume, medium": "brume",
        "Godot 4.6, default": "Godot",
        "Godot 4.6, 256x128": "Godot, large grid",
    }
    settings = by_setting(presets, read_godot())
    rows = [["scene", *(f"{name}: {unit}" for unit in ("µs", "error") for name in names.values())]]
    for scene in settings.get("brume, medium", {}):
        cells = [time_and_errors(settings[setting][scene]) for setting in names]
        rows.append([scene, *(own[figure] for figure in (0, 1) for own in cells)])
    return markdown(rows)


def playcanvas_table(results: list[Result]) -> Rows:
    peers = read_playcanvas()
    rows = [["scene", "setting", "MB", "GPU µs", "RMS", "RMS with a perfect TAA"]]
    for scene in dict.fromkeys(peer.scene for peer in peers):
        for setting, by_scene in by_setting(results, peers).items():
            if figures := by_scene.get(scene):
                with_taa = figures.rms_with_taa if isinstance(figures, Stated) else None
                cells = [number(figures.memory_mb, 1), *time_and_errors(figures)[:2]]
                rows.append([scene, setting, *cells, number(with_taa, 2)])
    return rows


def targets_table(results: list[Result]) -> Rows:
    def row(result: Result, target: Stated) -> list[str]:
        return [
            result.variant,
            result.scene,
            f"{number(result.gpu_us, 1, target.gpu_us)} ({target.gpu_us:g})",
            f"{number(result.rms, 2, target.rms)} ({target.rms:g})",
            f"{number(result.tile, 1, target.tile)} ({target.tile:g})",
            number(result.cpu_us, 0),
            number(result.memory_mb, 1),
            ", ".join(f"{name} {gpu_us:.1f}" for name, gpu_us in result.passes.items()),
        ]

    targets = {(target.setting, target.scene): target for target in read_targets()}
    return [["quality", "scene", "GPU µs", "RMS", "worst tile", "CPU µs", "MB", "passes, µs"]] + [
        row(result, targets[result.variant, result.scene]) for result in results
    ]


def medium_table(results: list[Result]) -> Rows:
    return [["scene", "GPU µs", "saturated µs", "flicker", "CPU µs", "MB"]] + [
        [
            result.scene,
            number(result.gpu_us, 0),
            number(result.saturated_us, 0),
            number(result.flicker, 2),
            number(result.cpu_us, 0),
            number(result.memory_mb, 1),
        ]
        for result in results
        if result.variant == "medium"
    ]


def scored_table(results: list[Result]) -> Rows:
    return [["scene", "GPU µs", "RMS", "worst tile", "MB"]] + [
        [f"{result.scene}, {result.variant}", *time_and_errors(result), number(result.memory_mb, 1)]
        for result in results
    ]


def temporal_table(results: list[Result]) -> Rows:
    errors = ["RMS, off", "RMS, on", "worst tile, off", "worst tile, on"]
    return [["scene", *errors, "flicker, on", "GPU µs, on", "MB, on"]] + [
        [
            on.scene,
            number(off.rms, 2),
            number(on.rms, 2),
            number(off.tile, 1),
            number(on.tile, 1),
            number(on.flicker, 2),
            number(on.gpu_us, 0),
            number(on.memory_mb, 1),
        ]
        for off, on in pairs(results, "off", "on")
    ]


def loads_table(results: list[Result]) -> Rows:
    return [["scene", "GPU µs", "CPU µs", "MB"]] + [
        [
            f"{result.scene} {result.variant}",
            number(result.gpu_us, 0),
            number(result.cpu_us, 0),
            number(result.memory_mb, 1),
        ]
        for result in results
    ]


def shaders_table(results: list[Result]) -> Rows:
    return [["shaders", "`brume compile`, ms", "GPU µs"]] + [
        [result.variant, number(result.compile_ms, 0), number(result.gpu_us, 0)]
        for result in results
    ]


def bounces_table(results: list[Result]) -> Rows:
    return [["scene", "medium", "share of the traced light"]] + [
        [result.scene, result.variant, number(result.light_share, 2)] for result in results
    ]


def commands_table(results: list[Result]) -> Rows:
    return [["command", "of", "first run, ms", "second run, ms"]] + [
        [f"`{result.scene}`", result.variant, number(result.cold_ms, 0), number(result.warm_ms, 0)]
        for result in results
    ]


# Each table's name, the section that it shows, and its rows.
TABLES: dict[str, tuple[str, Callable[[list[Result]], Rows]]] = {
    "times": ("presets", partial(comparison, figure=0)),
    "errors": ("presets", partial(comparison, figure=1)),
    "tiles": ("presets", partial(comparison, figure=2)),
    "playcanvas": ("presets", playcanvas_table),
    "targets": ("presets", targets_table),
    "medium": ("presets", medium_table),
    "pathological": ("pathological", scored_table),
    "temporal": ("temporal", temporal_table),
    "march": ("march", scored_table),
    "loads": ("loads", loads_table),
    "light": ("light", scored_table),
    "bounces": ("bounces", bounces_table),
    "shaders": ("shaders", shaders_table),
    "commands": ("commands", commands_table),
}


def markdown(rows: Rows) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)


def conditions(results: list[Result]) -> str:
    devices = " and ".join(sorted({result.device for result in results} - {""}))
    sizes = [result.size for result in results]
    return f"brume was measured at {max(sizes, key=sizes.count)} on {devices or 'no device'}."


def tables_of(results: list[Result]) -> dict[str, str]:
    """Every table that has results, with any failures."""
    tables = {}
    for name, (section, rows_of) in TABLES.items():
        if own := [result for result in results if result.section == section]:
            failures = [
                f"Failed: {row.scene}, {row.variant}: {row.failure}" for row in own if row.failure
            ]
            tables[name] = "\n\n".join([markdown(rows_of(own)), *failures])
    return tables
