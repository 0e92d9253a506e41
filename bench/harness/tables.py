"""Results as Markdown tables, aligned so that they also read well in a terminal."""

from collections.abc import Callable

from .figures import SCENES, Peer, Result, Target, read_peers, read_targets

Rows = list[list[str]]

# What is aimed for beside targets.csv.
SEED_ALLOWANCE = 1.3
FLICKER_SHARE_OF_ERROR = 0.5
CPU_US = {"street": 100, "marsh": 100}
MEMORY_MB = 10
RENDER_MS = 1000


def number(value: float | None, decimals: int) -> str:
    return "" if value is None else f"{value:,.{decimals}f}"


def against(value: float | None, limit: float | None, decimals: int) -> list[str]:
    """A figure, in bold if it is over its limit, and the limit."""
    missed = value is not None and limit is not None and value > limit
    text = number(value, decimals)
    return [f"**{text}**" if missed else text, "" if limit is None else f"{limit:g}"]


def target_of(result: Result) -> Target:
    key = (result.method, result.quality, result.scene)
    return next(row for row in read_targets() if (row.method, row.quality, row.scene) == key)


def setting_of(result: Result) -> str:
    return f"{result.method} {result.quality}"


def time_and_error(result: Result, allowance: float = 1) -> list[str]:
    target = target_of(result)
    time = against(result.gpu_us, allowance * target.gpu_us, 1)
    return time + against(result.error, allowance * target.error, 2)


def targets_table(results: list[Result]) -> Rows:
    def passes(result: Result) -> str:
        return ", ".join(f"{name} {gpu_us:.1f}" for name, gpu_us in result.passes.items())

    return [["setting", "scene", "GPU µs", "target", "error", "target", "passes, µs"]] + [
        [setting_of(result), result.scene, *time_and_error(result), passes(result)]
        for result in results
    ]


def peers_table(results: list[Result]) -> Rows:
    def cell(figures: Result | Peer) -> str:
        return f"{number(figures.gpu_us, 0)} / {number(figures.error, 2)}"

    rows: dict[str, dict[str, str]] = {f"brume, {setting_of(result)}": {} for result in results}
    # The scene that takes the most memory comes last, and sets the row's.
    for result in sorted(results, key=lambda result: result.memory_mb or 0):
        row = rows[f"brume, {setting_of(result)}"]
        row |= {result.scene: cell(result), "MB": number(result.memory_mb, 1)}
    for peer in read_peers():
        with_taa = f" ({peer.error_with_taa:.2f})" if peer.error_with_taa else ""
        row = rows.setdefault(f"{peer.name}, {peer.setting}", {})
        row |= {peer.scene: cell(peer) + with_taa, "MB": f"{peer.memory_mb:g}"}
    columns = [*SCENES, "MB"]
    return [["µs / error", *columns]] + [
        [name, *(row.get(column, "") for column in columns)] for name, row in rows.items()
    ]


def medium_table(results: list[Result]) -> Rows:
    return [["scene", "flicker", "target", "CPU µs", "target", "GPU MB", "target"]] + [
        [
            result.scene,
            *against(result.flicker, FLICKER_SHARE_OF_ERROR * target_of(result).error, 2),
            *against(result.cpu_us, CPU_US.get(result.scene), 0),
            *against(result.memory_mb, MEMORY_MB, 1),
        ]
        for result in results
        if result.flicker is not None
    ]


def seeds_table(results: list[Result]) -> Rows:
    return [["setting", "kind", "seed", "GPU µs", "allowed", "error", "allowed"]] + [
        [setting_of(result), result.scene, result.variant, *time_and_error(result, SEED_ALLOWANCE)]
        for result in results
    ]


def costs_table(results: list[Result]) -> Rows:
    return [["scene", "size", "GPU µs", "CPU µs", "GPU MB"]] + [
        [
            result.scene,
            result.size,
            number(result.gpu_us, 0),
            number(result.cpu_us, 0),
            number(result.memory_mb, 1),
        ]
        for result in results
    ]


def temporal_table(results: list[Result]) -> Rows:
    return [["scene", "temporal", "GPU µs", "error", "GPU MB"]] + [
        [
            result.scene,
            result.variant,
            number(result.gpu_us, 1),
            number(result.error, 2),
            number(result.memory_mb, 1),
        ]
        for result in results
    ]


def render_table(results: list[Result]) -> Rows:
    return [["scene", "whole command, ms", "target"]] + [
        [result.scene, *against(result.command_ms, RENDER_MS, 0)] for result in results
    ]


def shaders_table(results: list[Result]) -> Rows:
    return [["shaders", "whole command, ms", "GPU µs"]] + [
        [result.scene, number(result.command_ms, 0), number(result.gpu_us, 0)] for result in results
    ]


# Each table's name, the section that it shows, and its rows.
TABLES: dict[str, tuple[str, Callable[[list[Result]], Rows]]] = {
    "peers": ("targets", peers_table),
    "targets": ("targets", targets_table),
    "medium": ("targets", medium_table),
    "seeds": ("seeds", seeds_table),
    "wide": ("wide", costs_table),
    "temporal": ("temporal", temporal_table),
    "render": ("render", render_table),
    "shaders": ("shaders", shaders_table),
    "lavapipe": ("lavapipe", costs_table),
}


def markdown(rows: Rows) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)


def conditions(results: list[Result]) -> str:
    devices = sorted({result.device for result in results} - {""})
    sizes = {result.size for result in results} - {""}
    return ", ".join(devices + (list(sizes) if len(sizes) == 1 else [])) + "."


def tables_of(results: list[Result]) -> dict[str, str]:
    """Every table that has results, with what it was measured on and any failures."""
    tables = {}
    for name, (section, rows_of) in TABLES.items():
        if own := [result for result in results if result.section == section]:
            failures = [
                f"Failed: {row.scene}, {setting_of(row)}: {row.failure}"
                for row in own
                if row.failure
            ]
            tables[name] = "\n\n".join([markdown(rows_of(own)), conditions(own), *failures])
    return tables
