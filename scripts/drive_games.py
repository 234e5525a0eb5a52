#!/usr/bin/env python3
"""Have python-chess drive an engine through whole clocked games.

This tests the engine with a client that shares no code with it. It counts each
side's illegal moves, hangs, crashes and time losses, and the exit status is 1
if the engine under test has any.
"""

import argparse
import asyncio
import random
import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import chess
import chess.engine

# An engine that has not moved this many seconds after its flag fell has hung.
HANG_SECONDS = 10
START_SECONDS = 60
OPENING_PLIES = 4
FAULTS = ("illegal moves", "hangs", "crashes", "time losses")


class Fault(Exception):
    """One of FAULTS, and its details."""


@dataclass
class Entrant:
    """An engine's command and options, and its record over all games."""

    command: str
    options: dict[str, str]
    record: Counter[str] = field(default_factory=Counter)


class Seat:
    """One process of an entrant, replaced after a fault."""

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self.transport: asyncio.SubprocessTransport | None = None
        self.engine: chess.engine.UciProtocol

    async def prepare(self) -> None:
        if self.transport is None:
            command = shlex.split(self.entrant.command)
            self.transport, self.engine = await chess.engine.UciProtocol.popen(command)
            await self.engine.initialize()
            await self.engine.configure(self.entrant.options)
        await self.engine.ping()

    async def move(
        self, board: chess.Board, limit: chess.engine.Limit, game: int, seconds: float
    ) -> chess.Move:
        try:
            play = self.engine.play(board, limit, game=game)
            move = (await asyncio.wait_for(play, seconds + HANG_SECONDS)).move
        except TimeoutError as error:
            raise Fault("hangs", "no bestmove") from error
        except chess.engine.EngineTerminatedError as error:
            raise Fault("crashes", error) from error
        except chess.engine.EngineError as error:
            raise Fault("illegal moves", error) from error
        if move is None or move not in board.legal_moves:
            raise Fault("illegal moves", move)
        return move

    async def close(self) -> None:
        if self.transport is not None:
            self.transport.close()
            self.transport = None
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(self.engine.returncode), HANG_SECONDS)


def opening(seed: str, chess960: bool) -> chess.Board:
    rng = random.Random(seed)
    while True:
        board = chess.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chess.Board()
        while board.ply() < OPENING_PLIES and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        if not board.is_game_over():
            return board


async def play_game(
    white: Seat, black: Seat, board: chess.Board, game: int, base: float, increment: float
) -> chess.Color | None:
    """Play one game and return its winner. A fault loses it."""
    clocks = {chess.WHITE: base, chess.BLACK: base}
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        side = board.turn
        seat = white if side == chess.WHITE else black
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=increment,
            black_inc=increment,
        )
        started = time.monotonic()
        try:
            move = await seat.move(board, limit, game, clocks[side])
            clocks[side] -= time.monotonic() - started
            if clocks[side] <= 0:
                raise Fault("time losses", f"{-clocks[side]:.3f} s late")
        except Fault as fault:
            kind, details = fault.args
            place = f"game {game + 1}, {board.fen()}"
            print(f"{place}: {seat.entrant.command}: {kind}: {details}", file=sys.stderr)
            seat.entrant.record[kind] += 1
            await seat.close()
            return not side
        clocks[side] += increment
        board.push(move)
    return (not board.turn) if board.is_checkmate() else None


async def play_games(
    entrants: list[Entrant], games: Iterator[int], arguments: argparse.Namespace
) -> None:
    """Play games from the shared iterator, with one process for each entrant."""
    seats = [Seat(entrant) for entrant in entrants]
    base, increment = arguments.tc
    try:
        for game in games:
            for seat in seats:
                await asyncio.wait_for(seat.prepare(), START_SECONDS)
            white, black = seats[game % 2], seats[1 - game % 2]
            board = opening(f"{arguments.seed}/{game // 2}", arguments.chess960)
            winner = await play_game(white, black, board, game, base, increment)
            for seat, color in (white, chess.WHITE), (black, chess.BLACK):
                verdict = "draws" if winner is None else "wins" if winner == color else "losses"
                seat.entrant.record[verdict] += 1
    finally:
        for seat in seats:
            await seat.close()


async def play_match(entrants: list[Entrant], arguments: argparse.Namespace) -> None:
    games = iter(range(arguments.games))
    tables = (play_games(entrants, games, arguments) for _ in range(arguments.concurrency))
    await asyncio.gather(*tables)


def time_control(text: str) -> tuple[float, float]:
    base, _, increment = text.partition("+")
    return float(base), float(increment or 0)


def option(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the command of the engine under test")
    parser.add_argument("opponent", help="the command of its opponent")
    parser.add_argument("--games", type=positive, default=10)
    parser.add_argument("--tc", type=time_control, default="2+0.02", metavar="BASE+INC")
    parser.add_argument("--concurrency", type=positive, default=1)
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    for flag in "--option", "--opponent-option":
        parser.add_argument(flag, type=option, action="append", default=[], metavar="NAME=VALUE")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    entrants = [
        Entrant(arguments.engine, dict(arguments.option)),
        Entrant(arguments.opponent, dict(arguments.opponent_option)),
    ]
    status = 0
    try:
        asyncio.run(play_match(entrants, arguments))
    except (OSError, chess.engine.EngineError) as error:
        print(f"error: an engine is not ready to play: {error!r}", file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    for entrant in entrants:
        counts = (f"{key} {entrant.record[key]}" for key in ("wins", "draws", "losses", *FAULTS))
        print(f"{entrant.command}: {', '.join(counts)}")
    return status or int(any(entrants[0].record[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
