//! `prove`: a claim is proved, refuted at its least counterexample, or left undecided.

use modnim_conjecture::Verdict;

use crate::{check_in, file, session};

/// Each case is a game, a hypothesis, a claim, the range of `n`, and the verdict with its point.
#[track_caller]
fn assert_verdicts(cases: &[(&str, &str, &str, &str, &str)]) {
    let mut session = session();
    for &(game, hypothesis, claim, range, wanted) in cases {
        let text = file(
            &[
                ("game", game),
                ("where", hypothesis),
                ("claim", claim),
                ("prove", "n"),
            ],
            &[("n", range)],
        );
        let checked = check_in(&mut session, &text).unwrap_or_else(|error| panic!("{error}"));
        let found = format!(
            "{} {}",
            checked.report.verdict,
            checked.counterexample.unwrap_or_default()
        );
        assert_eq!(found.trim(), wanted, "{text}{:?}", checked.report.obstacle);
    }
}

const G: &str = "Γ(1, 3; n)";

#[test]
#[rustfmt::skip]
fn true_claims_are_proved() {
    assert_verdicts(&[
        (G, "true", "P <=> n ≡ 1, 3 (mod 6)", "1..5", "proved"),
        (G, "true", "N", "2..8 by 2", "proved"),
        (G, "n mod 6 == 5", "N", "1..9", "proved"),
        (G, "true", "P <=> P(Γ(1, 3; n + 6))", "1..5", "proved"),
        (G, "true", "P <=> any(r in {1, 3}: (n - r)/6 == floor(n/6))", "1..5", "proved"),
        (G, "true", "P <=> grundy == 0", "1..5", "proved"),
        ("Γ(1, 2; n)", "true", "N", "8..9", "proved"),
        ("Γ(2, n-1; n)", "true", "P <=> n ≡ 3, 7, 8 (mod 10)", "3..9", "proved"),
        ("Γ(1, n; 3n±1)", "true", "game ≅ Γ(3, ∓1; 3n±1)", "2..9", "proved"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_least_counterexample_is_found_far_beyond_the_table() {
    assert_verdicts(&[
        (G, "true", "n != 1000003", "1..9", "fails n=1000003"),
        (G, "true", "P <=> n ≡ 1, 3 (mod 6) and n != 1000003", "1..9", "fails n=1000003"),
        (G, "true", "P <=> n ≡ 1, 3 (mod 6) and n < 10^15", "1..9", "fails n=1000000000000003"),
        (G, "n > 3 and n mod 1009 == 2", "N", "1..3000 by 3", "fails n=5047"),
        (G, "true", "P => n div 1000 != 77", "1..9", "fails n=77001"),
        (G, "true", "abs(n - 5000) > 10 or N", "1..9", "fails n=4993"),
        ("Γ(1, 2; n)", "true", "N", "4..6", "fails n=7"),
        ("Γ(1, 2; n)", "n < 9 or n > 10^9", "P <=> n in {1, 3, 7, 10^12}", "1..6", "fails n=1000000000000"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_is_not_periodic_by_its_form_is_undecided() {
    assert_verdicts(&[
        (G, "true", "is_prime(n) and n > 5 and n mod 6 != 5 => P", "1..9", "undecided"),
        (G, "is_square(n) and even(n)", "N", "1..9", "undecided"),
        (G, "true", "n^2 != 10^12", "1..9", "undecided"),
        (G, "true", "1000003 mod n != 0 or n == 1", "1..9", "undecided"),
        (G, "true", "all(i in 1..n: i != 1000003)", "1..9", "undecided"),
        (G, "true", "len(subsets([n, 1, 2])) > 0", "1..9", "undecided"),
        (G, "true", "(n - 1) * 2^62 * 2 >= 0", "1..1", "undecided"),
        ("Γ(1, 2; n/2)", "even(n)", "n > 0", "2..4", "undecided"),
        ("Γ(1, 2; n^2)", "true", "N", "2..4", "undecided"),
        ("Γ(17, 101; 2n)", "true", "N", "1..4", "undecided"),
        ("modular_nim(1; n, n)", "true", "N", "1..4", "undecided"),
    ]);
}

#[test]
fn each_value_of_the_other_parameters_has_its_own_proof() {
    let with = |steps| {
        let text = file(
            &[("game", "Γ(1, b; n)"), ("claim", "N"), ("prove", "n")],
            &[("b", steps), ("n", "8..8 by 2")],
        );
        check_in(&mut session(), &text).unwrap().report.verdict
    };
    assert_eq!(
        (with("1..3"), with("[2, 99]")),
        (Verdict::Proved, Verdict::Undecided)
    );
}

#[test]
fn an_error_beyond_the_table_names_its_point() {
    let text = file(
        &[("game", G), ("claim", "n < 50 or 1/0 == 1"), ("prove", "n")],
        &[("n", "1..9")],
    );
    crate::assert_refused([(text, "division by zero (at n=50)")]);
}
