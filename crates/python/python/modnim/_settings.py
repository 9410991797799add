"""The keywords that every call takes, and the display of its progress."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict

Path = str | os.PathLike[str]
#: A file with ``[rules]``, or the rules themselves: each signature with its options.
Rules = Path | Mapping[str, str | Sequence[str]]
Engine = Literal["auto", "search", "reference"]


class Progress(NamedTuple):
    """How far a call has come."""

    solved: int
    """The games that are done with."""
    queued: int
    """The games that have been asked for so far."""
    points: int
    """The points of the table that are decided."""


Reporter = bool | Callable[[Progress], object] | None


class Limits(TypedDict, total=False):
    """The keywords that every call takes. None of them changes an answer.

    Attributes:
        timeout: Seconds, or text such as ``"2h"``. What is left by then is undecided.
        memory: Bytes, or text such as ``"4GiB"``, besides what Python holds already.
        jobs: The number of threads; by default one for each core.
        engine: Which solvers fill in tables.
        store: A SQLite file that keeps the decided games, so that a later call goes on from them.
        progress: Whether to show progress, or a function that is told of it five times a second.
            By default it is shown in a terminal or a notebook, once a call has taken a second.
    """

    timeout: float | str | None
    memory: int | str | None
    jobs: int | None
    engine: Engine
    store: Path | None
    progress: Reporter


@dataclass
class Settings:
    """What the native module reads."""

    timeout: str | None
    memory: str | None
    jobs: str | None
    engine: str
    store: Path | None
    rules_file: Path | None
    rules_text: str | None
    report: Callable[[int, int, int], object] | None


class _Line:
    """Progress as one line of standard error, which is wiped at the end."""

    def __init__(self, delay: float) -> None:
        self.began = time.monotonic()
        self.delay = delay
        self.width = 0

    def __call__(self, progress: Progress) -> None:
        seconds = time.monotonic() - self.began
        if seconds >= self.delay:
            games = f"{progress.solved:,}/{progress.queued:,} games"
            self.write(f"{seconds:.0f}s  {games}  {progress.points:,} points")

    def write(self, text: str) -> None:
        if text or self.width:
            print(f"\r{text:{self.width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self.width = len(text)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def duration(seconds: float | str) -> str:
    """A time as the command line takes it."""
    return seconds if isinstance(seconds, str) else f"{round(float(seconds) * 1e6)}us"


def _toml(rules: Mapping[str, str | Sequence[str]]) -> str:
    def quoted(value: str | Sequence[str]) -> str:
        # JSON's strings and arrays are TOML's too.
        return json.dumps(value if isinstance(value, str) else list(value), ensure_ascii=False)

    return "[rules]\n" + "".join(f"{quoted(key)} = {quoted(rules[key])}\n" for key in rules)


@contextmanager
def settings(limits: Limits, rules: Rules | None = None) -> Iterator[Settings]:
    """The settings of one call, while it lasts."""
    for name in limits.keys() - Limits.__optional_keys__:
        raise TypeError(f"there is no keyword argument {name!r}")
    timeout, memory, jobs = limits.get("timeout"), limits.get("memory"), limits.get("jobs")
    progress = limits.get("progress")
    line = _Line(delay=1 if progress is None else 0)
    is_shown = _is_watched() if progress is None else progress
    tell = progress if callable(progress) else line if is_shown else None
    try:
        yield Settings(
            timeout=None if timeout is None else duration(timeout),
            memory=None if memory is None else str(memory),
            jobs=None if jobs is None else str(jobs),
            engine=limits.get("engine", "auto"),
            store=limits.get("store"),
            rules_file=None if isinstance(rules, Mapping) else rules,
            rules_text=_toml(rules) if isinstance(rules, Mapping) else None,
            report=None if tell is None else lambda *counts: tell(Progress(*counts)),
        )
    finally:
        line.write("")
