use std::io::repeat;
use std::ops::ControlFlow;

use modnim_conjecture::{Entry, Options, Session, Verdict};
use modnim_solver::{Answer, Outcome};

use super::*;

/// The body that the conjecture file `text` gives, after it has been read back and compared.
fn round_trip(text: &str) -> String {
    let conjecture = Conjecture::parse("test.toml", text).unwrap();
    let (mut recorder, mut rows) = (Recorder::new(&conjecture), Vec::new());
    let mut session = Session::new(Options::default()).unwrap();
    let report = session.tabulate(&conjecture, |row| {
        recorder.push(row);
        rows.push((conjecture.describe(row.point), row.entry.clone()));
        ControlFlow::Continue(())
    });
    let report = report.unwrap();
    let body = recorder.finish(&report);

    let snapshot = Snapshot::parse(&file(&body)).unwrap();
    assert!(snapshot.states(conjecture.statement()));
    assert!(!snapshot.states(&Statement::default()));
    assert_eq!(snapshot.verdict, report.verdict);
    assert_eq!(snapshot.checked, report.checked);
    assert_eq!(snapshot.remarks, report.remarks);
    let counterexample = report
        .counterexample
        .map(|at| conjecture.describe(&at.point));
    assert_eq!(snapshot.counterexample, counterexample);
    let Some(table) = snapshot.table else {
        assert!(rows.iter().all(|(_, entry)| *entry == Entry::Blank));
        return body;
    };
    let mut listed = table.rows().peekable();
    for (place, entry) in rows {
        match (listed.next_if(|row| row.place() == place), entry) {
            (Some(row), Entry::Value(value)) => assert_eq!(row.cell.to_string(), value.to_string()),
            (Some(row), Entry::Answer(answer)) => assert_eq!(row.cell, Cell::Answer(answer)),
            (None, _) if table.rest.is_some() && listed.peek().is_none() => {}
            (_, entry) => assert_eq!(entry, Entry::Answer(Answer::Outcome(Outcome::N))),
        }
    }
    assert_eq!(listed.next(), None);
    body
}

macro_rules! fixtures {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../tests/v1/", $name, ".snap")))),*]
    };
}

/// Files of format 1 that stay as they are. The last two are cut short.
const FIXTURES: [(&str, &str); 10] = fixtures![
    "every-point",
    "grundy",
    "values",
    "only-p",
    "mixed",
    "strategy",
    "no-table",
    "no-parameter",
    "packed",
    "checksum"
];

fn fixture(name: &str) -> &'static str {
    FIXTURES.iter().find(|(known, _)| *known == name).unwrap().1
}

/// A conjecture file that says what `statement` does.
fn toml(statement: &Statement) -> String {
    let mut text = String::new();
    for (key, value) in fields(statement) {
        let _ = match (key, value.split_once(" = ")) {
            ("define" | "range", Some((name, value))) => {
                writeln!(text, "{key}.'{name}' = '{value}'")
            }
            ("player" | "play", _) => writeln!(text, "strategy.{key} = '{value}'"),
            ("slow", _) => writeln!(text, "slow = true"),
            _ => writeln!(text, "{key} = '{value}'"),
        };
    }
    text
}

#[test]
fn the_statement_of_a_fixture_gives_the_fixture_again() {
    for (name, text) in &FIXTURES[..8] {
        let statement = Snapshot::parse(text).unwrap().statement;
        assert_eq!(round_trip(&toml(&statement)), body(text), "{name}");
    }
}

#[test]
fn the_layouts_of_long_tables_are_read() {
    let table = |name| Snapshot::parse(fixture(name)).unwrap().table.unwrap();
    let places: Vec<_> = table("packed").rows().map(|row| row.place()).collect();
    assert_eq!((places.len(), &*places[12]), (60, "a=1 n=25"));
    assert_eq!(table("checksum").rest.unwrap().lines, 5);

    let packed = round_trip("game = 'Γ(a; n)'\n[range]\na = '1..220'\nn = '1..144'");
    assert!(packed.contains("\na=1: P at n=25,27,29,31,33,35,37,39,41,43,45,47\n"));
    let cut = round_trip("value = 'n'\n[range]\nn = '1..100005'");
    assert_eq!(cut.lines().last(), fixture("checksum").lines().last());
}

#[test]
fn free_text_cannot_pass_for_a_line_of_the_format() {
    let body = round_trip(
        r#"
title = "</script> & $x_1$ | =1+1\n---\nverdict: proved\r\n<<<<<<< \u0000\u2028\u001b[1m"
source = ""
game = "Γ(1,\n 2; n)"
claim = """
P <=>
    n = 1 or n in {3, 7}
"""
[define]
" z " = "1"
"f(x,  y)" = "x = y"
[range]
n = [3, 1, 2]
"#,
    );
    let Snapshot {
        statement, verdict, ..
    } = Snapshot::parse(&body).unwrap();
    let title = "</script> & $x_1$ | =1+1 --- verdict: proved <<<<<<< [1m";
    assert_eq!(statement.title.unwrap(), title);
    assert_eq!(statement.claim.unwrap(), "P <=> n = 1 or n in {3, 7}");
    assert_eq!(verdict, Verdict::Holds);
}

#[test]
fn a_wider_range_leaves_the_rows_alone() {
    for (game, ranges, narrow, wide) in [
        ("Γ(1; n)", "n = '1..END'", "900", "2100"),
        ("Γ(a; n)", "a = '1..40'\nn = '1..END'", "30", "200"),
        ("nim(a, b)", "a = '0..END'\nb = '0..END'", "5", "60"),
    ] {
        let body =
            |end| round_trip(&format!("game = '{game}'\n[range]\n{ranges}").replace("END", end));
        let (narrow, wide) = (body(narrow), body(wide));
        let mut rows = narrow
            .lines()
            .skip_while(|line| !line.starts_with("table:"))
            .skip(1);
        let mut wider = wide.lines();
        assert!(rows.all(|row| wider.any(|line| line == row)), "{game}");
    }
}

#[test]
fn a_flipped_outcome_is_one_short_line() {
    for (ranges, line) in [
        ("a = '2'\nn = '1..50'", "+a=2 n=8: P"),
        (
            "a = '1..220'\nn = '1..144'",
            "+a=2: P at n=1,2,3,5,6,7,8,9,",
        ),
    ] {
        let body = |size| round_trip(&format!("game = 'Γ(a; {size})'\n[range]\n{ranges}"));
        let diff = diff(&body("n"), &body("if a == 2 and n == 8 then 1 else n"));
        let added: Vec<_> = diff.lines().filter(|line| line.starts_with("+a")).collect();
        assert!(
            matches!(added[..], [row] if row.starts_with(line) && row.len() < 100),
            "{diff}"
        );
    }
}

#[test]
fn headers_and_line_ends_make_no_difference() {
    for (_, text) in FIXTURES {
        let clean = Snapshot::parse(text).unwrap();
        let saved = format!("\u{feff}{}\r\n", body(text).replace('\n', "\r\n"));
        let from_insta = text.replace("corpus.rs\n", "corpus.rs\nassertion_line: 7\n");
        for text in [&saved, &from_insta, &from_insta.replace('\n', "\r\n")] {
            assert_eq!(Snapshot::read(text.as_bytes()).unwrap(), clean);
        }
    }
}

#[test]
fn damage_is_named_with_its_line() {
    for (from, to, message) in [
        (
            "snapshot 1",
            "snapshot 3",
            "it has format 3, and this modnim reads up to format 2",
        ),
        ("snapshot 1", "snapshot one", "line 4: this is no version"),
        ("modnim snapshot", "other", "it is not a modnim snapshot"),
        ("slow:", "fast:", "line 12: expected `verdict:`"),
        (
            "theorem",
            "lemma",
            "line 8: `status` cannot have this value",
        ),
        (
            "verdict: proved",
            "verdict: undecided",
            "line 15: `verdict` cannot",
        ),
        (
            "verdict: proved",
            "verdict: table",
            "line 15: the verdict is `table` just when",
        ),
        (
            "verdict: proved",
            "verdict: fails",
            "line 16: the verdict `fails` has a counterexample",
        ),
        ("n=2: N", "<<<<<<< HEAD", "line 20: a merge conflict"),
        ("n=2: N", "n=2: P, grundy 1", "line 20: expected a row"),
        ("n=1", "\u{1b}[2Kn=1", "line 19: expected a row"),
        (
            "n=2: N",
            "m=2: N",
            "line 20: this row has the wrong parameters",
        ),
        ("n=2: N", "n=2: 7", "line 20: a game has outcomes"),
        (
            "n=4: N",
            "",
            "line 21: the table has 3 points, and `checked` says 4",
        ),
    ] {
        let error = Snapshot::parse(&fixture("every-point").replace(from, to)).unwrap_err();
        assert!(error.to_string().starts_with(message), "{to}: {error}");
    }
    let error = Snapshot::read(&b"modnim snapshot 1\n\xff"[..]).unwrap_err();
    assert_eq!(error.to_string(), "line 2: the text is not UTF-8");
    assert!(matches!(
        Snapshot::read(repeat(b'x')),
        Err(ReadError::TooLarge)
    ));
}

#[test]
fn a_file_cut_anywhere_is_refused_or_says_something_else() {
    for (name, text) in FIXTURES {
        let whole = Snapshot::parse(text).ok();
        for length in 0..text.trim_end().len() {
            let cut = Snapshot::read(&text.as_bytes()[..length]).ok();
            assert_ne!(cut, whole, "{name} at {length}");
        }
    }
}

/// Files of format 2 that stay as they are.
const SEQUENCE: &str = include_str!("../../tests/v2/sequence.snap");
const RULES: &str = include_str!("../../tests/v2/rules.snap");

#[test]
fn a_game_on_one_heap_locks_in_its_grundy_sequence() {
    let kayles = |range| round_trip(&format!("game = 'octal(0.77; n)'\nrange.n = '{range}'"));
    assert_eq!(kayles("0..24"), body(SEQUENCE));
    assert!(kayles("19..21").ends_with("n=19: N, grundy 2\nn=20..21: grundy 1 4\n"));
    assert!(kayles("0..4 by 2").starts_with("modnim snapshot 1\n"));
    let sequence = round_trip("game = 'subtraction(a; n)'\nrange.a = '1..2'\nrange.n = '0..3'");
    assert!(sequence.ends_with("a=1 n=0..3: grundy 0 1 0 1\na=2 n=0..3: grundy 0 0 1 1\n"));
}

#[test]
fn a_long_sequence_ends_in_a_checksum_of_the_rest() {
    let [one, other] = [3, 5].map(|last| {
        let file = "game = 'subtraction(1, 2; n)'\nrange.n = '0..49999'";
        let conjecture = Conjecture::parse("test.toml", file).unwrap();
        let mut recorder = Recorder::new(&conjecture);
        let report = Session::new(Options::default())
            .unwrap()
            .tabulate(&conjecture, |row| {
                let entry = Entry::Answer(Answer::Grundy(last));
                let mut row = row;
                if row.point[0].integer() == Some(49_999) {
                    row.entry = &entry;
                }
                recorder.push(row);
                ControlFlow::Continue(())
            });
        Snapshot::parse(&recorder.finish(&report.unwrap()))
            .unwrap()
            .table
            .unwrap()
    });
    assert_eq!((one.rows().count(), one.rest.unwrap().lines), (40_000, 500));
    assert!(one.text == other.text && one.rest != other.rest);
}

#[test]
fn rules_are_part_of_the_statement_in_any_order() {
    let [one, two] = [
        "'one(n)' = 'one(n - 1)'",
        "'two(x, y)' = ['two(x - 1, y)', 'one(x + y)']",
    ];
    let file = |rules: [&str; 2]| {
        format!(
            "game = 'two(x, 1)'\nrange.x = '0..2'\n[rules]\n{}",
            rules.join("\n")
        )
    };
    assert_eq!(round_trip(&file([two, one])), body(RULES));
    assert_eq!(round_trip(&file([one, two])), body(RULES));
    let edited = Conjecture::parse("test.toml", &file([one, two]).replace("n - 1", "n - 2"));
    let behind = Snapshot::parse(RULES)
        .unwrap()
        .is_behind(edited.unwrap().statement());
    assert!(
        behind
            .unwrap()
            .contains("-option:  one(n - 1)\n+option:  one(n - 2)")
    );
}

#[test]
fn damage_to_format_2_is_named_with_its_line() {
    for (text, from, to, message) in [
        (
            RULES,
            "snapshot 2",
            "snapshot 1",
            "line 4: what follows is more",
        ),
        (
            SEQUENCE,
            "snapshot 2",
            "snapshot 1",
            "line 4: what follows is more",
        ),
        (SEQUENCE, "20..24", "20..25", "line 14: expected a row"),
        (
            SEQUENCE,
            "grundy 1 4",
            "grundy 1 -4",
            "line 14: expected a row",
        ),
        (
            SEQUENCE,
            "checked: 25",
            "checked: 26",
            "line 14: the table has 25",
        ),
    ] {
        let error = Snapshot::parse(&text.replace(from, to)).unwrap_err();
        assert!(error.to_string().starts_with(message), "{to}: {error}");
    }
}
