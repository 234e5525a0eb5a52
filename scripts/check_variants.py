#!/usr/bin/env python3
"""Checks variants against Fairy-Stockfish and python-chess. Exits with 1 if anything differs."""

import argparse
import csv
import io
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from uci import Engine, start

LICHESS = ["3check", "kingofthehill", "racingkings", "horde", "antichess", "atomic", "crazyhouse"]


def check_counts(program: str, folder: Path) -> bool:
    with (folder / "perft.tsv").open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    matches = 0
    for row in rows:
        with start(
            program, VariantPath=folder / "variants.ini", UCI_Variant=row["variant"]
        ) as engine:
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
        with start(program, VariantPath=ini, UCI_Variant=variant) as engine:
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
        with start(program, UCI_Variant=variant) as engine:
            for _ in range(count):
                board = chess.variant.find_variant(variant)()
                wrong += follow_game(engine, board, rng)
                positions += board.ply() + 1
                games.append(str(chess.pgn.Game.from_board(board)))
        wrong += compare_pgn(program, games)
        print(f"{variant}: {count} games, {positions} positions, {wrong} differences", flush=True)
        differences += wrong
    return differences == 0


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
    args = parser.parse_args()
    if args.check == "counts":
        return check_counts(args.engine, args.folder)
    if args.check == "games":
        return check_games(args.engine, args.ini, args.variants, args.games)
    return check_lichess(args.engine, args.variants, args.games)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
