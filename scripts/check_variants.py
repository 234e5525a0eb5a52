#!/usr/bin/env python3
"""Checks variants against Fairy-Stockfish and python-chess. Exits with 1 if anything differs."""

import argparse
import csv
import io
import math
import random
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

LICHESS = ["3check", "kingofthehill", "racingkings", "horde", "antichess", "atomic", "crazyhouse"]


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

    def describe(self, position: str) -> dict[str, str]:
        """The fields that `d` prints, such as Fen and Result."""
        self.send(f"position {position}\nd\nisready")
        fields: dict[str, str] = {}
        for line in self.replies:
            name, _, value = line.strip().partition(": ")
            if name == "readyok":
                return fields
            fields[name] = value
        raise SystemExit("the engine ended before it had shown the position")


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


def perft(board: Any, depth: int) -> int:
    if depth == 1:
        return int(board.legal_moves.count())
    nodes = 0
    for move in list(board.legal_moves):
        board.push(move)
        nodes += perft(board, depth - 1)
        board.pop()
    return nodes


def compare(what: str, found: object, expected: object, place: str) -> int:
    """Returns the number of differences."""
    if found != expected:
        print(f"{place}\n  {what}: {found}\n  python-chess: {expected}")
    return int(found != expected)


def follow_game(engine: Engine, board: Any, rng: random.Random) -> int:
    """Plays `board` out at random, and returns the number of differences on the way."""
    position, wrong, counted_ply = "startpos", 0, rng.randrange(60)
    while True:
        moves = sorted(move.uci() for move in board.legal_moves)
        wrong += compare("moves", sorted(engine.divide(position, 1)), moves, position)
        shown, fen, outcome = engine.describe(position), board.fen(), board.outcome()
        wrong += compare("FEN", shown["Fen"], fen, position)
        if outcome:
            # Only the whole game shows a repetition.
            position = " ".join(["startpos moves", *(move.uci() for move in board.move_stack)])
            result = engine.describe(position).get("Result")
            return wrong + compare("result", result, outcome.result(), position)
        wrong += compare("result", shown.get("Result"), None, position)
        if board.ply() == counted_ply:
            nodes = sum(engine.divide(position, 2).values())
            wrong += compare("perft 2", nodes, perft(board, 2), position)
        move = rng.choice(moves)
        position = f"fen {fen} moves {move}"
        board.push_uci(move)


def compare_pgn(program: str, games: list[str]) -> int:
    """Tabiya reads python-chess's PGN and writes it again: its SAN must be the same."""
    import chess.pgn

    def words(game: str) -> list[str]:
        return game.split("\n\n")[1].replace("P@", "@").split()

    command, text = [program, "pgn", "--to", "pgn", "-"], "\n\n".join(games)
    written = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True)
    copies = [f"[Event {game}" for game in written.stdout.split("[Event ")[1:]]
    wrong = sum(
        compare("SAN", words(copy), words(game), "PGN")
        for copy, game in zip(copies, games, strict=True)
    )
    copy = chess.pgn.read_game(io.StringIO(copies[0]))
    return wrong + compare("PGN errors", copy and copy.errors, [], copies[0])


def check_lichess(program: str, variants: list[str], count: int) -> bool:
    import chess.pgn
    import chess.variant

    differences = 0
    for variant in variants:
        rng, wrong, positions, games = random.Random(1), 0, 0, []
        with start(program, variant) as engine:
            for _ in range(count):
                board = chess.variant.find_variant(variant)()
                wrong += follow_game(engine, board, rng)
                positions += board.ply() + 1
                games.append(str(chess.pgn.Game.from_board(board)))
        wrong += compare_pgn(program, games)
        print(f"{variant}: {count} games, {positions} positions, {wrong} differences", flush=True)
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
    lichess = checks.add_parser("lichess", help="compare with python-chess in random games")
    lichess.add_argument("variants", nargs="*", default=LICHESS)
    lichess.add_argument("--games", type=int, default=1000)
    speed = checks.add_parser("speed", help="time perft against another engine")
    speed.add_argument("peer")
    speed.add_argument("variants", nargs="+")
    speed.add_argument("--depth", type=int, default=6)
    args = parser.parse_args()
    if args.check == "counts":
        return check_counts(args.engine, args.folder)
    if args.check == "games":
        return check_games(args.engine, args.ini, args.variants, args.games)
    if args.check == "lichess":
        return check_lichess(args.engine, args.variants, args.games)
    return check_speed(args.engine, args.peer, args.variants, args.depth)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
