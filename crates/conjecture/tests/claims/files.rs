//! Files as people type and save them.

use modnim_conjecture::{Conjecture, Verdict};

use crate::{assert_refused, check, file};

const CLEAN: &str =
    "game = \"Γ(a, 2; n)\"\nclaim = \"P <=> n in {1, 3}\"\n[range]\na = 1\nn = \"1..9\"\n";

#[test]
fn other_ways_to_write_a_file_give_the_same_result() {
    let clean = check(CLEAN);
    assert_eq!(clean.counterexample.as_deref(), Some("a=1 n=7"));
    for text in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace('"', "'"),
        CLEAN.replace("<=> ", "<=>\r\n  ").replace('"', "\"\"\""),
        CLEAN.replace("1..9", "1..=9").trim_end().to_owned(),
        CLEAN.replace("\"1..9\"", "[9, 8, 7, 6, 5, 4, 3, 2, 1, 1]"),
        "range = { a = 1, n = '1..9' }\nclaim = 'P <=> n in {1, 3}'\ngame = 'Γ(a, 2; n)'"
            .to_owned(),
        "range.a = 1\ngame = 'Γ(a, 2; n)'\nrange.n = '1..9'\nclaim = 'P <=> n in {1, 3}'"
            .to_owned(),
    ] {
        let other = check(&text);
        assert_eq!(
            (&other.rows, &other.counterexample),
            (&clean.rows, &clean.counterexample),
            "{text:?}"
        );
    }
}

#[test]
fn a_mistake_is_named_with_its_fix() {
    let with = |old, new| CLEAN.replace(old, new);
    assert_refused([
        (with("claim", "cliam"), "did you mean `claim`?"),
        (with("[range]", "[ranges]"), "did you mean `range`?"),
        (with("[range]\n", ""), "goes under `[range]`"),
        (format!("{CLEAN}prove = 'n'"), "stands below `[range]`"),
        (
            format!("{CLEAN}[define]\nwhere = 'odd(n)'"),
            "stands below `[define]`",
        ),
        (
            with("claim = \"P <=> n in {1, 3}\"", "prove = 'n'"),
            "needs a `claim`",
        ),
        (
            with("claim = \"P <=> n in {1, 3}\"", "expect = 'fails'"),
            "needs a `claim`",
        ),
        (format!("prove = 'k'\n{CLEAN}"), "no parameter `k`"),
        (format!("value = '1'\n{CLEAN}"), "not both"),
        (format!("status = 'lemma'\n{CLEAN}"), "theorem"),
        (format!("claim = 'P'\n{CLEAN}"), "each key once"),
        (with("\"1..9\"", "“1..9”"), "curly quotes"),
        (with("\"1..9\"", "1..9"), "in quotes"),
        (with("1..9", "1-9"), "`1..9`"),
        (with("1..9", "9..1"), "no point"),
        (with("1..9", "1..9 by 0"), "by 0"),
        (with("a = 1", "a = 1.5"), "float"),
        (with("a = 1", "a = '1..n'"), "no value yet"),
        (with("a = 1", "a = 1\nN = 1"), "reserved"),
        (with("in {1, 3}", r"\neq 3"), "single quotes"),
        (with("in {1, 3}", r"\le 3"), "single quotes"),
        (with("P <=> n in {1, 3}", "wins"), "[strategy]"),
        (format!("{CLEAN}[define]\nf(x) = 'x'"), "in quotes"),
        (format!("{CLEAN}[define]\nn = '1'"), "given twice"),
        (format!("```toml\n{CLEAN}```"), "Markdown"),
        (with("{1, 3}", "{1, 3},"), "comma at the end"),
        (with("n = \"1..9\"", ""), "needs a range"),
        (with("Γ", "G"), "`Gamma(1, 2; n)`"),
        (with("1..9", "1.."), "upper end"),
        (with("P <=> n in {1, 3}", "N for n > 7"), "`where`"),
        (with("P <=> n in {1, 3}", "N <=> n even"), "`even(n)`"),
        (with("Γ(a, 2; n)", "P <=> odd(n)"), "under `claim`"),
        (format!("prove = true\n{CLEAN}"), "prove = \"n\""),
        (String::new(), "no `game`"),
        (" ".repeat(2 << 20), "1 MiB"),
    ]);
}

#[test]
fn an_error_underlines_the_faulty_part() {
    let error = Conjecture::parse("a.toml", &CLEAN.replace("n in", "nn + 1 in")).unwrap_err();
    let text = error.to_string();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(error.line(), Some(2));
    assert_eq!(lines[1].trim(), "--> a.toml:2:16");
    assert_eq!(lines[3].find("nn"), lines[4].find("^^"), "{text}");
}

#[test]
fn ranges_give_their_points_in_order() {
    for (ranges, points) in [
        (&[("n", "1..7 by 3")][..], "n=1; n=4; n=7"),
        (&[("b", "0..2"), ("a", "1..b")], "b=1 a=1; b=2 a=1; b=2 a=2"),
        (&[("h", "heaps(2, 0..1)")], "h=[0,0]; h=[0,1]; h=[1,1]"),
        (
            &[("h", "tuples(2, 0..1)")],
            "h=[0,0]; h=[0,1]; h=[1,0]; h=[1,1]",
        ),
        (&[("M", "subsets(1..3, 2)")], "M=[1,2]; M=[1,3]; M=[2,3]"),
        (
            &[("M", "subsets(1..3)")],
            "M=[1]; M=[1,2]; M=[1,2,3]; M=[1,3]; M=[2]; M=[2,3]; M=[3]",
        ),
        (&[("h", "p_positions(3, 2)")], "h=[0,0]; h=[1,1]; h=[2,2]"),
        (&[("h", "misere_p_positions(1, 2)")], "h=[0,1]"),
    ] {
        let rows = check(&file(&[("claim", "true")], ranges)).rows;
        assert_eq!(
            rows.into_iter()
                .map(|(point, _)| point)
                .collect::<Vec<_>>()
                .join("; "),
            points
        );
    }
}

#[test]
fn every_sign_follows_the_one_in_the_game() {
    let with = |claim| {
        check(&file(
            &[("game", "Γ(1, a; 3a±1)"), ("claim", claim)],
            &[("a", "2..9")],
        ))
    };
    let checked = with("game ≅ Γ(3, ∓1; 3a±1)");
    assert_eq!(
        (checked.report.verdict, checked.report.checked),
        (Verdict::Holds, 16)
    );
    assert_eq!(checked.rows[0].0, "a=2 sign=-1");
    assert_eq!(with("game ≅ Γ(3, ±1; 3a±1)").report.verdict, Verdict::Fails);
    assert_eq!(
        with("1 ≡ ±1 (mod 7)").counterexample.as_deref(),
        Some("a=2 sign=-1")
    );
}
