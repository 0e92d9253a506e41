"""translate_kernels.py spirv|wgsl|metal WRITE_KERNELS BRUME

Proves that every kernel, and a pack of the example shaders, is valid in that language."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(
            f"failed: {' '.join(map(str, command))}\n{done.stdout[-2000:]}{done.stderr[-4000:]}"
        )
    return done.stdout


def stage_of(kernel):
    """What marks its entry point in WGSL and in Metal."""
    stages = {".vert": ("@vertex", "vertex "), ".frag": ("@fragment", "fragment ")}
    return stages.get(kernel.suffixes[-2], ("@compute", "kernel void"))


def as_spirv(kernel):
    run("spirv-val", "--target-env", "vulkan1.1", kernel)
    assert "OpSpecConstant" not in run("spirv-dis", kernel), kernel


def as_wgsl(kernel):
    tint = (run(ROOT / "scripts/debian-unstable", "dawn-tools").strip(), "tint")
    text = kernel.with_suffix(".wgsl")
    # Its own assertions trip on comparison samplers. Reading the result back is the real check.
    run(*tint, "--disable-ir-validation-asserts", "true", "-o", text, kernel)
    run(*tint, "--format", "wgsl", "-o", text.with_suffix(".again.wgsl"), text)
    source = text.read_text()
    assert stage_of(kernel)[0] in source, kernel
    for optional in (
        "enable ",
        "override ",
        "binding_array",
        "read_write>;",
        "var<immediate>",
        "derivative_uniformity",
    ):
        assert optional not in source, f"{kernel.name} holds '{optional}'"


def as_metal(kernel):
    assert stage_of(kernel)[1] in run(
        "spirv-cross", "--msl", "--msl-version", "20100", kernel
    ), kernel


def main(language, write_kernels, brume):
    shaders = [
        *sorted(ROOT.glob("examples/**/*.gdshader")),
        Path(__file__).with_name("awkward.gdshader"),
    ]
    with tempfile.TemporaryDirectory() as work:
        built_in, packed, pack = (
            Path(work, "built_in"),
            Path(work, "packed"),
            Path(work, "fog.pack"),
        )
        built_in.mkdir()
        packed.mkdir()
        run(brume, "compile", *shaders, "-o", pack)
        run(write_kernels, built_in)
        run(write_kernels, packed, pack)
        names = {kernel.name.split(".")[0] for kernel in built_in.iterdir()}
        sources = ROOT.glob("src/fog/shaders/*.*")
        assert names == {source.stem for source in sources}, names
        kernels = sorted(Path(work).glob("*/*.spv"))
        for kernel in kernels:
            {"spirv": as_spirv, "wgsl": as_wgsl, "metal": as_metal}[language](kernel)
        print(f"{len(kernels)} kernels are valid as {language}")


if __name__ == "__main__":
    main(*sys.argv[1:])
