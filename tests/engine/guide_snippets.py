"""guide_snippets.py C_COMPILER BRUME | --wgsl

Compiles each snippet of the pages on integration, just as it stands there."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ("integration.md", "transparents.md", "render-graphs.md")
INCLUDE = f"-I{ROOT / 'include'}"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def snippets(language):
    """Each one's place, and its text."""
    found = []
    for page in PAGES:
        text = (ROOT / "docs" / page).read_text("utf-8")
        for match in re.finditer(f"^```{language}\n(.*?)^```", text, re.M | re.S):
            found.append((page, text.count("\n", 0, match.start()) + 2, match[1]))
    assert found, f"no snippet is in {language}"
    return found


def check_c(compiler, work):
    source = f'#include "{Path(__file__).with_name("guide_host.h")}"\n'
    for number, (page, line, text) in enumerate(snippets("c")):
        placed = f'#line {line} "{page}"\n{text}'
        is_functions = text.startswith("static ")
        source += placed if is_functions else f"void snippet_{number}(void) {{\n{placed}}}\n"
    (work / "guide.c").write_text(source, "utf-8")
    run(
        compiler,
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Werror",
        "-fsyntax-only",
        INCLUDE,
        work / "guide.c",
    )


def check_shaders(brume, work):
    for language in ("glsl", "hlsl"):
        for page, line, text in snippets(language):
            source = work / f"{page}.{line}.{language}"
            source.write_text(text, "utf-8")
            output = ("-o", work / "output")
            if "float visibility(" in text:
                run(brume, "compile", "--visibility", source, *output)
                continue
            run(
                "glslc",
                "-O",
                "-fshader-stage=frag",
                "--target-env=vulkan1.1",
                INCLUDE,
                source,
                *output,
            )
            as_hlsl = ("-D", "-e", "main") if language == "hlsl" else ()
            run("glslangValidator", "-V", "-S", "frag", *as_hlsl, INCLUDE, source, *output)


def check_wgsl(work):
    tint = (run(ROOT / "scripts/debian-unstable", "dawn-tools").strip(), "tint")
    for page, line, text in snippets("wgsl"):
        source = work / f"{page}.{line}.wgsl"
        source.write_text((ROOT / "include/brume/lookup_texture.wgsl").read_text() + text)
        run(*tint, "--format", "wgsl", source)


def main(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        if arguments == ("--wgsl",):
            check_wgsl(Path(folder))
        else:
            compiler, brume = arguments
            check_c(compiler, Path(folder))
            check_shaders(brume, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
