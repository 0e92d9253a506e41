#!/usr/bin/env python3
"""check_syntax.py BUILD COMPILER [OPTION...]

Puts the command's sources through another compiler, as far as their syntax, with the include paths
and definitions of a finished build. It serves where that compiler has no libraries to link."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PARTS = ("scene", "stage", "apply", "viewer", "cli")


def complaints(entry, compiler):
    words = shlex.split(entry["command"])
    kept = [
        word
        for before, word in zip([""] + words, words)
        if word.startswith(("-D", "-I", "-isystem", "-std=")) or before == "-isystem"
    ]
    done = subprocess.run(
        [*compiler, *kept, "-fsyntax-only", "-w", entry["file"]],
        cwd=entry["directory"],
        capture_output=True,
        text=True,
        check=False,
    )
    return f"{entry['file']}\n{done.stderr[:4000]}" if done.returncode != 0 else ""


def main(build, *compiler):
    entries = [
        entry
        for entry in json.loads(Path(build, "compile_commands.json").read_text())
        if any(f" -o src/{part}/" in entry["command"] for part in PARTS)
    ]
    assert entries, "the build has no command"
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit("".join(pool.map(lambda entry: complaints(entry, compiler), entries)) or None)


main(*sys.argv[1:])
