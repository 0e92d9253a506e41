"""same_picture.py A.ppm B.ppm fails if any byte differs by more than 1.

Two C libraries may round a sine differently."""

import sys
from pathlib import Path

first, second = (Path(path).read_bytes() for path in sys.argv[1:])
if len(first) != len(second) or any(abs(a - b) > 1 for a, b in zip(first, second)):
    sys.exit("the pictures differ")
