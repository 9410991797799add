from typing import final

from ._settings import Path, Settings

__all__ = ["VERSION", "Table", "guess", "main", "prove", "solve", "table", "verify"]

_Ranges = list[tuple[str, str]]
_Answer = tuple[str, str]

VERSION: str

@final
class Table:
    def export(self, format: str, renumber: bool) -> str: ...

def main(words: list[str]) -> int: ...
def solve(game: str, grundy: bool, line: bool, settings: Settings) -> _Answer: ...
def prove(game: str, grundy: bool, explain: bool, latex: bool, settings: Settings) -> _Answer: ...
def verify(path: Path, ranges: _Ranges, accept: bool, settings: Settings) -> _Answer: ...
def guess(
    expression: str,
    ranges: _Ranges,
    hypothesis: str | None,
    grundy: bool,
    strategy: bool,
    proof_time: str,
    settings: Settings,
) -> _Answer: ...
def table(
    expressions: list[str],
    ranges: _Ranges,
    hypothesis: str | None,
    grundy: bool,
    title: str | None,
    settings: Settings,
) -> tuple[Table, str, str]: ...
