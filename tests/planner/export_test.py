"""export_test.py EXPORT_KERNELS BRUME

The exported source binds each slot where kernels.json says, and glslang accepts the HLSL."""

import json
import re
import sys
import tempfile
from pathlib import Path

from translate_kernels import ROOT, run

STAGES = {"compute": "comp", "vertex": "vert", "fragment": "frag"}
DECLARATIONS = {
    "hlsl": r"(\w+) : register\(([btus])(\d+), space0\)",
    "metal": r"(\w+) \[\[(buffer|texture|sampler)\((\d+)\)\]\]",
}


def check(kernel, folder, language):
    promised = {(slot["table"], slot["index"]): slot["name"] for slot in kernel["slots"]}
    assert len(promised) == len(kernel["slots"]), f"two slots share a place in {kernel}"
    if "group_counts" in kernel:
        promised[tuple(kernel["group_counts"].values())] = "SPIRV_Cross_NumWorkgroups"
    declared = {}
    for stage in STAGES.keys() & kernel.keys():
        path = folder / kernel[stage]
        source = path.read_text()
        for name, table, index in re.findall(DECLARATIONS[language], source):
            declared[table, int(index)] = name
        if language == "hlsl":
            spirv = folder / "again.spv"
            run(
                "glslangValidator", "-D", "-V", "-e", "main", "-S", STAGES[stage], path, "-o", spirv
            )
            run("spirv-val", spirv)
            if stage == "compute":
                assert "[numthreads({}, {}, {})]".format(*kernel["group_size"]) in source, path
    assert declared.keys() == promised.keys(), f"{path} declares {declared}, not {promised}"
    for place, name in declared.items():
        assert name.removesuffix("_block").lower() == promised[place].lower(), (path, place, name)


def main(export_kernels, brume):
    with tempfile.TemporaryDirectory() as work:
        pack = Path(work, "fog.pack")
        shaders = [
            *ROOT.glob("examples/shaders/*.gdshader"),
            ROOT / "tests/planner/awkward.gdshader",
        ]
        run(brume, "compile", *sorted(shaders), "-o", pack)
        for language in DECLARATIONS:
            folder = Path(work, language)
            run(export_kernels, language, folder, pack)
            kernels = json.loads((folder / "kernels.json").read_text())
            keys = {(kernel["pack"], kernel["name"], kernel["variant"]) for kernel in kernels}
            assert len(keys) == len(kernels), "a back end could not tell two kernels apart"
            assert {("", "grid"), ("", "draw"), ("fog.pack", "grid")} <= {key[:2] for key in keys}
            for kernel in kernels:
                check(kernel, folder, language)
            print(f"{len(kernels)} kernels are bound as promised in {language}")


main(*sys.argv[1:])
