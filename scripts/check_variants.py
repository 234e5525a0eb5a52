#!/usr/bin/env python3
"""Checks Tabiya's variants against Fairy-Stockfish. Exits with 1 if anything differs."""

import argparse
import csv
import math
import random
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Engine:
    """A UCI engine that can divide with `go perft`."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.commands, self.replies = process.stdin, process.stdout

    def send(self, line: str) -> None:
        print(line, file=self.commands, flush=True)

    def divide(self, position: str, depth: int) -> dict[str, int]:
        self.send(f"position {position}\ngo perft {depth}")
        counts: dict[str, int] = {}
        for line in self.replies:
            name, _, count = line.strip().partition(": ")
            if name == "Nodes searched":
                return counts
            if count.isdigit() and " " not in name:
                counts[name] = int(count)
        raise SystemExit("the engine ended before it had counted")


@contextmanager
def start(program: str, variant: str, ini: Path | None = None) -> Iterator[Engine]:
    with subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        engine = Engine(process)
        engine.send("uci")
        if ini:
            engine.send(f"setoption name VariantPath value {ini}")
        engine.send(f"setoption name UCI_Variant value {variant}")
        yield engine
        engine.send("quit")


def check_counts(program: str, folder: Path) -> bool:
    with (folder / "perft.tsv").open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    matches = 0
    for row in rows:
        with start(program, row["variant"], folder / "variants.ini") as engine:
            nodes = sum(engine.divide(f"fen {row['fen']}", int(row["depth"])).values())
        if nodes == int(row["nodes"]):
            matches += 1
        else:
            print(f"{row}: counted {nodes}")
    print(f"{matches} of {len(rows)} counts match")
    return 0 < matches == len(rows)


def check_game(engine: Engine, variant: str, rng: random.Random) -> tuple[int, bool]:
    """Plays at random. Returns the number of positions compared, and whether all agreed."""
    import pyffish  # type: ignore[import-not-found, import-untyped, unused-ignore]

    fen: str = pyffish.start_fen(variant)
    moves: list[str] = []
    while len(moves) < 150:
        expected = sorted(pyffish.legal_moves(variant, fen, moves))
        found = sorted(engine.divide(" ".join(["startpos moves", *moves]), 1))
        if found != expected:
            print(f"{variant}: {pyffish.get_fen(variant, fen, moves)}")
            print(f"  only Tabiya has {set(found) - set(expected) or 'nothing'}")
            print(f"  only pyffish has {set(expected) - set(found) or 'nothing'}")
            return len(moves) + 1, False
        if not expected:
            return len(moves) + 1, True
        moves.append(rng.choice(expected))
    return len(moves), True


def check_games(program: str, ini: Path, variants: list[str], games: int) -> bool:
    import pyffish

    pyffish.load_variant_config(ini.read_text())
    rng, differences = random.Random(1), 0
    for variant in variants:
        with start(program, variant, ini) as engine:
            results = [check_game(engine, variant, rng) for _ in range(games)]
        wrong = sum(not agreed for _, agreed in results)
        positions = sum(count for count, _ in results)
        print(f"{variant}: {games} games, {positions} positions, {wrong} differences")
        differences += wrong
    return differences == 0


def time_perft(program: str, variant: str, depth: int) -> tuple[int, float]:
    """The count from the start, and the CPU seconds of the whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with start(program, variant) as engine:
        nodes = sum(engine.divide("startpos", depth).values())
    return nodes, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def check_speed(program: str, peer: str, variants: list[str], depth: int) -> bool:
    ratios = []
    for variant in variants:
        nodes, ours = time_perft(program, variant, depth)
        expected, theirs = time_perft(peer, variant, depth)
        if nodes != expected:
            print(f"{variant}: counted {nodes}, but the peer counts {expected}")
            return False
        print(f"{variant}: {nodes} nodes in {ours:.2f} s; the peer takes {theirs:.2f} s")
        ratios.append(theirs / ours)
    print(f"{math.prod(ratios) ** (1 / len(ratios)):.1f} times as fast, by geometric mean")
    return min(ratios) >= 1


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="target/release/tabiya")
    checks = parser.add_subparsers(dest="check", required=True)
    counts = checks.add_parser("counts", help="compare with a table of perft counts")
    counts.add_argument("folder", type=Path, help="holds perft.tsv and variants.ini")
    games = checks.add_parser("games", help="compare legal moves with pyffish in random games")
    games.add_argument("ini", type=Path)
    games.add_argument("variants", nargs="+")
    games.add_argument("--games", type=int, default=20)
    speed = checks.add_parser("speed", help="time perft against another engine")
    speed.add_argument("peer")
    speed.add_argument("variants", nargs="+")
    speed.add_argument("--depth", type=int, default=6)
    args = parser.parse_args()
    if args.check == "counts":
        return check_counts(args.engine, args.folder)
    if args.check == "games":
        return check_games(args.engine, args.ini, args.variants, args.games)
    return check_speed(args.engine, args.peer, args.variants, args.depth)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
