#!/usr/bin/env python3
"""Compare the speed of `go perft` in two UCI engines, on one thread.

The engines take turns on the six Chess Programming Wiki positions. Each run is timed in CPU
seconds, less those of a run that only starts and quits, and the median is kept.
"""

import argparse
import os
import re
import resource
import shlex
import statistics
import subprocess
import sys

POSITIONS = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5, 193_690_690),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7, 178_633_661),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 6, 706_045_033),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 5, 89_941_194),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 5, 164_075_551),
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(engine: str, fen: str, depth: int) -> tuple[float, int]:
    """Run one perft in a fresh process, and return its CPU time and its count."""
    # Debian keeps its engines in /usr/games.
    environment = os.environ | {"PATH": os.environ.get("PATH", "") + os.pathsep + "/usr/games"}
    commands = f"position fen {fen}\ngo perft {depth}\nquit\n"
    before = children_seconds()
    try:
        output = subprocess.check_output(
            shlex.split(engine), input=commands, text=True, env=environment, timeout=600
        )
    except (OSError, subprocess.SubprocessError) as error:
        sys.exit(f"cannot run {engine}: {error}")
    total = re.search(r"^Nodes searched: (\d+)", output, re.MULTILINE)
    if total is None:
        sys.exit(f"{engine} printed no 'Nodes searched'")
    return children_seconds() - before, int(total[1])


def speed(engine: str, fen: str, depth: int, nodes: int) -> float:
    """Millions of nodes in a CPU second."""
    start_up, _ = cpu_seconds(engine, fen, 1)
    seconds, counted = cpu_seconds(engine, fen, depth)
    if counted != nodes:
        sys.exit(f"{engine} counts {counted}, not {nodes}, at depth {depth} in {fen}")
    return nodes / (seconds - start_up) / 1e6


def print_row(label: str, ours: float, theirs: float) -> None:
    print(f"{label:<16}{ours:>8.0f}{theirs:>8.0f}{ours / theirs:>8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?", default="target/release/tabiya")
    parser.add_argument("peer", nargs="?", default="stockfish")
    parser.add_argument("--runs", type=int, default=3, help="for each position (default: 3)")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")

    print(f"{'M nodes/s':<16}{'engine':>8}{'peer':>8}{'ratio':>8}")
    rows = []
    for number, case in enumerate(POSITIONS, 1):
        runs = [(speed(args.engine, *case), speed(args.peer, *case)) for _ in range(args.runs)]
        rows.append([statistics.median(speeds) for speeds in zip(*runs, strict=True)])
        print_row(f"position {number}", *rows[-1])
    means = [statistics.geometric_mean(speeds) for speeds in zip(*rows, strict=True)]
    print_row("geometric mean", *means)


if __name__ == "__main__":
    main()
