//! Certificates of format version 1, as the first release wrote them. Every later release must
//! open them and prove the same, so the files in `tests/v1` are never made again.

use modnim_checker::{Checker, Limits, check};

use crate::oracle::Oracle;

macro_rules! fixtures {
    ($($name:literal: $sentence:literal,)*) => {
        [$(($name, include_str!(concat!("../v1/", $name, ".jsonl")), $sentence)),*]
    };
}

/// The name and text of each certificate, and what it proves for all n ≥ 1.
pub const FIXTURES: [(&str, &str, &str); 13] = fixtures![
    "words-normal": "Γ(2,−1;n) is P iff n = 1, or n ≡ 3, 7, 8 (mod 10).",
    "words-misere": "misère Γ(2,−1;n) is P iff n ∈ {2, 4}, or n ≡ 0, 1, 6 (mod 10) and n ≠ 1.",
    "words-grundy": "the Grundy value of Γ(1,−2;n) is 0 if n = 1, or n ≡ 3, 7, 8 (mod 10); \
        2 if n ≡ 2, 5, 9 (mod 10) and n ≠ 2; and 1 otherwise.",
    "laps-normal": "Γ(2,3;n) is P iff n ∈ {1, 5, 11}, or n ≡ 2, 3 (mod 5) and n ≠ 2.",
    "laps-misere": "misère Γ(1,3;n) is P iff n ≡ 2, 4 (mod 6).",
    "laps-grundy": "the Grundy value of Γ(1,3;n) is 1 if n ≡ 0 (mod 2); 2 if n ≡ 5 (mod 6); \
        and 0 otherwise.",
    "back-normal": "Γ(−1,3;n) is P iff n = 1, or n ≡ 3 (mod 4).",
    "back-misere": "misère Γ(−1,2;n) is P iff n ∈ {2, 4}, or n ≡ 0, 1, 6 (mod 10) and n ≠ 1.",
    "back-grundy": "the Grundy value of Γ(−1,2;n) is 0 if n = 1, or n ≡ 3, 7, 8 (mod 10); \
        2 if n ≡ 2, 5, 9 (mod 10) and n ≠ 2; and 1 otherwise.",
    "two-classes": "Γ(2,n;2n+2) is P iff n ≡ 2, 3, 6 (mod 10).",
    "constant-size": "Γ(1,n;7) is P.",
    "renaming": "Γ(1,n;2n−1) ≅ Γ(1,2;2n−1).",
    "fixed": "Γ(1,3;n) ≅ Γ(1,2;n) iff n ∈ {1, 2, 5}.",
];

#[test]
fn version_1_still_opens() {
    let mut oracle = Oracle::default();
    for (name, text, sentence) in FIXTURES {
        let theorem = check(text, &Limits::default()).expect(name);
        assert_eq!(theorem.to_string(), format!("For all n ≥ 1, {sentence}"));
        assert!(oracle.confirm(&theorem) >= 12, "{name}");
    }
}

#[test]
fn a_shared_game_is_checked_once() {
    let (checker, (_, text, _)) = (Checker::default(), FIXTURES[0]);
    // Too little to solve 16 cells from the definition.
    let little = Limits {
        memory: 1 << 19,
        ..Limits::default()
    };
    assert!(checker.check(text, &little).is_err());
    let first = checker.check(text, &Limits::default()).unwrap();
    let again = checker.check(text, &little).unwrap();
    assert_eq!(first.to_string(), again.to_string());
}
