"""HTML for notebooks. Colours come from the page, so that a dark theme suits it too."""

from html import escape
from typing import Any

# The most values that are drawn, and the most in one row.
_MOST = 400
_ROW = 24


def figure(text: str, picture: str) -> str:
    """`text` as it is, above the markup `picture`."""
    return f'<div><pre style="white-space:pre-wrap">{escape(text)}</pre>{picture}</div>'


def period(proof: dict[str, Any]) -> str | None:
    """The outcomes or Grundy values of a periodic result, to the end of the first period."""
    least, start, length = proof.get("from"), proof.get("start"), proof.get("period")
    if least is None or start is None or length is None or start + length - least > _MOST:
        return None
    before, cycle = range(least, start), range(start, start + length)
    if "grundy_by_residue" in proof:
        entries = proof["grundy_before"] + [proof["grundy_by_residue"][n % length] for n in cycle]
    elif "p_residues" in proof:
        entries = ["P" if n in proof["p_before"] else "N" for n in before]
        entries += ["P" if n % length in proof["p_residues"] else "N" for n in cycle]
    else:
        return None

    def cell(n: int, entry: object) -> str:
        key, part = (n % length, "residues") if n in cycle else (n, "before")
        if key in proof.get(f"illegal_{part}", ()):
            entry = "·"
        rule = "currentColor" if n in cycle else "transparent"
        shade = "background:#4a90d955;font-weight:bold;" if entry in ("P", 0) else ""
        style = f"min-width:2em;padding:2px;text-align:center;border-bottom:3px solid {rule}"
        return f'<div style="{shade}{style}"><small>{n}</small><br>{entry}</div>'

    cells = "".join(cell(n, entry) for n, entry in enumerate(entries, least))
    style = f"display:flex;flex-wrap:wrap;row-gap:6px;max-width:{_ROW * 2.4:.0f}em"
    return f'<div style="{style}">{cells}</div><p>The underlined part repeats for ever.</p>'
