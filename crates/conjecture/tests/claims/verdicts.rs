//! Verdicts that must not say more than was found.

use std::time::Duration;

use modnim_conjecture::{Options, Session, Verdict};
use modnim_solver::Budget;

use crate::{check, check_in, file};

#[test]
fn the_table_goes_on_past_the_first_counterexample() {
    let checked = check(&file(
        &[("claim", "n mod 70001 != 0")],
        &[("n", "1..300000")],
    ));
    assert_eq!(checked.counterexample.as_deref(), Some("n=70001"));
    assert_eq!(
        (checked.report.checked, checked.report.failures),
        (300_000, 4)
    );
}

#[test]
fn a_point_out_of_reach_is_undecided_and_puts_later_counterexamples_in_doubt() {
    let with = |claim| {
        check(&file(
            &[("game", "Γ(17, 101; n)"), ("claim", claim)],
            &[("k", "1..3"), ("n", "[1, 5003]")],
        ))
    };
    let open = with("P").report;
    assert_eq!((open.verdict, open.checked), (Verdict::Undecided, 3));
    assert!(!with("N").report.counterexample.unwrap().perhaps_not_first);
    let late = with("k < 3");
    assert_eq!(
        (late.report.verdict, late.counterexample.as_deref()),
        (Verdict::Fails, Some("k=3 n=1"))
    );
    assert!(late.report.counterexample.unwrap().perhaps_not_first);
}

#[test]
fn a_run_out_of_time_is_undecided() {
    for range in ["1..10^18", "subsets(1..200)"] {
        let mut options = Options::default();
        options.budget = Budget::default().within(Duration::from_millis(20));
        let checked = check_in(
            &mut Session::new(options).unwrap(),
            &file(&[("claim", "true")], &[("n", range)]),
        )
        .unwrap();
        assert_eq!(checked.report.verdict, Verdict::Undecided);
        assert_eq!(checked.report.checked, checked.rows.len() as u64 - 1);
    }
}

#[test]
fn a_claim_that_holds_for_an_empty_reason_is_pointed_out() {
    let remarks = |claim| {
        check(&file(
            &[("game", "Γ(1, 2; n)"), ("claim", claim)],
            &[("n", "9..19 by 2")],
        ))
        .report
        .remarks
        .join("\n")
    };
    assert!(remarks("P <=> n == 3").contains("`n == 3`, one side of a `<=>`, is never true"));
    assert!(remarks("even(n) => P").contains("`even(n)`, the premise of a `=>`, is never true"));
    assert!(remarks("N <=> N(Γ(2, 4; n))").contains("the same game"));
    assert_eq!(remarks("odd(n) => N"), "");
}

#[test]
fn games_inside_quantifiers_and_branches_are_solved() {
    let claim = "count(i in 1..n: if odd(i) then P(Γ(1, 2; i)) else P(Γ(1, 3; i))) == 3";
    assert_eq!(
        check(&file(&[("claim", claim)], &[("n", "7..30")]))
            .report
            .verdict,
        Verdict::Holds
    );
}
