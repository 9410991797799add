"""The installed package gives what the command line does, in Python's types."""

import doctest
import inspect
import json
import pickle
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import nbclient
import nbformat
import pandas
import pytest

import modnim

PACKAGE = Path(__file__).parent.parent
CLAIM = 'game = "Γ(1, 3; n)"\nclaim = "P <=> n ≡ 1, 3 (mod 6)"\nprove = "n"\nrange.n = "1..9"'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def command(*words: str) -> subprocess.CompletedProcess[str]:
    program = Path(sys.executable).with_name("modnim")
    return subprocess.run([program, *words], capture_output=True, encoding="utf-8")


def written(name: str, text: str) -> Path:
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def test_results_have_the_fields_and_words_of_the_command_line() -> None:
    written("false.toml", CLAIM.replace("1, 3 (", "1 ("))
    for result, words in [
        (modnim.solve("Γ(3,5;17)", grundy=True, line=True), "solve Γ(3,5;17) --grundy --line"),
        (modnim.prove("Γ(3,5;n)", grundy=True), "prove Γ(3,5;n) --grundy"),
        (modnim.prove("octal(0.77;n)", grundy=True), "prove octal(0.77;n) --grundy"),
        (modnim.verify("false.toml"), "verify false.toml"),
    ]:
        fields = json.loads(command(*words.split(), "--format=json").stdout)
        assert result.to_dict() == fields
        assert {name: getattr(result, name) for name in fields} == fields
        assert set(fields) - {"from"} <= set(inspect.get_annotations(type(result)))
        assert str(result).splitlines()[-1].strip() in command(*words.split()).stdout
        assert pickle.loads(pickle.dumps(result)).to_dict() == fields


def test_the_command_keeps_its_exit_codes() -> None:
    assert command("--version").stdout == f"modnim {modnim.__version__}\n"
    assert command("solve", "Γ(").returncode == 2
    assert command("solve", "Γ(17,101;1000)", "--timeout=0s").returncode == 3


def test_a_guess_is_a_file_that_is_proved_and_locked_in() -> None:
    path = written("conjectures/mine.toml", str(modnim.guess("Γ(1,4;n)", n="1..100")))
    report = modnim.verify(path)
    assert (report.verdict, report.snapshot, report.ok) == ("proved", "missing", False)
    assert modnim.verify(path, accept=True).snapshot == "written"
    assert modnim.verify(path).ok
    assert modnim.verify(path, n=range(1, 6)).checked == 5
    assert r"\begin{theorem}" in report.latex
    for certificate in [report.certificate, modnim.prove("Γ(1,3;n)").certificate]:
        assert command("check-proof", str(written("proof", certificate or ""))).returncode == 0

    nothing = modnim.guess("if is_prime(n) then n else 0", n="1..40")
    assert (str(nothing), nothing.verdict, nothing.ok) == ("", "undecided", False)


def test_a_board_with_no_legal_opening_is_not_drawn_as_won() -> None:
    proof = modnim.prove("after(Γ(1,4;n),[4])")
    assert proof.illegal_before == [4]
    assert "<small>4</small><br>·" in (proof._repr_html_() or "")


def test_a_strategy_is_guessed() -> None:
    found = modnim.guess("Γ(2,3;n)", n="4..40 by 5", strategy=True)
    assert found.ok
    assert 'play   = "if turn == 1 or last == 3 then 2 else 3"' in str(found)
    with pytest.raises(modnim.InputError):
        modnim.guess("Γ(2,3;n)", n="4..40", strategy=True, grundy=True)


@pytest.mark.parametrize(
    ("given", "values"),
    [
        (range(2, 5), [2, 3, 4]),
        (range(-3, 7, 4), [-3, 1, 5]),
        ("2..4", [2, 3, 4]),
        (7, [7]),
        ({9, 1}, [1, 9]),
        (pandas.Series([3, 5]), [3, 5]),
        ((n * n for n in [1, 2]), [1, 4]),
        ([(1, 2), (3, 4)], [(1, 2), (3, 4)]),
    ],
)
def test_a_range_means_what_it_does_in_python(given: Any, values: list[Any]) -> None:
    assert [row["x"] for row in modnim.table("0", x=given)] == values


def test_a_table_has_exact_values() -> None:
    table = modnim.table("store / 2", {"store": [3, 4]})
    assert list(table) == [{"store": 3, "value": Fraction(3, 2)}, {"store": 4, "value": 2}]
    both = modnim.table(["nim(n, 1)", "n > 1"], n="1..3", where="n != 2")
    assert both[-1] == {"n": 3, "nim(n, 1)": "N", "n > 1": True}
    assert len(both) == 2


def test_pandas_gets_heaps_as_tuples_and_gaps_for_what_is_undecided() -> None:
    heaps = modnim.table("nim(h)", h="heaps(2, 0..1)").to_pandas()
    assert heaps[heaps.outcome == "P"].h.tolist() == [(0, 0), (1, 1)]

    table = modnim.table("Γ(17,101;n)", n=[2, 5003], grundy=True)
    assert table[1] == {"n": 5003, "outcome": None, "grundy": None}
    assert "n=5003" in (table.reason or "")
    frame = table.to_pandas()
    assert frame.isna().to_numpy().tolist() == [[False] * 3, [False, True, True]]
    large = modnim.table("10^17 + 1 + grundy(Γ(17,101;n))", n=[1, 5003]).to_pandas()
    assert large["value"].dropna().tolist() == [10**17 + 1]


def test_a_table_is_exported_as_on_the_command_line() -> None:
    table = modnim.table("n^2", n="3..5")
    words = ["table", "n^2", "--range=n=3..5", "--format"]
    assert table.export("latex") == command(*words, "latex").stdout
    assert table.export("bfile", renumber=True) == command(*words, "bfile", "--renumber").stdout
    assert len(repr(modnim.table("n", n=range(10_000))).splitlines()) < 60


def test_rules_come_from_a_dict_or_a_file() -> None:
    rules = {"take(n)": ["take(n - 1)", 'octal("0.3"; n - 2)']}
    path = written("rules.toml", f"[rules]\n'take(n)' = {json.dumps(rules['take(n)'])}")
    assert modnim.solve("take(2)", rules=rules, grundy=True).grundy == 2
    assert modnim.table("take(n)", n=2, rules=path, grundy=True)[0]["grundy"] == 2


def test_bad_input_is_underlined() -> None:
    with pytest.raises(modnim.InputError, match=r"\^") as raised:
        modnim.verify(written("bad.toml", CLAIM.replace("P <=>", "Q <=>")))
    assert raised.value.line == 2
    assert "`Q`" in raised.value.message
    assert pickle.loads(pickle.dumps(raised.value)).line == 2


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"n": [0.5]}, "must be exact"),
        ({"n": range(0)}, "no point"),
        ({"n": 1, "timeout": -1}, "`timeout`"),
        ({"n": 1, "memory": 0}, "`memory`"),
        ({"n": 1, "jobs": 0}, "`jobs`"),
        ({"n": 1, "engine": "fast"}, "no engine"),
        ({"n": 1, "rules": "nowhere.toml"}, "nowhere.toml"),
    ],
)
def test_a_bad_keyword_is_named(keywords: dict[str, Any], said: str) -> None:
    with pytest.raises(modnim.InputError, match=said):
        modnim.table("n", **keywords)


def test_a_misspelt_keyword_is_not_ignored() -> None:
    with pytest.raises(TypeError, match="timout"):
        modnim.solve("nim(1)", timout=1)  # type: ignore[call-arg]
    with pytest.raises(modnim.InputError, match="timout"):
        modnim.verify(written("a.toml", CLAIM), timout=1)


def test_text_stays_text_in_a_drawing() -> None:
    title = "<script>alert(1)</script> & co"
    picture = modnim.table("Γ(1,a;n)", a="2..3", n="1..9", title=title)._repr_svg_()
    assert title in "".join(ElementTree.fromstring(picture or "").itertext())


def test_a_proof_is_drawn_with_the_values_of_the_table() -> None:
    for game, grundy in [
        ("Γ(3,5;n)", False),
        ("octal(0.77;n)", True),
        ("subtraction(2,4,7;n)", False),
    ]:
        drawing = modnim.prove(game, grundy=grundy)._repr_html_() or ""
        cells = re.findall(r"<small>(\d+)</small><br>(\w+)", drawing)
        rows = modnim.table(game, n=[int(n) for n, _ in cells], grundy=grundy)
        assert cells == [(str(r["n"]), str(r["grundy" if grundy else "outcome"])) for r in rows]


def test_the_examples_in_the_docstrings_and_the_manual_are_true() -> None:
    manual = (PACKAGE / "../../docs/python.md").read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    page = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    for results in [doctest.testmod(modnim), doctest.DocTestRunner().run(page)]:
        assert results.attempted and not results.failed


def test_the_notebook_runs_and_draws() -> None:
    path = PACKAGE / "examples/a-game-of-your-own.ipynb"
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    nbclient.NotebookClient(notebook).execute()
    shown = [
        out.data for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]
    assert sum("image/svg+xml" in data for data in shown) == 2
    pages = [data.get("text/html", "") for data in shown]
    assert any("<svg" in page for page in pages)
    assert any("repeats for ever" in page for page in pages)
