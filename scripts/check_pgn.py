#!/usr/bin/env python3
"""Check the PGN of `tabiya match` with python-chess and pgn-extract.

Both must read every game without complaint, every result must follow from the
board or from the Termination tag, and the totals must equal the match's JSON.
The exit status is 1 if anything disagrees.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.pgn

COMMENT = re.compile(r"(book|([+-]M\d+/\d+ |[+-]?\d+\.\d\d/\d+ )?[\d.]+s)(, .+)?")
RESULTS = ("1-0", "1/2-1/2", "0-1")


def read_games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            yield game


def result_on_board(board: chess.Board) -> str:
    """The result by the rules, with draws claimed as soon as they stand."""
    if board.is_game_over():
        return board.result()
    return "1/2-1/2" if board.is_repetition() or board.is_fifty_moves() else "*"


def problems_in(game: chess.pgn.Game) -> Iterator[str]:
    yield from map(str, game.errors)
    board = game.board()
    for node in game.mainline():
        comment = " ".join(" ".join(node.comments).split())
        if result_on_board(board) != "*" and not comment.startswith("book"):
            yield f"play goes on after the end, at move {board.fullmove_number}"
        if not COMMENT.fullmatch(comment):
            yield f"odd comment {comment!r}"
        board.push(node.move)

    result, termination = game.headers["Result"], game.headers.get("Termination")
    loss_for_mover = "0-1" if board.turn == chess.WHITE else "1-0"
    if termination == "normal":
        allowed = [result_on_board(board)]
    elif result_on_board(board) != "*":
        allowed = []
    elif termination == "time forfeit":
        cannot_mate = board.has_insufficient_material(not board.turn)
        allowed = ["1/2-1/2" if cannot_mate else loss_for_mover]
    else:
        allowed = list(RESULTS)
    if result not in allowed or result not in RESULTS:
        yield f"{result} ({termination}) does not fit {board.fen()}"


def problems_from_pgn_extract(path: Path, results: list[str]) -> Iterator[str]:
    search_path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
    program = shutil.which("pgn-extract", path=search_path)
    if program is None:
        sys.exit("pgn-extract is not installed")
    command = [program, "--quiet", "--nobadresults", str(path.resolve())]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    yield from run.stderr.splitlines()
    if re.findall(r'^\[Result "(.*)"\]$', run.stdout, re.MULTILINE) != results:
        yield "its games or results differ from python-chess's"


def verdict_for(player: str, game: chess.pgn.Game) -> str:
    result = game.headers["Result"]
    if result == "1/2-1/2":
        return "draws"
    return "wins" if (result == "1-0") == (game.headers["White"] == player) else "losses"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, help="the file written by --pgn")
    parser.add_argument("json", type=Path, help="the output of --json")
    arguments = parser.parse_args()
    summary = json.loads(arguments.json.read_text(encoding="utf-8"))

    problems: list[str] = []
    results: list[str] = []
    totals: Counter[str] = Counter()
    for game in read_games(arguments.pgn):
        problems += (f"game {game.headers['Round']}: {text}" for text in problems_in(game))
        results.append(game.headers["Result"])
        totals[verdict_for(summary["players"][0]["name"], game)] += 1
    problems += (
        f"pgn-extract: {text}" for text in problems_from_pgn_extract(arguments.pgn, results)
    )
    problems += (
        f"{totals[key]} {key} in the PGN, {summary[key]} in the JSON"
        for key in ("wins", "draws", "losses")
        if totals[key] != summary[key]
    )
    print(*problems, f"{len(results)} games, {len(problems)} problems", sep="\n")
    return 1 if problems or not results else 0


if __name__ == "__main__":
    sys.exit(main())
