"""Python's values as ranges of modnim's language."""

import numbers
import operator
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any, SupportsIndex

from ._errors import InputError

#: The values of a parameter: text such as ``"a+1..40"``, a ``range``, one integer, or a list of
#: integers or of tuples.
Range = str | SupportsIndex | Iterable[Any]

# modnim holds no longer list, and an iterator may have no end.
_MOST_ITEMS = 1_000_000


def written(given: Mapping[str, Range] | None, named: Mapping[str, Range]) -> list[tuple[str, str]]:
    """Each parameter with its range as text, in the order in which they were given."""
    return [
        (name, _range(name, values)) for name, values in [*(given or {}).items(), *named.items()]
    ]


def _range(name: str, values: Range) -> str:
    if isinstance(values, str):
        return values
    if isinstance(values, range) and values and values.step > 0:
        stride = f" by {values.step}" if values.step > 1 else ""
        return f"{values[0]}..{values[-1]}{stride}"
    return _value(name, values)


def _value(name: str, value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        items = list(islice(sorted(value) if isinstance(value, Set) else value, _MOST_ITEMS + 1))
        if len(items) > _MOST_ITEMS:
            raise InputError(f"`{name}` has more than {_MOST_ITEMS:,} values: give a `range`")
        return f"[{', '.join(_value(name, item) for item in items)}]"
    if isinstance(value, numbers.Rational) and not isinstance(value, numbers.Integral):
        # A Fraction, or a rational of Sage: both print as 3/2.
        return str(value)
    try:
        return str(operator.index(value))
    except TypeError:
        raise InputError(f"`{name}` cannot take {value!r}: its values must be exact") from None
