//! The words for what a verdict covers.

use modnim_conjecture::{Conjecture, Verdict};

use crate::file;

fn scope(lines: &[(&str, &str)], ranges: &[(&str, &str)], verdict: Verdict) -> String {
    let lines = [&[("claim", "P(Γ(1, 2; n)) or n > 0")], lines].concat();
    let conjecture = Conjecture::parse("test.toml", &file(&lines, ranges)).unwrap();
    conjecture.statement().scope(verdict, 7).to_string()
}

#[test]
fn a_proof_names_the_other_parameters_and_the_hypothesis() {
    let lines = [("prove", "n"), ("where", "n >\n  a")];
    let ranges = [("a", "2..3"), ("n", "1..19 by 2")];
    assert_eq!(
        scope(&lines, &ranges, Verdict::Proved),
        "for all n ≥ 1 by 2 and each a = 2..3 where n > a; tabled for n = 1..19 by 2: 7 points"
    );
    for verdict in [Verdict::Holds, Verdict::Undecided, Verdict::Fails] {
        assert_eq!(
            scope(&lines, &ranges, verdict),
            "a = 2..3, n = 1..19 by 2 where n > a: 7 points"
        );
    }
}

#[test]
fn a_statement_without_prove_is_never_said_to_hold_for_all() {
    assert_eq!(
        scope(&[], &[("n", "1..7")], Verdict::Proved),
        "n = 1..7: 7 points"
    );
}

#[test]
fn a_hypothesis_that_few_values_meet_is_pointed_out() {
    let is_finite = |prove, hypothesis| {
        let (lines, ranges) = (
            [("prove", prove), ("where", hypothesis)],
            [("a", "1..3"), ("n", "1..7")],
        );
        scope(&lines, &ranges, Verdict::Proved).contains("only finitely many values")
    };
    assert!(
        is_finite("n", "n < 20")
            && is_finite("n", "n < a * 10^15")
            && is_finite("a, n", "a + n < 20")
    );
    assert!(
        !is_finite("n", "n < 20 or a == 3")
            && !is_finite("n", "odd(n)")
            && !is_finite("a, n", "n < 20")
    );
}

#[test]
fn heaps_are_said_to_have_any_size() {
    let ranges = [("n", "1..7"), ("h", "heaps(3, 0..n)")];
    assert_eq!(
        scope(&[("prove", "h, n")], &ranges, Verdict::Proved),
        "for all n ≥ 1, h of 3 sorted heaps ≥ 0; tabled for n = 1..7, h = heaps(3, 0..n): 7 points"
    );
}
