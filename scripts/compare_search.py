#!/usr/bin/env python3
"""Measures start-up, memory, search speed and thread scaling, side by side with other engines.

Usage: compare_search.py ENGINE...

Each must have a `bench` command. Memory is read from /proc, so this runs on Linux.
"""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 5


def converse(engine: str, commands: str, last_word: str) -> tuple[float, str, float]:
    """The seconds until a reply starts with `last_word`, all replies, and the peak MiB."""
    started, lines = time.perf_counter(), []
    with subprocess.Popen(
        [engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as run:
        assert run.stdin and run.stdout
        print(commands, file=run.stdin, flush=True)
        for line in run.stdout:
            lines.append(line)
            if line.startswith(last_word):
                break
        seconds = time.perf_counter() - started
        peak = last_number(r"VmHWM:\s+(\d+)", Path(f"/proc/{run.pid}/status").read_text())
        run.communicate("quit\n")
    return seconds, "".join(lines), peak / 1024


def last_number(pattern: str, text: str) -> int:
    return int("".join(re.findall(pattern, text)[-1]))


def measure(engine: str) -> dict[str, float]:
    bench = subprocess.run([engine, "bench"], capture_output=True, text=True, check=True)
    speed = last_number(r"(\d+) nps\s*$|Nodes/second\s*: (\d+)", bench.stdout + bench.stderr)
    search = "uci\nsetoption name Threads value {}\nposition startpos\ngo movetime 1000"
    (_, one, memory), (_, two, _) = (converse(engine, search.format(n), "bestmove") for n in (1, 2))
    starts = [converse(engine, "uci\nisready", "readyok")[0] for _ in range(5)]
    return {
        "bench, M nodes a second": speed / 1e6,
        "two threads over one": last_number(r" nps (\d+)", two) / last_number(r" nps (\d+)", one),
        "ms to readyok": 1000 * statistics.median(starts),
        "MiB with Hash 16": memory,
    }


def main() -> None:
    engines = sys.argv[1:] or sys.exit(__doc__)
    rounds = [[measure(engine) for engine in engines] for _ in range(ROUNDS)]
    for index, engine in enumerate(engines):
        print(engine)
        for figure in rounds[0][index]:
            print(f"  {statistics.median(run[index][figure] for run in rounds):8.2f}  {figure}")


if __name__ == "__main__":
    main()
