"""Reading and writing PGN."""

import gc
import gzip
import io
import random
import weakref
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn
import chess.variant
import pytest

import tabiya
from tabiya.pgn import Game, read_game, read_games


def random_game(rng: random.Random) -> str:
    board = rng.choice([chess.Board, chess.variant.CrazyhouseBoard, chess.variant.AtomicBoard])()
    while not board.is_game_over() and board.ply() < 60:
        board.push(rng.choice(list(board.legal_moves)))
    game = chess.pgn.Game.from_board(board)
    game.headers["SetUp"] = "1"
    game.headers["White"] = f"Réti {rng.random()}"
    for node in game.mainline():
        node.nags.add(rng.randrange(1, 20))
        node.set_clock(rng.randrange(9000) / 2)
        score = rng.choice([chess.engine.Cp, chess.engine.Mate])(rng.choice([-7, 3, 25]))
        node.set_eval(chess.engine.PovScore(score, True))
    return f"{game}\n\n"


def content(game: Any) -> object:
    nodes = [
        (
            it.move.uci(),
            it.san().removeprefix("P"),
            it.nags,
            it.comments,
            it.clock(),
            it.eval().relative.mate(),
        )
        + (it.eval().white().score(mate_score=1000),)
        for it in game.mainline()
    ]
    return (
        dict(game.headers),
        list(map(str, game.mainline_moves())),
        nodes,
        game.end().board().fen(),
    )


def test_games_are_read_and_written_as_python_chess_reads_them(tmp_path: Path) -> None:
    rng, path = random.Random(1), tmp_path / "games.pgn.gz"
    texts = [random_game(rng) for _ in range(40)]
    expected = [content(chess.pgn.read_game(io.StringIO(text))) for text in texts]
    path.write_bytes(gzip.compress("".join(texts).encode()))
    assert list(map(content, read_games(path))) == expected
    file = io.StringIO("".join(texts))
    games = list(iter(lambda: read_game(file), None))
    assert [content(chess.pgn.read_game(io.StringIO(str(it)))) for it in games] == expected


def test_variations_and_comments() -> None:
    (game,) = read_games(io.StringIO("{Hi} 1. e4 e5 ({Or} 1... c5 2. Nf3 (2. c3 {Alapin})) *"))
    [[sicilian, knight]] = game.mainline()[1].alternatives()
    [[alapin]] = knight.alternatives()
    assert (game.comments, sicilian.starting_comments) == (["Hi"], ["Or"])
    assert (alapin.san(), alapin.comments, alapin.clock()) == ("c3", ["Alapin"], None)
    assert list(map(str, alapin.board().move_stack)) == ["e2e4", "c7c5", "c2c3"]


def test_a_board_becomes_a_game_with_tags_to_edit() -> None:
    board = tabiya.variant.HordeBoard()
    board.push_san("a5")
    game = Game.from_board(board)
    game.headers["White"] = 'The "horde"'
    (again,) = read_games(io.StringIO(str(game)))
    assert again.headers == game.headers and again.end().board() == board


def test_the_games_after_a_faulty_one_are_still_read() -> None:
    text, errors = "1. e4 *\n\n1. e5 *\n\n1. d4 *", list[ValueError]()
    with pytest.raises(ValueError, match="line 3: game 2, move 1. e5"):
        list(read_games(io.StringIO(text)))
    assert len(list(read_games(io.StringIO(text), on_error=errors.append))) == 2
    assert len(errors) == 1


def test_encodings(tmp_path: Path) -> None:
    path = tmp_path / "old.pgn"
    path.write_bytes('[White "Réti"]\r\n1. Nf3 *'.encode("cp1252"))
    with pytest.raises(ValueError, match="not UTF-8; give its encoding"):
        next(read_games(path))
    with path.open("rb") as binary, path.open(encoding="cp1252") as text:
        for source in path, binary, text:
            assert next(read_games(source, encoding="cp1252")).headers["White"] == "Réti"


def test_sources_that_fail(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        read_games(tmp_path / "absent.pgn")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"1. e4 *")[:-9])
    with pytest.raises(ValueError, match="cut off"):
        list(read_games(tmp_path / "cut.gz"))
    file = io.StringIO("1. e4 *")
    games = read_games(file)
    file.close()
    with pytest.raises(ValueError, match="closed file"):
        next(games)


def test_read_game_follows_a_seek_and_lets_go_of_its_file() -> None:
    file = io.StringIO('[Round "1"]\n*\n[Round "2"]\n*')
    rounds = [read_game(file)]
    file.seek(0)
    rounds += [read_game(file), read_game(file), read_game(file)]
    assert [game and game.headers["Round"] for game in rounds] == ["1", "1", "2", None]
    reference = weakref.ref(file)
    del file
    gc.collect()
    assert reference() is None
