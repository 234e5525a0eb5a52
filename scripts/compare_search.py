#!/usr/bin/env python3
"""Measures start-up, memory, search speed and thread scaling, side by side with other engines.

Usage: compare_search.py ENGINE...

All search the same middlegames. Memory is read from /proc, so this runs on Linux.
"""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 5
POSITIONS = (Path(__file__).parent.parent / "assets/bench.epd").read_text().splitlines()
MIDDLEGAMES = [fen for fen in POSITIONS if 20 <= sum(map(str.isalpha, fen.split()[0])) <= 28][:10]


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
    searches = (f"uci\nisready\nposition fen {fen}\ngo movetime 300" for fen in MIDDLEGAMES)
    replies = (converse(engine, commands, "bestmove")[1] for commands in searches)
    speed = statistics.geometric_mean(last_number(r" nps (\d+)", reply) for reply in replies)
    search = "uci\nsetoption name Threads value {}\nposition startpos\ngo movetime 1000"
    (_, one, memory), (_, two, _) = (converse(engine, search.format(n), "bestmove") for n in (1, 2))
    starts = [converse(engine, "uci\nisready", "readyok")[0] for _ in range(5)]
    return {
        "M nodes a second": speed / 1e6,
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
