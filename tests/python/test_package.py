"""The program in the wheel, and the manual."""

import doctest
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tabiya

PROGRAM = [sys.executable, "-m", "tabiya"]


def test_the_program_speaks_uci_and_has_its_exit_status() -> None:
    done = subprocess.run(PROGRAM, input="uci\ngo depth 3\n", capture_output=True, text=True)
    assert re.match(f"(?s)id name Tabiya {tabiya.__version__}\n.*bestmove", done.stdout)
    assert done.returncode == 0
    assert subprocess.run([*PROGRAM, "pgn", "no such file"], capture_output=True).returncode == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal for one process")
def test_ctrl_c_ends_the_program() -> None:
    with subprocess.Popen(PROGRAM, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(b"go infinite\n")
        engine.stdin.flush()
        engine.stdout.readline()
        engine.send_signal(signal.SIGINT)
        assert engine.wait(timeout=30) == -signal.SIGINT


def test_the_sessions_of_the_manual() -> None:
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
    sessions = "\n".join(re.findall("(?s)```pycon\n(.*?)```", manual))
    test = doctest.DocTestParser().get_doctest(sessions, {}, "manual", None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert failed == 0 < tried
