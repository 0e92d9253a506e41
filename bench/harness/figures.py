"""The benchmark's figures: brume's results, its targets and the peers' stated costs."""

import csv
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
SCENES = ("colonnade", "street", "marsh", "billow")


@dataclass(frozen=True)
class Target:
    method: str
    quality: str
    scene: str
    gpu_us: float
    error: float


@dataclass(frozen=True)
class Peer:
    name: str
    setting: str
    scene: str
    gpu_us: float
    error: float
    error_with_taa: float | None
    memory_mb: float


@dataclass
class Result:
    """One measurement. A figure that was not taken is None."""

    section: str
    scene: str
    variant: str = ""
    method: str = "froxel"
    quality: str = "medium"
    size: str = ""
    device: str = ""
    gpu_us: float | None = None
    passes: dict[str, float] = field(default_factory=dict)
    cpu_us: float | None = None
    memory_mb: float | None = None
    error: float | None = None
    flicker: float | None = None
    command_ms: float | None = None
    failure: str = ""


def read_rows(name: str) -> list[dict[str, str]]:
    with (BENCH / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_targets() -> list[Target]:
    return [
        Target(
            row["method"], row["quality"], row["scene"], float(row["gpu_us"]), float(row["error"])
        )
        for row in read_rows("targets.csv")
    ]


def read_peers() -> list[Peer]:
    return [
        Peer(
            name=row["peer"],
            setting=row["setting"],
            scene=row["scene"],
            gpu_us=float(row["gpu_us"]),
            error=float(row["error"]),
            error_with_taa=float(row["error_with_taa"]) if row["error_with_taa"] else None,
            memory_mb=float(row["memory_mb"]),
        )
        for row in read_rows("peers.csv")
    ]


def save_results(path: Path, results: list[Result]) -> None:
    lines = ",\n".join(json.dumps(asdict(result)) for result in results)
    path.write_text(f"[\n{lines}\n]\n", "utf-8")


def load_results(paths: list[Path]) -> list[Result]:
    """The files' results together. A later file's sections replace an earlier one's."""
    results: list[Result] = []
    for path in paths:
        newer = [Result(**entry) for entry in json.loads(path.read_text("utf-8"))]
        replaced = {result.section for result in newer}
        results = [result for result in results if result.section not in replaced] + newer
    return results
