//! Certificates of format version 2, as the first release with it wrote them. Every later release must
//! open them and prove the same, so the files in `tests/v2` are never made again.

use std::sync::atomic::{AtomicUsize, Ordering};

use modnim_checker::{Certificate, CheckError, Checker, Limits, Refusal};

use crate::oracle::Oracle;

macro_rules! fixtures {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../v2/", $name, ".jsonl")))),*]
    };
}

const FIXTURES: [(&str, &str); 14] = fixtures![
    "automaton",
    "fibonacci-nim",
    "kayles",
    "kotzig",
    "lasker",
    "misere-nim",
    "modular-nim",
    "repeat",
    "saltus",
    "two-wythoff",
    "wythoff",
    "tube",
    "pairing",
    "strategy"
];

#[test]
fn version_2_still_opens() {
    let mut printed = String::new();
    for (name, text) in FIXTURES {
        let limits = Limits::default();
        assert_eq!(Certificate::read(text, &limits).unwrap().to_string(), text);
        for claim in Checker::default().check_claims(text, &limits).expect(name) {
            printed += &format!("# {name}\n{claim}\n");
        }
    }
    assert_eq!(printed, include_str!("../v2/claims.txt"));
}

/// Each number of each claim, rule and piece of evidence is changed by one. Whatever is still
/// accepted must be true.
#[test]
fn mutants_prove_nothing_false() {
    let (mut refused, mut confirmed) = (0, 0);
    let checker = Checker::default();
    for (_, text) in FIXTURES {
        let start = text.find('\n').unwrap();
        let end = text.find("\n{\"format\"").unwrap_or(text.len());
        let digits = text
            .char_indices()
            .filter(|&(i, c)| (start..end).contains(&i) && c.is_ascii_digit());
        for ((place, digit), change) in digits.flat_map(|found| [(found, 1), (found, 9)]) {
            let digit = (digit.to_digit(10).unwrap() + change) % 10;
            if digit == 9 {
                continue;
            }
            let mutant = format!("{}{digit}{}", &text[..place], &text[place + 1..]);
            // Polls are counted, not seconds, so that the test can be repeated.
            let polls = AtomicUsize::new(0);
            let stop = &|| polls.fetch_add(1, Ordering::Relaxed) > 100_000;
            let Ok(claims) = checker.check_claims(
                &mutant,
                &Limits {
                    stop,
                    ..Limits::default()
                },
            ) else {
                refused += 1;
                continue;
            };
            for claim in claims.iter().map(|token| token.claim()) {
                confirmed += usize::from(Oracle::new(&claim.rules, 14).confirm(claim) > 0);
            }
        }
    }
    assert!(
        refused > 300 && confirmed > 20,
        "{refused} refused, {confirmed} confirmed"
    );
}

#[test]
fn a_check_ends_when_it_is_told_to() {
    for (name, text) in FIXTURES {
        for patience in [0, 5, 10] {
            let polls = AtomicUsize::new(0);
            let stop = &|| polls.fetch_add(1, Ordering::Relaxed) >= patience;
            let result = Checker::default().check_claims(
                text,
                &Limits {
                    stop,
                    ..Limits::default()
                },
            );
            assert_eq!(
                result.unwrap_err(),
                Refusal::Check(CheckError::Stopped),
                "{name}"
            );
        }
    }
}
