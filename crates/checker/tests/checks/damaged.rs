//! Files that are no certificates, or pass a limit, get an error that names the place and cause.

use modnim_checker::{CheckError, Limits, check};
use serde_json::{Value, json};

use crate::examples::*;

#[track_caller]
fn is_malformed(text: &str, expected_line: usize, expected: &str) {
    match check(text, &Limits::default()) {
        Err(CheckError::Malformed { line, message, .. }) => {
            assert!(
                line == expected_line && message.ends_with(expected),
                "line {line}: {message}"
            );
        }
        other => panic!("{expected}: {other:?}"),
    }
}

/// Each case is the part to replace, its replacement and the end of the message.
#[track_caller]
fn refuses<const N: usize>(certificate: Certificate, cases: [(&str, Value, &str); N]) {
    for (pointer, value, expected) in cases {
        let line = if pointer.starts_with("/0") { 1 } else { 2 };
        is_malformed(
            &certificate.clone().with(pointer, value).text(),
            line,
            expected,
        );
    }
}

#[test]
fn foreign_files() {
    let deep = "[".repeat(100_000);
    for text in [
        "",
        "\n\n",
        "title = \"x\"",
        "%PDF-1.7\0",
        "{}",
        "[1, 2]",
        r#"{"format":"other","version":1}"#,
        &deep,
    ] {
        is_malformed(text, 1, "this is not a modnim certificate");
    }
    let later = r#"{"format":"modnim-certificate","version":2,"theorems":[]}"#;
    is_malformed(
        later,
        1,
        "this certificate has version 2, and a single theorem has version 1",
    );
}

#[test]
fn every_truncation_is_refused() {
    let text = by_laps().text();
    let (first, whole) = (text.find('\n').unwrap(), text.trim_end().len());
    for length in 0..whole {
        let result = check(&text[..length], &Limits::default());
        assert!(
            matches!(result, Err(CheckError::Malformed { .. })),
            "{length}: {result:?}"
        );
    }
    is_malformed(
        &text[..first - 1],
        1,
        &format!("the line is cut short at column {}", first - 1),
    );
    is_malformed(
        &text[..first + 1],
        1,
        "the file is cut short: `games` is 1, and 0 lines follow",
    );
    is_malformed(&text[..first + 10], 2, "the line is cut short at column 9");
    is_malformed(
        &text.repeat(2),
        1,
        "the file is too long: `games` is 1, and 3 lines follow",
    );
}

#[test]
fn editors_may_add_a_byte_order_mark_and_change_line_ends() {
    let text = format!("\u{feff}{}\r\n", by_laps().text().replace('\n', "\r\n"));
    assert_eq!(check(&text, &Limits::default()).unwrap().value(99), Some(0));
}

#[test]
fn unknown_and_repeated_fields() {
    let open = by_words().with("/0/classes", json!([{"kind": "open"}]));
    for text in [
        by_laps(),
        by_words(),
        open,
        fixed(&[1], [1, 0], &[1], [1, 0]),
    ]
    .map(|c| c.text())
    {
        for (place, _) in text.match_indices('{') {
            let (before, after) = text.split_at(place + 1);
            let error =
                check(&format!("{before}\"extra\":0,{after}"), &Limits::default()).unwrap_err();
            assert!(error.to_string().contains("`extra`"), "{error}");
        }
    }
    let twice = by_words()
        .text()
        .replace(r#""from":1"#, r#""from":1,"from":2"#);
    is_malformed(&twice, 1, "duplicate field `from`");
}

#[test]
fn a_claimed_count_is_never_allocated() {
    let huge = json!(1u64 << 40);
    refuses(
        by_words(),
        [
            (
                "/0/games",
                huge.clone(),
                "`games` is 1099511627776, and 1 lines follow",
            ),
            (
                "/0/classes/0/game",
                huge.clone(),
                "there is no game 1099511627776",
            ),
            (
                "/1/proof/words/next/0",
                huge,
                "there is no state 1099511627776",
            ),
        ],
    );
}

#[test]
fn statements() {
    const NAME: &str = "letters, digits or `_`, and not start with a digit";
    const SIZE: &str = "a `size` must be positive from `from` on";
    const KIND: &str = "class 0: this `kind` does not answer the `question`";
    let open = |count| json!(vec![json!({"kind": "open"}); count]);
    let one = constant(&[1], [1, 0]);
    refuses(
        by_words(),
        [
            ("/0/parameter", json!(""), NAME),
            ("/0/parameter", json!("1"), NAME),
            ("/0/parameter", json!("n+1"), NAME),
            ("/0/parameter", json!("n\u{3164}"), NAME),
            ("/0/parameter", json!("א"), NAME),
            ("/0/parameter", json!("n".repeat(65)), NAME),
            ("/0/from", json!(0), SIZE),
            ("/0/families/0/size", json!([-1, 9]), SIZE),
            (
                "/0/families/0",
                constant(&[1; 65], [1, 0]),
                "a family has at most 64 steps",
            ),
            (
                "/0/families",
                json!([one, one]),
                "and any other question one",
            ),
            ("/0/question", json!("same"), "and any other question one"),
            ("/0/classes", open(0), "there must be 1 to 100000 classes"),
            (
                "/0/classes",
                open(100_001),
                "there must be 1 to 100000 classes",
            ),
            (
                "/0/classes",
                fixed(&[1], [1, 0], &[1], [1, 0]).0[0]["classes"].clone(),
                KIND,
            ),
            (
                "/0/classes/0/reduction/images",
                json!([]),
                "each step needs one image",
            ),
        ],
    );
    refuses(
        fixed(&[1], [1, 0], &[1], [1, 0]),
        [("/0/classes", by_words().0[0]["classes"].clone(), KIND)],
    );
    for name in ["_", "λ_2", &"é".repeat(64)] {
        let sentence = by_words()
            .with("/0/parameter", name)
            .check()
            .unwrap()
            .to_string();
        assert!(sentence.starts_with(&format!("For all {name} ≥ 1, Γ(1;{name})")));
    }
}

#[test]
fn games_and_automata() {
    const STEPS: &str = "`steps` must be at most 9 non-zero integers in increasing order";
    const SPAN: &str = "the steps of a proof may span at most 15 cells";
    const NEXT: &str = "an automaton needs a state, and two entries of `next` for each";
    refuses(
        by_words(),
        [
            ("/1/steps", json!([0, 1]), STEPS),
            ("/1/steps", json!([1, 1]), STEPS),
            ("/1/steps", json!([2, 1]), STEPS),
            ("/1/steps", json!([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), STEPS),
            ("/1/steps", json!([-8, 8]), SPAN),
            ("/1/steps", json!([i64::MIN, i64::MAX]), SPAN),
            ("/1/proof/words", json!({"next": [], "says": []}), NEXT),
            ("/1/proof/words/next", json!([0, 0]), NEXT),
            ("/1/proof/words/next/0", json!(4), "there is no state 4"),
            ("/1/proof/words/next/1", json!(-2), "there is no state -2"),
            (
                "/1/proof/words/says/3",
                json!("x"),
                "state 3 may not say `x`",
            ),
            (
                "/1/proof/words/says/3",
                json!("11"),
                "state 3 says 2 marks, not 1",
            ),
            ("/1/proof/words/says/3", json!("P"), "`P` is not a mark"),
            (
                "/1/proof/words/says/3",
                json!("?".repeat(16)),
                "a state says too many marks",
            ),
        ],
    );
}

#[test]
fn laps() {
    const STEPS: &str = "laps need positive steps, or -1 and one positive step";
    const STARTS: &str = "lap 1: `starts` needs a state of the guard for each entry";
    let lap = by_laps().0[1]["proof"]["laps"][0].clone();
    refuses(
        by_laps(),
        [
            ("/1/steps", json!([-2, 1]), STEPS),
            ("/1/steps", json!([-1, 1, 2]), STEPS),
            ("/1/steps", json!([-1]), STEPS),
            ("/1/steps", json!([]), STEPS),
            ("/1/proof/laps", json!([]), "there must be 1 to 16 laps"),
            (
                "/1/proof/laps",
                json!(vec![lap; 17]),
                "there must be 1 to 16 laps",
            ),
            ("/1/proof/laps/0/starts", json!([1]), STARTS),
            ("/1/proof/laps/0/starts", json!([0, 0]), STARTS),
            (
                "/1/proof/laps/0/guard/says/0",
                json!("0"),
                "state 0 may not say `0`",
            ),
            (
                "/1/proof/laps/0/backward/says/1",
                json!("00"),
                "state 1 says 2 marks, not 1",
            ),
            (
                "/1/proof/laps/0/forward/says/2",
                json!(""),
                "state 2 says 0 marks, not 1",
            ),
        ],
    );
}

#[test]
fn overflow_and_long_tables() {
    const OVERFLOW: &str = "the numbers are too large to calculate with";
    // The product is right modulo 2^64.
    let wrapping = reduction([0, 1], [1 << 32, 1], [1 << 32, 1], &[1]);
    refuses(
        by_words(),
        [
            ("/0/classes/0/reduction", wrapping, OVERFLOW),
            ("/0/from", json!(i64::MAX), OVERFLOW),
        ],
    );
    is_malformed(
        &fixed(&[1, 1 << 40], [1, 0], &[1, 1 << 40], [1, 0]).text(),
        1,
        OVERFLOW,
    );
    let late = fixed(&[1], [2, 0], &[1], [1, 10_000_000]);
    is_malformed(
        &late.text(),
        1,
        "the table would have more than 10000000 entries",
    );
}

#[test]
fn a_message_cannot_be_made_to_say_something_else() {
    let forged = format!("\r\u{1b}[2K\nproved{}", " ".repeat(1000));
    let message = by_words()
        .with("/0/question", forged)
        .check()
        .unwrap_err()
        .to_string();
    assert!(
        message.len() < 250 && !message.contains(char::is_control),
        "{message}"
    );
}
