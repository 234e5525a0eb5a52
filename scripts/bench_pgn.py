#!/usr/bin/env python3
"""Times `tabiya pgn`, pgn-extract and python-chess on a PGN file repeated to 100 MB.

Usage: bench_pgn.py TABIYA SAMPLE.pgn...

Every program checks every move. Times are CPU time; python-chess gets only the first 3 MB.
It needs GNU time, which measures the memory of the program alone.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MEGABYTE = 1_000_000
PYTHON_CHESS = """
import sys, chess.pgn
with open(sys.argv[1], encoding="utf-8") as games:
    while game := chess.pgn.read_game(games):
        assert not game.errors
"""


def measure(name: str, command: list[str], sample: bytes, megabytes: int) -> float:
    """Prints and returns the speed, in MB a second, of a command on a file of about that size."""
    with tempfile.TemporaryDirectory() as folder:
        games, usage = Path(folder, "games.pgn"), Path(folder, "usage")
        size = games.write_bytes(sample * -(-megabytes * MEGABYTE // len(sample))) / MEGABYTE
        timed = ["time", "--format=%U %S %M", f"--output={usage}", *command, str(games)]
        subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        user, system, kibibytes = map(float, usage.read_text().split())
    seconds = user + system
    figures = f"{size:6.1f} MB {seconds:6.2f} s {size / seconds:7.1f} MB/s"
    print(f"  {name:<13} {figures} {kibibytes / 1024:6.1f} MiB")
    return size / seconds


def main(tabiya: str, samples: list[str]) -> None:
    extract = shutil.which("pgn-extract", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if extract is None:
        sys.exit("pgn-extract is not installed")
    for path in samples:
        print(Path(path).name)
        sample = Path(path).read_bytes() + b"\n\n"
        measure("tabiya", [tabiya, "pgn"], sample, 10)
        ours = measure("tabiya", [tabiya, "pgn"], sample, 100)
        in_c = measure("pgn-extract", [extract, "-r", "--quiet"], sample, 100)
        in_python = measure("python-chess", [sys.executable, "-c", PYTHON_CHESS], sample, 3)
        print(f"  {ours / in_c:.1f} times pgn-extract, {ours / in_python:.0f} times python-chess")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
