#!/usr/bin/env python3
"""Checks `tabiya pgn` on a folder of PGN files against its expected.tsv and python-chess.

Usage: compare_pgn.py TABIYA FOLDER
"""

import csv
import io
import logging
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

Row = dict[str, str]
FAULT = re.compile(r":\d+: game (\d+)\b.*?(?:\(position (.*)\))?$", re.MULTILINE)


def convert(tabiya: str, path: Path, form: str) -> tuple[str, dict[int, str]]:
    """The output, and the position at which each faulty game stopped."""
    # Only a form that shows text needs the file decoded.
    text = decode(path.read_bytes()) if form == "pgn" else None
    command = [tabiya, "pgn", str(path) if text is None else "-", "--to", form]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return done.stdout, {int(game): fen for game, fen in FAULT.findall(done.stderr)}


def check_table(tabiya: str, path: Path, rows: list[Row]) -> Iterator[str]:
    """Yields each game's difference from its row, or "" if there is none."""
    fens, faults = convert(tabiya, path, "fen")
    commands, _ = convert(tabiya, path, "uci")
    plies = [len(line.partition(" moves ")[2].split()) for line in commands.splitlines()]
    games = [(str(count), fen) for count, fen in zip(plies, fens.splitlines(), strict=True)]
    for number, fen in sorted(faults.items()):
        games.insert(number - 1, ("faulty", fen))

    rows = [row for row in rows if not row["note"].startswith("artefact: not a game")]
    if recount := re.match(r"artefact: the file holds (\d+) games", rows[-1]["note"]):
        rows = rows[-1:] * int(recount[1])
    if len(games) != len(rows):
        yield f"{len(games)} games instead of {len(rows)}"
    for row, game in zip(rows, games, strict=False):
        if row["note"].startswith("error: unsupported variant"):
            yield f"game {row['game']} is faulty" if game[0] == "faulty" else ""
            continue
        is_faulty = row["note"].startswith("error")
        expected = ("faulty" if is_faulty else row["plies"], row["final_fen"])
        yield "" if game == expected else f"game {row['game']}: {game} instead of {expected}"


def decode(data: bytes) -> str:
    """UTF-8, in which any stray byte is Windows-1252."""
    text = data.decode("utf-8-sig", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda m: bytes([ord(m[0]) & 255]).decode("cp1252"), text)


def read_games(text: str) -> list[chess.pgn.Game]:
    stream = io.StringIO(text, newline=None)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def comments(found: str | list[str] | None) -> list[str]:
    """Comments without the space at their ends. Releases of python-chess hold them differently."""
    return [text.strip() for text in ([found] if isinstance(found, str) else found or [])]


def tree(game: chess.pgn.Game) -> list[object]:
    """Everything that python-chess knows of a game. It leaves escapes in tags, so they go here."""
    tags = {name: re.sub(r'\\([\\"])', r"\1", value) for name, value in game.headers.items()}
    nodes: list[object] = [tags]
    stack: list[chess.pgn.GameNode] = [game]
    while stack:
        node = stack.pop()
        notes = [comments(value) for name, value in sorted(vars(node).items()) if "comment" in name]
        nodes.append((node.move, node.nags, notes, len(node.variations)))
        stack.extend(node.variations)
    return nodes


def check_trees(tabiya: str, path: Path, rows: list[Row]) -> Iterator[str]:
    """Yields whether python-chess reads each rewritten game as it reads the original."""
    if rows[-1]["note"].startswith("artefact: the file holds"):
        return
    # python-chess would drop a tag whose value ends in a lone backslash.
    text = re.sub(r'(?<!\\)\\"\](?=\r?\n)', r'\\\\"]', decode(path.read_bytes()))
    originals = zip(rows, read_games(text), strict=True)
    lost = ("artefact", "error: illegal")
    kept = [(row, game) for row, game in originals if not row["note"].startswith(lost)]
    rewritten = read_games(convert(tabiya, path, "pgn")[0])
    for (row, old), new in zip(kept, rewritten, strict=True):
        if not old.errors:
            pairs = zip(tree(old), tree(new), strict=False)
            yield next((f"game {row['game']}: {a} became {b}" for a, b in pairs if a != b), "")


def is_cut_off(path: Path) -> bool:
    """Whether the last game's tags give a result that its moves lack. python-chess allows that."""
    text = decode(path.read_bytes())
    tags = list(re.finditer(r'\[Result "(.*?)"\]', text))
    return bool(tags) and tags[-1][1] != "*" and tags[-1][1] not in text[tags[-1].end() :]


def main(tabiya: str, folder: Path) -> bool:
    logging.getLogger("chess.pgn").disabled = True
    files: dict[str, list[Row]] = defaultdict(list)
    with (folder / "expected.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            files[row["file"]].append(row)
    for name, rows in files.items():
        if is_cut_off(folder / name):
            rows[-1] |= {"note": "error: illegal ending", "final_fen": ""}
    all_agree = True
    for title, check in (("expected.tsv", check_table), ("python-chess trees", check_trees)):
        games = [
            (name, difference)
            for name, rows in files.items()
            for difference in check(tabiya, folder / name, rows)
        ]
        wrong = [f"{name}: {difference}" for name, difference in games if difference]
        print(*wrong, f"{title}: {len(games) - len(wrong)} of {len(games)} games agree", sep="\n")
        all_agree &= not wrong
    return all_agree


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(0 if main(sys.argv[1], Path(sys.argv[2])) else 1)
