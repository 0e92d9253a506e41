#!/usr/bin/env python3
"""Times `brume check` and `brume compile`, and the fog with 1, 8 and 32 different shaders in view.

Every scene has the same 32 boxes, which share out copies of billow.gdshader. Each copy has its own
hash constant, so that the driver cannot merge them.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

BILLOW = (Path(__file__).parent / "billow.gdshader").read_text("utf-8")
HASH_CONSTANT = 2246822519
COUNTS = (1, 8, 32)
SCENE = """
[camera]
position = [0, 8, 10]
look_at = [0, 1, -12]

[fog]
density = 0.003
ambient = [0.03, 0.035, 0.045]

[[light]]
type = "directional"
direction = [0.5, -0.45, 0.7]
intensity = 4

[[mesh]]
position = [0, -0.5, -14]
size = [64, 1, 60]
"""


def best_ms(*command: str | Path) -> float:
    """The shortest of five runs, from the start of the process to its end."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, check=True)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def long_shader() -> str:
    """billow, with more of its noise functions and a texture, to 200 lines."""
    helpers = BILLOW[BILLOW.index("float lattice") : BILLOW.index("void fog")]
    text = BILLOW + "uniform sampler3D wisps;\nfloat wisp(vec3 p) { return texture(wisps, p).r; }\n"
    while (lines := text.count("\n")) < 200:
        text += helpers.replace("lattice", f"lattice{lines}").replace("value_", f"value{lines}_")
    return text


def scene_of(shaders: list[Path]) -> str:
    return SCENE + "".join(
        f"[[volume]]\nposition = [{box % 8 * 5 - 17.5}, 2.5, {box // 8 * -5 - 5}]\n"
        f'size = [5, 5, 5]\nshader = "{shaders[box % len(shaders)].name}"\n'
        for box in range(32)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brume", type=Path, help="the command to time")
    parser.add_argument("--no-gpu", action="store_true", help="time the compiler only")
    arguments = parser.parse_args()
    brume = arguments.brume.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        long = folder / "long.gdshader"
        long.write_text(long_shader(), "utf-8")
        print(f"check, 200 lines: {best_ms(brume, 'check', long):.0f} ms")
        shaders = [folder / f"{index}.gdshader" for index in range(max(COUNTS))]
        for index, shader in enumerate(shaders):
            own_constant = str(HASH_CONSTANT + 2 * index)
            shader.write_text(BILLOW.replace(str(HASH_CONSTANT), own_constant), "utf-8")
        for count in COUNTS:
            compile_ms = best_ms(brume, "compile", *shaders[:count], "-o", folder / "fog.pack")
            print(f"compile, {count} shaders: {compile_ms:.0f} ms")
            if not arguments.no_gpu:
                scene = folder / "scene.toml"
                scene.write_text(scene_of(shaders[:count]), "utf-8")
                result = json.loads(subprocess.check_output([brume, "bench", scene, "--json"]))
                print(f"fog, {count} shaders: {result['gpu_us']:.0f} us on {result['device']}")


if __name__ == "__main__":
    main()
