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


class _Source:
    """An open file, which its reader reads ahead in but must not keep alive."""

    def __init__(self, file: IO[Any]) -> None:
        self.file = weakref.proxy(file)
        self.can_seek = file.seekable()
        self.left_at = self.place()

    def place(self) -> int:
        """It changes with a `seek`. A text file's own `tell` is slow."""
        return getattr(self.file, "buffer", self.file).tell() if self.can_seek else 0

    def __call__(self, size: int) -> str | bytes:
        chunk: str | bytes = self.file.read(size)
        self.left_at = self.place()
        return chunk


_readers: weakref.WeakKeyDictionary[IO[Any], tuple[_Source, Reader]] = weakref.WeakKeyDictionary()


def read_game(handle: IO[Any]) -> Game | None:
    """The next game of an open file, or None at its end. A faulty game raises ValueError."""
    known = _readers.get(handle)
    if known is None or known[0].left_at != known[0].place():
        source = _Source(handle)
        known = _readers[handle] = source, Reader(source, "utf-8")
    return next(known[1], None)
