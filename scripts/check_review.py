#!/usr/bin/env python3
"""Compares the review with Lichess's.

Usage: check_review.py TABIYA GAMES.pgn
       check_review.py TABIYA PUZZLES.csv [even|odd]

With a Lichess database, it fails unless 90% of Lichess's blunders are a mistake or worse.
With Lichess's puzzles, it fails unless the review names the tactic of 80% of those that have one,
and Lichess agrees with 80% of its names. `even` and `odd` take half of the rows, counted from 0.
"""

import csv
import json
import re
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

# Lichess's themes, and the review's names for them.
TACTICS = {
    "hangingPiece": "hanging piece",
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered attack",
    "doubleCheck": "discovered attack",
    "trappedPiece": "trapped piece",
    "capturingDefender": "removed defender",
    "deflection": "removed defender",
    "backRankMate": "back-rank mate",
    "promotion": "promotion",
}
HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2)}


def faults_of(engine: str, games: list[str]) -> list[list[dict[str, Any]]]:
    command = [engine, "analyse", "-", "--json"]
    run = subprocess.run(
        command, input="\n\n".join(games), capture_output=True, text=True, check=True
    )
    return [json.loads(line)["faults"] for line in run.stdout.splitlines()]


def moves_of(game: str) -> list[str]:
    """The moves with their glyphs. The database has no variations."""
    movetext = re.sub(r"\{[^}]*\}", "", game.strip().split("\n\n")[-1])
    return [word for word in movetext.split() if word[0].isalpha()]


def check_games(engine: str, path: str) -> int:
    games = re.split(r"\n\n(?=\[Event )", Path(path).read_text(encoding="utf-8"))
    games = [game for game in games if any(move.endswith("??") for move in moves_of(game))]
    judged: list[tuple[str, bool]] = []
    for game, faults in zip(games, faults_of(engine, games), strict=True):
        serious = {fault["ply"] for fault in faults if fault["judgement"] != "inaccuracy"}
        judged += [(move, ply in serious) for ply, move in enumerate(moves_of(game), 1)]
    blunders = [found for move, found in judged if move.endswith("??")]
    unmarked = sum(found for move, found in judged if "?" not in move)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    print(f"{len(games)} games, {len(judged)} half-moves")
    print(f"A mistake or worse: {sum(blunders)} of {len(blunders)} blunders")
    print(f"Unmarked by Lichess, and a mistake or worse here: {unmarked}")
    print(f"{80 * seconds / len(judged):.1f} s of CPU time for 40 moves")
    return int(sum(blunders) < 0.9 * len(blunders))


def check_puzzles(engine: str, path: str, rows: slice) -> int:
    """A puzzle's first move is the mistake, and its themes are what that move allows."""
    with Path(path).open(encoding="utf-8-sig", newline="") as table:
        puzzles = list(csv.DictReader(table))[rows]
    games = [f'[FEN "{it["FEN"]}"]\n\n{it["Moves"].split()[0]} *' for it in puzzles]
    themed = named = agreed = 0
    for puzzle, faults in zip(puzzles, faults_of(engine, games), strict=True):
        theirs = {TACTICS[theme] for theme in puzzle["Themes"].split() if theme in TACTICS}
        ours = {fault["tactic"] for fault in faults if fault["tactic"] and not fault["missed"]}
        themed += bool(theirs)
        named += bool(ours)
        agreed += bool(ours & theirs)
    print(f"{len(puzzles)} puzzles")
    print(f"Lichess's tactic is named in {agreed} of the {themed} that have one")
    print(f"Lichess agrees with {agreed} of the {named} names")
    return int(agreed < 0.8 * max(themed, named))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [tabiya, file] if file.endswith(".csv"):
            sys.exit(check_puzzles(tabiya, file, slice(None)))
        case [tabiya, file, "even" | "odd" as half]:
            sys.exit(check_puzzles(tabiya, file, HALVES[half]))
        case [tabiya, file]:
            sys.exit(check_games(tabiya, file))
        case _:
            sys.exit(__doc__)
