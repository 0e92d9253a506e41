"""The benchmark's figures: brume's results, its targets and what its peers measured."""

import csv
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
RESULTS = BENCH / "results.json"
SCENES = ("colonnade", "street", "marsh", "billow", "windows", "forest", "concert", "torch")
QUALITIES = ("low", "medium", "high")


@dataclass(frozen=True)
class Stated:
    """A row of a CSV file: a target, or a peer's figures."""

    setting: str
    scene: str
    gpu_us: float
    rms: float
    tile: float | None = None
    rms_with_taa: float | None = None
    memory_mb: float | None = None


@dataclass
class Result:
    """One measurement of brume. A figure that was not taken is None."""

    section: str
    scene: str
    variant: str
    size: str
    device: str = ""
    gpu_us: float | None = None
    saturated_us: float | None = None
    passes: dict[str, float] = field(default_factory=dict)
    cpu_us: float | None = None
    memory_mb: float | None = None
    rms: float | None = None
    tile: float | None = None
    flicker: float | None = None
    light_share: float | None = None  # Of the reference's light, over the whole picture.
    compile_ms: float | None = None
    cold_ms: float | None = None
    warm_ms: float | None = None
    failure: str = ""


def bench_scene(name: str) -> Path:
    return BENCH / f"{name}.toml"


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_stated(name: str, setting: str) -> list[Stated]:
    """`setting` names each row, with its columns in braces."""
    figures = ("gpu_us", "rms", "tile", "rms_with_taa", "memory_mb")
    return [
        Stated(
            setting.format(**row),
            row["scene"],
            **{figure: float(row[figure]) for figure in figures if figure in row},
        )
        for row in read_rows(BENCH / name)
    ]


def read_targets() -> list[Stated]:
    return read_stated("targets.csv", "{quality}")


def read_godot() -> list[Stated]:
    return read_stated("godot.csv", "Godot 4.6, {setting}")


def read_playcanvas() -> list[Stated]:
    return read_stated("peers.csv", "{peer}, {setting}")


def save_results(path: Path, results: Iterable[Result]) -> None:
    """A result to a line, so that two runs compare well."""
    taken = (
        {key: value for key, value in asdict(result).items() if value or value == 0}
        for result in results
    )
    path.write_text("[\n" + ",\n".join(map(json.dumps, taken)) + "\n]\n", "utf-8")


def load_results(path: Path) -> list[Result]:
    return [Result(**entry) for entry in json.loads(path.read_text("utf-8"))]
