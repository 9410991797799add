"""Checks, refutes and proves conjectures about impartial games.

>>> import modnim
>>> modnim.solve("Γ(3,5;17)").outcome
'N'
>>> modnim.prove("Γ(3,5;n)").period
2

Games and claims are written in modnim's own language; Γ may be typed as ``kotzig``. Every call
takes the keywords of `Limits`. What is out of reach is undecided, never an exception, and bad input
raises `InputError`. A call lets other threads run, and Ctrl-C stops it.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import _native, _ranges
from ._errors import InputError
from ._ranges import Range
from ._results import Guess, Proof, Report, Solution
from ._settings import Engine, Limits, Path, Progress, Reporter, Rules, duration, settings
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = _native.VERSION
__all__ = [
    "Guess",
    "InputError",
    "Limits",
    "Progress",
    "Proof",
    "Report",
    "Solution",
    "Table",
    "guess",
    "prove",
    "solve",
    "table",
    "verify",
]


def solve(
    game: str,
    *,
    grundy: bool = False,
    line: bool = False,
    rules: Rules | None = None,
    **limits: Unpack[Limits],
) -> Solution:
    """The outcome and the winning moves of one game.

    Args:
        game: Such as ``"Γ(2,3;20)"`` or ``"wythoff(3, 5) + nim(2)"``.
        grundy: Whether to find its Grundy value too.
        line: Whether to find a game of best play too.
        rules: A file with ``[rules]``, or a dict of them.

    >>> solve("take(7)", rules={"take(n)": "take(n - k) for k in 1..3"}).winning_moves
    ['take(4)']
    """

    def with_a_line() -> Solution:
        hurried: Limits = {**limits, "timeout": 2, "progress": False}
        return solve(game, line=True, rules=rules, **hurried)

    with settings(limits, rules) as given:
        return Solution(_native.solve(game, grundy, line, given), with_a_line)


def table(
    expression: str | Sequence[str] | Path,
    ranges: Mapping[str, Range] | None = None,
    /,
    *,
    where: str | None = None,
    grundy: bool = False,
    title: str | None = None,
    rules: Rules | None = None,
    timeout: float | str | None = None,
    memory: int | str | None = None,
    jobs: int | None = None,
    engine: Engine = "auto",
    store: Path | None = None,
    progress: Reporter = None,
    **named: Range,
) -> Table:
    """The outcomes of a game, or the values of a number, over some ranges.

    Args:
        expression: A game or a number; a list of them, for a column each; or a conjecture file.
        ranges: For parameters whose names are taken by a keyword. They come first.
        where: The points at which this is false are left out.
        grundy: Whether to find Grundy values too.
        title: A title for pictures and documents.
        rules: A file with ``[rules]``, or a dict of them.
        named: The range of each parameter. Text such as ``"a+1..40"`` includes both ends, and may
            use earlier parameters; a ``range`` leaves out its end, as ever.

    >>> [row["n"] for row in table("Γ(1,2;n)", n=range(1, 20)) if row["outcome"] == "P"]
    [1, 3, 7]
    """
    several = [expression] if isinstance(expression, str | os.PathLike) else expression
    expressions = [os.fspath(each) for each in several]
    limits = Limits(
        timeout=timeout, memory=memory, jobs=jobs, engine=engine, store=store, progress=progress
    )
    with settings(limits, rules) as given:
        written = _ranges.written(ranges, named)
        return Table(*_native.table(expressions, written, where, grundy, title, given))


def prove(
    game: str,
    *,
    grundy: bool = False,
    explain: bool = False,
    latex: bool = False,
    rules: Rules | None = None,
    **limits: Unpack[Limits],
) -> Proof:
    """Settles a family of games for all values of its parameters, by a checked certificate.

    Args:
        game: Such as ``"Γ(3,5;n)"``, ``"octal(0.77; n)"`` or ``"wythoff(x, y)"``.
        grundy: Whether to settle its Grundy values, and not only its outcomes.
        explain: Whether ``str`` of the result gives the argument in words too.
        latex: Whether to set the result as a theorem, which may take a search for its formula.
        rules: A file with ``[rules]``, or a dict of them.

    >>> proof = prove("Γ(1,3;n)")
    >>> proof.verdict, proof.period, proof.p_residues
    ('proved', 6, [1, 3])
    """
    with settings(limits, rules) as given:
        return Proof(_native.prove(game, grundy, explain, latex, given))


def verify(
    path: Path,
    ranges: Mapping[str, Range] | None = None,
    /,
    *,
    accept: bool = False,
    timeout: float | str | None = None,
    memory: int | str | None = None,
    jobs: int | None = None,
    engine: Engine = "auto",
    store: Path | None = None,
    progress: Reporter = None,
    **named: Range,
) -> Report:
    """Checks one conjecture file, and compares its snapshot as ``modnim verify`` does.

    A claim that is false raises nothing: look at the `Report.verdict`, or at `Report.ok`.

    Args:
        path: The file. It is run even if it says ``slow = true``.
        ranges: For parameters whose names are taken by a keyword.
        accept: Whether to write the snapshot, if the verdict is the expected one.
        named: Ranges in place of the file's own. With any, no snapshot is read or written.
    """
    limits = Limits(
        timeout=timeout, memory=memory, jobs=jobs, engine=engine, store=store, progress=progress
    )
    with settings(limits) as given:
        return Report(_native.verify(path, _ranges.written(ranges, named), accept, given))


def guess(
    expression: Path,
    ranges: Mapping[str, Range] | None = None,
    /,
    *,
    where: str | None = None,
    grundy: bool = False,
    strategy: bool = False,
    proof_time: float | str = 30,
    rules: Rules | None = None,
    timeout: float | str | None = None,
    memory: int | str | None = None,
    jobs: int | None = None,
    engine: Engine = "auto",
    store: Path | None = None,
    progress: Reporter = None,
    **named: Range,
) -> Guess:
    """A conjecture file that fits a table, proved where that is within reach.

    The arguments are those of `table`, for one expression. The pattern runs along the last range.

    Args:
        strategy: Look for a short rule that wins a game of Kotzig's Nim at every point.
        proof_time: How long to try for the proof of one row; 0 only fits the table.

    >>> guess("Γ(1,3;n)", n="1..60").verdict
    'proved'
    """
    limits = Limits(
        timeout=timeout, memory=memory, jobs=jobs, engine=engine, store=store, progress=progress
    )
    with settings(limits, rules) as given:
        written, time = _ranges.written(ranges, named), duration(proof_time)
        text = os.fspath(expression)
        return Guess(_native.guess(text, written, where, grundy, strategy, time, given))
