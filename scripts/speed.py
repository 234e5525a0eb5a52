#!/usr/bin/env python3
"""Measures Tabiya's speed side by side with its peers, which take turns with it. Linux only."""

import argparse
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import uci

Figures = dict[str, float]
Peers = dict[str, Callable[[], Figures]]

POSITIONS = (Path(__file__).parent.parent / "assets/bench.epd").read_text().splitlines()
MIDDLEGAMES = [fen for fen in POSITIONS if 20 <= sum(map(str.isalpha, fen.split()[0])) <= 28][:10]
# The six of the Chess Programming Wiki, each with a depth.
PERFTS = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 6),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 5),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 5),
]
PLAYER = "Rapport,R"
SICILIAN = "rnbqkbnr/pp2pppp/3p4/8/3NP3/8/PPP2PPP/RNBQKB1R b KQkq - 0 4"
PYTHON_CHESS = """
import sys, chess.pgn
with open(sys.argv[1], encoding="utf-8") as games:
    while game := chess.pgn.read_game(games):
        assert not game.errors
"""


def cpu_seconds() -> float:
    """Of all the processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def nodes_a_second(engine: uci.Engine, fen: str) -> float:
    replies = engine.ask(f"position fen {fen}\ngo movetime 300", "bestmove")
    return float(re.findall(r" nps (\d+)", "\n".join(replies))[-1])


def search(command: str) -> Figures:
    started = time.perf_counter()
    with uci.start(command) as engine:
        ready = time.perf_counter() - started
        one = statistics.geometric_mean(nodes_a_second(engine, fen) for fen in MIDDLEGAMES)
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{engine.pid}/status").read_text())[0]
    with uci.start(command, Threads=2) as engine:
        two = statistics.geometric_mean(nodes_a_second(engine, fen) for fen in MIDDLEGAMES)
    return {
        "M nodes a second": one / 1e6,
        "two threads over one": two / one,
        "ms to readyok": 1000 * ready,
        "MiB with Hash 16": int(peak) / 1024,
    }


def count(command: str, variant: str | None, position: str, depth: int) -> tuple[int, float]:
    before = cpu_seconds()
    with uci.start(command, UCI_Variant=variant) as engine:
        nodes = sum(engine.divide(position, depth).values())
    return nodes, cpu_seconds() - before


def perft(command: str, variants: list[str], depth: int, counts: dict[str, int]) -> Figures:
    """Millions of nodes in a CPU second, start-up apart. All engines must agree on `counts`."""
    cases: list[tuple[str, str | None, str, int]]
    cases = [(name, name, "startpos", depth) for name in variants]
    cases = cases or [
        (f"position {number}", None, f"fen {fen}", plies)
        for number, (fen, plies) in enumerate(PERFTS, 1)
    ]
    speeds = {}
    for name, variant, position, plies in cases:
        nodes, seconds = count(command, variant, position, plies)
        if nodes != counts.setdefault(name, nodes):
            sys.exit(f"{name}: {command} counts {nodes}, not {counts[name]}")
        speeds[name] = nodes / (seconds - count(command, variant, position, 1)[1]) / 1e6
    return speeds | {"geometric mean": statistics.geometric_mean(speeds.values())}


def read_pgn(command: list[str], samples: list[Path], megabytes: int) -> Figures:
    """MB in a CPU second, on each sample repeated to about that size."""
    speeds = {}
    for path in samples:
        sample = path.read_bytes() + b"\n\n"
        with tempfile.TemporaryDirectory() as folder:
            games, before = Path(folder, "games.pgn"), cpu_seconds()
            size = games.write_bytes(sample * -(-megabytes * 10**6 // len(sample)))
            subprocess.run([*command, games], check=True, capture_output=True)
        speeds[path.name] = size / (cpu_seconds() - before) / 1e6
    return speeds


def filter_pgn(command: list[str], filters: dict[str, list[str]], samples: list[Path]) -> Figures:
    return {
        f"{name}, {sample}": speed
        for name, flags in filters.items()
        for sample, speed in read_pgn([*command, *flags], samples, 20).items()
    }


def filter_with_tabiya(tabiya: str, samples: list[Path]) -> Figures:
    filters = {
        "player": ["--player", PLAYER],
        "date": ["--date", "..2000"],
        "ECO": ["--eco", "B90"],
        "position": ["--reaches", SICILIAN],
    }
    return filter_pgn([tabiya, "pgn", "--to", "pgn"], filters, samples)


def filter_with_pgn_extract(samples: list[Path]) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        criteria = Path(folder, "criteria")
        criteria.write_text(f'FEN "{SICILIAN}"\n')
        filters = {
            "player": [f"-Tp{PLAYER}"],
            "date": ["-Tdb2001"],
            "ECO": ["-TeB90"],
            "position": [f"-t{criteria}"],
        }
        return filter_pgn(["pgn-extract", "--quiet"], filters, samples)


def play(runner: str, engine: list[str], games: int, concurrency: int, *flags: str) -> float:
    """The seconds that a match of an engine against itself takes, at depth 1."""
    engines = ["-engine", "name=A", "-engine", "name=B", "-each", *engine, "depth=1", "tc=inf"]
    counts = ["-rounds", str(games), "-games", "1", "-concurrency", str(concurrency)]
    started = time.perf_counter()
    subprocess.run([runner, *engines, *counts, *flags], check=True, capture_output=True)
    return time.perf_counter() - started


def median_delay(runner: str, concurrency: int) -> float:
    """Microseconds from one engine's `bestmove` to the other's `go`."""
    with tempfile.TemporaryDirectory() as folder:
        engine = [f"cmd={Path(__file__).parent / 'timing_engine.py'}", f"args={folder}"]
        play(runner, engine, 32, concurrency, "-maxmoves", "30")
        notes = [it.split() for path in Path(folder).iterdir() for it in path.open()]
    # Different games may share their first moves.
    times = {(it[0], it[2]): int(it[1]) for it in notes if len(it) == 3 and len(it[2]) > 24}
    pairs = (
        (at, times.get(("heard", moves))) for (kind, moves), at in times.items() if kind == "sent"
    )
    return statistics.median(heard - sent for sent, heard in pairs if heard) / 1000


def run_matches(runner: str, engine: str, book: Path) -> Figures:
    figures, games, keys = {}, 400, [f"cmd={engine}", "option.Hash=1"]
    for at_once in (1, 16):
        seconds = play(runner, keys, games, at_once, "-openings", f"file={book}", "format=epd")
        figures[f"games a second, {at_once}"] = games / seconds
        figures[f"µs of delay, {at_once}"] = median_delay(runner, at_once)
    return figures


def peers_of(args: argparse.Namespace) -> Peers:
    if args.task == "search":
        return {engine: partial(search, engine) for engine in args.engines}
    if args.task == "perft":
        counts: dict[str, int] = {}
        return {it: partial(perft, it, args.variants, args.depth, counts) for it in args.engines}
    if args.task == "runner":
        return {it: partial(run_matches, it, args.engine, args.book) for it in args.runners}
    if args.task == "filter":
        return {
            args.tabiya: partial(filter_with_tabiya, args.tabiya, args.samples),
            "pgn-extract": partial(filter_with_pgn_extract, args.samples),
        }
    return {
        args.tabiya: partial(read_pgn, [args.tabiya, "pgn"], args.samples, 100),
        "pgn-extract": partial(read_pgn, ["pgn-extract", "-r", "--quiet"], args.samples, 100),
        "python-chess": partial(read_pgn, [sys.executable, "-c", PYTHON_CHESS], args.samples, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many is shown")
    tasks = parser.add_subparsers(dest="task", required=True)
    task = tasks.add_parser("search", help="speed in the same middlegames, start-up and memory")
    task.add_argument("engines", nargs="+")
    task = tasks.add_parser("perft", help="`go perft` on one thread")
    task.add_argument("engines", nargs="+")
    task.add_argument("--variants", nargs="+", default=[], help="count from their starts instead")
    task.add_argument("--depth", type=int, default=6, help="for the variants")
    for name, job in (("pgn", "checking every move of a file"), ("filter", "choosing games")):
        task = tasks.add_parser(name, help=job)
        task.add_argument("tabiya")
        task.add_argument("samples", nargs="+", type=Path)
    task = tasks.add_parser("runner", help="the delay of programs with the flags of fastchess")
    task.add_argument("engine", help="the path of the engine that plays")
    task.add_argument("book", type=Path, help="openings in EPD")
    task.add_argument("runners", nargs="+")
    args = parser.parse_args()

    peers = peers_of(args)
    rounds = [[measure() for measure in peers.values()] for _ in range(max(args.rounds, 1))]
    print(" " * 24, *(f"{Path(name).name:>14}" for name in peers))
    for figure in rounds[0][0]:
        medians = (
            statistics.median(it[figure] for it in runs) for runs in zip(*rounds, strict=True)
        )
        print(f"{figure:<24}", *(f"{median:14.2f}" for median in medians))


if __name__ == "__main__":
    main()
