"""Reading games in PGN, with every move checked."""

import os
import weakref
from collections.abc import Callable, Iterator
from typing import IO, Any

from ._native import Game, Node, Reader

__all__ = ["Game", "Node", "read_game", "read_games"]


def read_games(
    source: str | os.PathLike[str] | IO[Any],
    *,
    encoding: str = "utf-8",
    on_error: Callable[[ValueError], object] | None = None,
) -> Iterator[Game]:
    """The games of an open file, or of a path, which may be that of an archive.

    A faulty game raises ValueError. With `on_error`, that gets the error and the reading goes on.
    """
    if isinstance(source, str | os.PathLike):
        reader = Reader(source, encoding)
    elif hasattr(source, "read"):
        reader = Reader(source.read, "utf-8" if isinstance(source.read(0), str) else encoding)
    else:
        raise TypeError(f"give a path or an open file, not {type(source).__name__}")
    return reader if on_error is None else _sound_games(reader, on_error)


def _sound_games(reader: Reader, on_error: Callable[[ValueError], object]) -> Iterator[Game]:
    while True:
        try:
            game = next(reader)
        except StopIteration:
            return
        except ValueError as error:
            on_error(error)
        else:
            yield game


# For each open file: its reader, which reads ahead, and the place where that left the file.
_readers: weakref.WeakKeyDictionary[IO[Any], tuple[Reader, int]] = weakref.WeakKeyDictionary()


def read_game(handle: IO[Any]) -> Game | None:
    """The next game of an open file, or None at its end. A faulty game raises ValueError."""
    reader, left_at = _readers.get(handle, (None, None))
    if reader is None or left_at != _place(handle):
        # A strong reference would keep the file open for ever.
        file = weakref.proxy(handle)
        reader = Reader(lambda size: file.read(size), "utf-8")
    try:
        return next(reader, None)
    finally:
        _readers[handle] = reader, _place(handle)


def _place(handle: IO[Any]) -> int:
    """It changes with a `seek`. A text file's own `tell` is slow."""
    return getattr(handle, "buffer", handle).tell() if handle.seekable() else 0
