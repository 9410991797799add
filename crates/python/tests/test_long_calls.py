"""Limits, Ctrl-C, other threads and progress. Each call here would never end by itself."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import modnim

ENDLESS = "Γ(17,101;999)"


def test_a_limit_leaves_the_answer_undecided() -> None:
    solution = modnim.solve(ENDLESS, timeout=0.1)
    assert (solution.outcome, solution.reason) == (None, "out of time")
    assert modnim.solve("nim(8000, 9000, 10000)", memory="32MiB").reason == "out of memory"
    assert "out of time" in (modnim.table("n", n=range(10**18), timeout="50ms").reason or "")


def test_the_memory_of_python_itself_does_not_count() -> None:
    held = bytearray(b"x") * (200 << 20)
    assert modnim.solve(ENDLESS, memory="128MiB", timeout=0.1).reason == "out of time"
    del held


def test_ctrl_c_stops_a_call_and_leaves_the_module_usable() -> None:
    # A thread that sends it can run only because the call has let go of the GIL.
    for _ in range(2):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            modnim.solve(ENDLESS)
        assert modnim.solve("Γ(3,5;17)").outcome == "N"


def test_progress_is_told_and_an_exception_from_it_stops_the_call(tmp_path: Path) -> None:
    def stop(progress: modnim.Progress) -> None:
        if progress.solved == 1:
            raise LookupError(progress)

    store = tmp_path / "games.db"
    with pytest.raises(LookupError, match="solved=1, queued=2"):
        modnim.table("Γ(17,101;n)", n=[11, 999], engine="search", store=store, progress=stop)
    merge = [sys.executable, "-m", "modnim", "merge", str(store), f"--store={store}.copy"]
    assert subprocess.check_output(merge, text=True).endswith(": 1 game added\n")


def test_progress_is_shown_only_where_it_is_wanted(capsys: pytest.CaptureFixture[str]) -> None:
    modnim.solve(ENDLESS, timeout=1.5, progress=False)
    assert capsys.readouterr().err == ""
    modnim.solve(ENDLESS, timeout=1.5, progress=True)
    shown = capsys.readouterr().err
    assert " games " in shown and shown.endswith(" \r")


def test_ctrl_c_ends_the_command_with_what_it_has_decided() -> None:
    words = [sys.executable, "-m", "modnim", "table", "n", "--range=n=1..10^18", "--format=csv"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert run.stdout and run.stdout.readline() == "n,value\n"
        run.send_signal(signal.SIGINT)
        notes = run.communicate()[1]
    assert run.returncode == 3
    assert "interrupted" in notes and "Traceback" not in notes


def test_a_timeout_has_unlisted_steps_tried() -> None:
    game = "Γ(1,2,-2;n)"
    assert "give a time-out" in (modnim.prove(game, grundy=True).reason or "")
    assert modnim.prove(game, grundy=True, timeout="1h").verdict == "proved"
