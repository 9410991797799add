"""What the calls return. Attributes have the names of the command line's JSON fields."""

import copy
import inspect
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

from . import _drawing


class Result:
    """The fields of one result. One that it lacks is None, and `str` gives it in words."""

    def __init__(self, answer: tuple[str, str]) -> None:
        self._fields: dict[str, Any] = json.loads(answer[0])
        self._texts: dict[str, Any] = json.loads(answer[1])
        vars(self).update(dict.fromkeys(inspect.get_annotations(type(self))), **self._fields)

    def to_dict(self) -> dict[str, Any]:
        """The object that ``--format json`` prints."""
        return copy.deepcopy(self._fields)

    def __str__(self) -> str:
        return str(self._texts["text"])

    def __repr__(self) -> str:
        return str(self)


class Solution(Result):
    """What `solve` found. In a notebook, Kotzig's Nim is drawn with a game of best play."""

    __module__ = "modnim"

    game: str
    """The game, as modnim writes it."""
    outcome: Literal["P", "N"] | None
    """P if the second player wins, N if the first does, and None if that is undecided."""
    winning_moves: list[Any] | None
    """Steps, the heaps that are left, or the games to move to."""
    grundy: int | None
    """The Grundy value, if it was asked for."""
    line: list[Any] | None
    """The moves of a game of best play, if that was asked for."""
    reason: str | None
    """Why something is undecided."""

    def __init__(self, answer: tuple[str, str], with_a_line: Callable[[], "Solution"]) -> None:
        super().__init__(answer)
        self._with_a_line = with_a_line

    @cached_property
    def svg(self) -> str | None:
        """A picture of best play, for Kotzig's Nim.

        Without ``line=True`` that play is worked out now, and given up after two seconds.
        """
        lacks_a_line = self.outcome and "line" not in self._fields and self._texts["can_be_drawn"]
        svg: str | None = (self._with_a_line() if lacks_a_line else self)._texts["svg"]
        return svg

    def _repr_html_(self) -> str | None:
        return self.svg and _drawing.figure(str(self), self.svg)

    def __getstate__(self) -> dict[str, Any]:
        return {"svg": self.svg} | vars(self) | {"_with_a_line": None}


class Proof(Result):
    """What `prove` found. In a notebook, a periodic result is drawn with its period marked."""

    __module__ = "modnim"

    verdict: Literal["proved", "undecided"]
    """Whether every value of the parameters is settled."""
    statement: str | None
    """What is proved, as a sentence."""
    period: int | None
    """The least period, if the result is periodic."""
    start: int | None
    """The least value from which that period holds."""
    saltus: int | None
    """What the Grundy values gain in one period."""
    p_before: list[int] | None
    """The values below `start` at which the game is P."""
    p_residues: list[int] | None
    """The residues mod `period` at which it is P from `start` on."""
    illegal_before: list[int] | None
    """For a position after one step: the values below `start` at which that step is illegal."""
    illegal_residues: list[int] | None
    """The residues mod `period` at which it is illegal from `start` on."""
    grundy_before: list[int | None] | None
    """The Grundy values below `start`, if they were asked for; None after an illegal step."""
    grundy_by_residue: list[int | None] | None
    """The Grundy values from `start` on, for each residue mod `period`."""
    claim: str | None
    """The formula that is proved, for a game with several parameters."""
    states: int | None
    """The size of the automaton that settles such a game, where no formula was found."""
    explanation: str | None
    """The argument in words, if it was asked for."""
    reason: str | None
    """Why it is undecided."""

    @property
    def from_(self) -> int | None:
        """The least value of the parameter: the field ``from``, which is a keyword in Python."""
        return self._fields.get("from")

    @property
    def certificate(self) -> str | None:
        """The text that ``modnim check-proof`` checks."""
        return self._texts.get("certificate")

    @property
    def latex(self) -> str | None:
        """The theorem as a document for pdfLaTeX, if that was asked for and it has a formula."""
        return self._texts.get("latex")

    def _repr_html_(self) -> str | None:
        strip = _drawing.period(self._fields)
        return strip and _drawing.figure(str(self), strip)


class Report(Result):
    """What `verify` found."""

    __module__ = "modnim"

    file: str
    """The path of the conjecture file."""
    verdict: Literal["holds", "proved", "fails", "undecided", "table"]
    """``holds`` speaks of the ranges alone, and ``proved`` of what `scope` says."""
    scope: str
    """What the verdict covers, as a sentence."""
    checked: int
    """The number of points that met ``where`` and were decided."""
    counterexample: dict[str, Any] | None
    """The first point at which the claim is false."""
    perhaps_not_first: bool
    """Whether an undecided point comes before the counterexample."""
    remarks: list[str]
    """Sentences on why the claim says less than it seems to."""
    snapshot: Literal["matches", "written", "missing", "differs"] | None
    """How the result stands to its snapshot, for a file under ``conjectures/``."""
    best: str | None
    """How much a strategy leaves to perfect play."""
    losing_game: dict[str, Any] | None
    """The game that beats a strategy."""
    reason: str | None
    """What was first left undecided, and why."""

    @property
    def ok(self) -> bool:
        """Whether ``modnim verify`` would exit with 0: all is decided, expected and matching."""
        return bool(self._texts["ok"])

    @property
    def certificate(self) -> str | None:
        """For a proved claim, the text that ``modnim check-proof`` checks."""
        return self._texts.get("certificate")

    @property
    def latex(self) -> str:
        """The statement with its verdict, as a document for pdfLaTeX."""
        return str(self._texts["latex"])


class Guess(Result):
    """What `guess` found. `str` gives the conjecture file, or nothing if there is no pattern."""

    __module__ = "modnim"

    verdict: Literal["holds", "proved", "undecided"]
    """The verdict of the file, or ``undecided`` if there is none."""
    scope: str | None
    """What the verdict covers, as a sentence."""
    checked: int | None
    """The number of points that the file was checked at."""

    @property
    def ok(self) -> bool:
        """Whether the file covers the whole table."""
        return bool(self._texts["ok"])

    @property
    def notes(self) -> list[str]:
        """What the file is worth, and what it leaves out."""
        return list(self._texts["notes"])

    def __repr__(self) -> str:
        return str(self) + "\n".join(f"# {note}" for note in self.notes)
