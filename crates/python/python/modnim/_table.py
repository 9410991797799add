"""Tables: rows for a program, and pictures for a reader."""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._errors import InputError

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

# A notebook is saved with its pictures, and its cells show their text in full.
_MOST_DRAWN = 20_000
_MOST_LINES = 60


def _exact(value: Any) -> Any:
    """A value of modnim's JSON, with tuples for its lists and a `Fraction` for "3/2"."""
    if isinstance(value, list):
        return tuple(map(_exact, value))
    return Fraction(value) if isinstance(value, str) and "/" in value else value


class Table(Sequence[Row]):
    """The rows of a table, each a dict of its parameters and its entries.

    Heaps and other lists are tuples, and an entry that is undecided is None.

    Attributes:
        columns: The parameters, then ``outcome`` (and ``grundy``), ``value``, or each expression.
        reason: What was first left undecided, and why. It is None if the table is whole.
    """

    __module__ = "modnim"

    def __init__(self, native: _native.Table, about: str, rows: str) -> None:
        fields = json.loads(about)
        self.columns: list[str] = fields["columns"]
        self.reason: str | None = fields["reason"]
        self._native = native
        self._rows = [tuple(map(_exact, row)) for row in json.loads(rows)]

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self._named(row) for row in self._rows[index]]
        return self._named(self._rows[index])

    def __iter__(self) -> Iterator[Row]:
        return map(self._named, self._rows)

    def _named(self, row: tuple[Any, ...]) -> Row:
        return dict(zip(self.columns, row, strict=True))

    def to_pandas(self) -> "pandas.DataFrame":
        """A data frame with a row for each point. What is undecided is a missing value."""
        import pandas

        def column(values: list[Any]) -> "pandas.Series[Any]":
            kinds = set(map(type, values))
            # Left to itself, pandas would round integers to floats to make room for a gap.
            if kinds == {int, type(None)}:
                return pandas.Series(pandas.array(values, dtype="Int64"))
            if kinds == {bool, type(None)}:
                return pandas.Series(pandas.array(values, dtype="boolean"))
            return pandas.Series(values)

        places = enumerate(self.columns)
        return pandas.DataFrame({name: column([r[i] for r in self._rows]) for i, name in places})

    def export(
        self,
        format: Literal["text", "markdown", "latex", "bfile", "svg"],
        *,
        renumber: bool = False,
    ) -> str:
        """The table as ``modnim table --format`` writes it. Nothing is solved again.

        Raises:
            InputError: If the format does not suit the table's size or shape.
        """
        return self._native.export(format, renumber)

    def __str__(self) -> str:
        try:
            text = self.export("text").rstrip()
        except InputError:
            text = f"{len(self):,} rows of {', '.join(self.columns)}"
        return "\n".join(filter(None, [text, self.reason]))

    def __repr__(self) -> str:
        lines = str(self).splitlines()
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 10 : -5] = [f"… ({len(self):,} rows in all)"]
        return "\n".join(lines)

    def _repr_svg_(self) -> str | None:
        try:
            return self.export("svg") if len(self) <= _MOST_DRAWN else None
        except InputError:
            return None
