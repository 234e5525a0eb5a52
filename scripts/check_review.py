#!/usr/bin/env python3
"""Compares the review with the marks in a Lichess database, and measures its CPU time.

Usage: check_review.py TABIYA GAMES.pgn
It fails unless 90% of Lichess's blunders are a mistake or worse.
"""

import json
import re
import resource
import subprocess
import sys
from pathlib import Path


def moves_of(game: str) -> list[str]:
    """The moves with their glyphs. The database has no variations."""
    movetext = re.sub(r"\{[^}]*\}", "", game.strip().split("\n\n")[-1])
    return [word for word in movetext.split() if word[0].isalpha()]


def main(engine: str, path: str) -> int:
    games = re.split(r"\n\n(?=\[Event )", Path(path).read_text(encoding="utf-8"))
    games = [game for game in games if any(move.endswith("??") for move in moves_of(game))]
    command = [engine, "analyse", "-", "--json"]
    run = subprocess.run(
        command, input="\n\n".join(games), capture_output=True, text=True, check=True
    )
    judged: list[tuple[str, bool]] = []
    for game, line in zip(games, run.stdout.splitlines(), strict=True):
        faults = json.loads(line)["faults"]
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


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2]))
