"""A conversation with a UCI engine, for the other scripts."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Engine:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.commands, self.replies, self.pid = process.stdin, process.stdout, process.pid

    def ask(self, commands: str, last_word: str = "readyok") -> list[str]:
        """The replies up to the one that starts with `last_word`, which is the last of them."""
        print(commands, file=self.commands, flush=True)
        lines = []
        for line in self.replies:
            lines.append(line.strip())
            if line.startswith(last_word):
                return lines
        raise SystemExit(f"the engine ended before it said '{last_word}'")

    def divide(self, position: str, depth: int) -> dict[str, int]:
        lines = self.ask(f"position {position}\ngo perft {depth}", "Nodes searched")
        pairs = (line.partition(": ")[::2] for line in lines)
        return {move: int(count) for move, count in pairs if count.isdigit() and " " not in move}

    def describe(self, position: str) -> dict[str, str]:
        """The fields that `d` prints, such as Fen and Result."""
        lines = self.ask(f"position {position}\nd\nisready")
        return dict(line.partition(": ")[::2] for line in lines)


@contextmanager
def start(command: str, **options: str | int | Path | None) -> Iterator[Engine]:
    """Sets the options that are not None, in order."""
    pipe = subprocess.PIPE
    with subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, text=True) as process:
        engine = Engine(process)
        chosen = [(name, value) for name, value in options.items() if value is not None]
        settings = (f"setoption name {name} value {value}\n" for name, value in chosen)
        engine.ask(f"uci\n{''.join(settings)}isready")
        yield engine
        process.communicate("quit\n")
