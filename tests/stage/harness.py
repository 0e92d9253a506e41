"""Runs the brume command named by $BRUME in a scratch folder, under the validation layer."""

import array
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BRUME = os.environ["BRUME"]
ROOT = Path(__file__).resolve().parents[2]


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="brume scène ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = {"BRUME_VALIDATE": "1"} | dict(os.environ)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, "utf-8")

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def brume(self, *args: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [BRUME, *args], cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def pixels(self, name: str) -> "array.array[float]":
        """The red channel of a PFM file, in rows from the bottom."""
        return array.array("f", self.read(name).split(b"\n", 3)[3])[::3]
