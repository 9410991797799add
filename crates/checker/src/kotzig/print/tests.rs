//! The printed sentence is what people cite, so it must say just what the theorem holds.

use crate::kotzig::algebra::form;
use crate::kotzig::mark::Mark;
use crate::kotzig::periodic::Periodic;
use crate::{Family, Subject, Theorem};

fn family() -> Family {
    Family {
        steps: vec![form([0, 3]), form([0, 5])],
        size: form([1, 0]),
    }
}

/// The theorem whose marks from `from` on are `before`, and then `cycle` for ever.
fn theorem(subject: Subject, from: i64, before: &str, cycle: &str) -> Theorem {
    let terms = before
        .chars()
        .chain(cycle.chars())
        .map(|sign| Mark::parse(sign).unwrap());
    let values = Periodic::new(from, terms.collect(), cycle.len());
    Theorem {
        subject,
        parameter: "n".into(),
        values,
        classes: Vec::new(),
    }
}

#[test]
fn outcomes_take_the_simplest_wording() {
    for (before, cycle, expected) in [
        ("", "00", "P."),
        ("11", "1", "N."),
        ("110", "1", "P iff n = 3."),
        ("0101110", "1", "P iff n ∈ {1, 3, 7}."),
        ("01", "0", "P iff n ≠ 2."),
        ("11", "0", "P iff n ≥ 3."),
        ("", "010111", "P iff n ≡ 1, 3 (mod 6)."),
        ("", "1101", "P iff n ≡ 3 (mod 4)."),
        (
            "010101011111010111",
            "01",
            "P iff n ≡ 1 (mod 2) and n ∉ {9, 11, 17}.",
        ),
        (
            "0101010111111101111111",
            "01111",
            "P iff n ∈ {1, 3, 5, 7, 15}, or n ≡ 3 (mod 5) and n ≥ 23.",
        ),
        ("00", "01", "P iff n = 2, or n ≡ 1 (mod 2)."),
        (
            "11111101010",
            "01",
            "P iff n ∈ {7, 9, 11}, or n ≡ 0 (mod 2) and n ≥ 12.",
        ),
        (
            "1111010100",
            "01",
            "P iff n = 10, or n ≡ 1 (mod 2) and n ≥ 5.",
        ),
        ("011", "0", "P iff n ∉ {2, 3}."),
        ("0111", "0", "P iff n = 1, or n ≥ 5."),
        ("00111", "0", "P iff n ∉ {3, 4, 5}."),
        (
            "01",
            "?1",
            "P if n = 1; N if n ≡ 0 (mod 2). Nothing is claimed for any other n.",
        ),
        ("1", "?", "N if n = 1. Nothing is claimed for any other n."),
    ] {
        let theorem = theorem(Subject::Outcome(family()), 1, before, cycle);
        assert_eq!(
            theorem.to_string(),
            format!("For all n ≥ 1, Γ(3,5;n) is {expected}")
        );
    }
}

#[test]
fn each_subject_has_its_sentence() {
    let same = || {
        Subject::Same(
            family(),
            Family {
                steps: Vec::new(),
                size: form([0, 1]),
            },
        )
    };
    let forms = [[-1, 0], [-2, 3], [3, -1], [1, 1], [0, -4], [0, 0]];
    let odd = Family {
        steps: forms.map(form).into(),
        size: form([2, 9]),
    };
    for (subject, cycle, expected) in [
        (Subject::Outcome(family()), "?", "nothing is claimed."),
        (
            Subject::MisereOutcome(odd),
            "1",
            "misère Γ(−n,−2n+3,3n−1,n+1,−4,0;2n+9) is N.",
        ),
        (
            Subject::Grundy(family()),
            "1",
            "the Grundy value of Γ(3,5;n) is 1.",
        ),
        (
            Subject::Grundy(family()),
            "101012",
            "the Grundy value of Γ(3,5;n) is 1 if n ≡ 0 (mod 2); 2 if n ≡ 3 (mod 6); and 0 otherwise.",
        ),
        (same(), "1", "Γ(3,5;n) ≅ Γ(∅;1)."),
        (same(), "0", "Γ(3,5;n) ≅ Γ(∅;1) is false."),
        (same(), "01", "Γ(3,5;n) ≅ Γ(∅;1) iff n ≡ 1 (mod 2)."),
        (
            same(),
            "?1",
            "Γ(3,5;n) ≅ Γ(∅;1) is true if n ≡ 1 (mod 2). Nothing is claimed for any other n.",
        ),
    ] {
        let sentence = theorem(subject, -2, "", cycle).to_string();
        assert_eq!(sentence, format!("For all n ≥ −2, {expected}"));
    }
}

/// Reads a printed condition as a mathematician would.
fn holds(condition: &str, n: i64) -> bool {
    let atom = |atom: &str| {
        let digits = atom.replace('−', "-");
        let words = digits.split(|c: char| c != '-' && !c.is_ascii_digit());
        let numbers: Vec<i64> = words.filter_map(|word| word.parse().ok()).collect();
        let (last, others) = numbers.split_last().unwrap();
        match atom.chars().nth(2).unwrap() {
            '=' | '∈' => numbers.contains(&n),
            '≠' | '∉' => !numbers.contains(&n),
            '≥' => n >= *last,
            '≡' => others.contains(&n.rem_euclid(*last)),
            sign => panic!("{sign} in {condition}"),
        }
    };
    condition
        .split(", or ")
        .any(|part| part.split(" and ").all(atom))
}

#[test]
fn every_short_sequence_prints_truly_and_has_its_least_period() {
    for length in 1..=10 {
        for (bits, period) in (1..(1 << length) - 1).flat_map(|b| (1..=length).map(move |p| (b, p)))
        {
            let signs = format!("{bits:0length$b}");
            let (before, cycle) = signs.split_at(length - period);
            let all: Vec<char> = before
                .chars()
                .chain(cycle.chars().cycle())
                .take(40)
                .collect();
            let theorem = theorem(Subject::Outcome(family()), -3, before, cycle);
            let sentence = theorem.to_string();
            let (_, condition) = sentence.split_once(" iff ").unwrap();
            for (&sign, n) in all.iter().zip(-3..) {
                assert_eq!(theorem.value(n), sign.to_digit(2));
                assert_eq!(holds(condition, n), sign == '0', "{n}: {sentence}");
            }
            let repeats =
                |start: usize, period: usize| all[start + period..] == all[start..40 - period];
            let period = (1..).find(|&period| repeats(10, period)).unwrap();
            let start = (0..).find(|&start| repeats(start, period)).unwrap();
            assert_eq!(
                (theorem.start(), theorem.period()),
                (start as i64 - 3, period as u64)
            );
        }
    }
}
