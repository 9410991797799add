//! Counterexamples, odd rules, limits, and what is out of reach.

use std::time::Duration;

use modnim_checker::Checker;
use modnim_checker::claim::{Formula, Question, Solution, Term};
use modnim_prover::Unproved;
use modnim_prover::numerals::{Finding, Subject, classify, prove};
use modnim_solver::{Budget, Undecided};

use crate::games::{amalgamation, modular, nim, wythoff, wythoff_if};
use crate::text::{claim, formula, position, rule};
use crate::{out_of_reach, proved, refuted, settle};

#[test]
fn a_claim_that_fails_far_out() {
    let far = "x y | x <= y | P w(x, y) <=> x == phi (y - x) and y - x != 1000000000000";
    assert_eq!(refuted(far, &[wythoff()]), [1618033988749, 2618033988749]);
    let far = "m a b | m mod 2 == 1 | P modular(m, a, b) <=> a == b and a < m and a != 1000003";
    assert_eq!(refuted(far, &[modular(2)]), [1000005, 1000003, 1000003]);
}

#[test]
fn the_counterexample_is_least_in_the_order_of_the_variables() {
    let conclusion = "P nim(x, y) <=> x == y or x == 5 and y == 1 or x == 2 and y == 4000000000";
    assert_eq!(
        refuted(&format!("x y | true | {conclusion}"), &[nim(2)]),
        [2, 4000000000]
    );
    assert_eq!(
        refuted(&format!("y x | true | {conclusion}"), &[nim(2)]),
        [1, 5]
    );
}

#[test]
fn a_rule_that_changes_far_out() {
    // With no diagonal move, (10⁶, 618035) is P, so Wythoff's pair in that row is not.
    let changed = wythoff_if("true", "x < 1000000");
    assert_eq!(
        refuted("x y | x <= y | P w(x, y) <=> x == phi (y - x)", &[changed]),
        [1000000, 1618034]
    );
    let game = rule("s(n): s(n - 1); s(n - 2); s(n - 3) if 1000000000 < n");
    assert_eq!(
        refuted(
            "n | true | P s(n) <=> 3 divides n",
            std::slice::from_ref(&game)
        ),
        [1000000002]
    );
    // The claim does not say which positions are P, and its counterexample is past the first change.
    assert_eq!(refuted("n | P s(n) | 3 divides n", &[game]), [1000000003]);
}

#[test]
fn a_change_far_out_that_does_no_harm_further_on() {
    let game = rule("s(n): s(n - 1) if 2 divides n - 1; s(0) if n == 1000000");
    proved(
        "n | true | P s(n) <=> 2 divides n and n != 1000000 or n == 1000001",
        std::slice::from_ref(&game),
    );
    proved("n | true | P s(2 * n) <=> not P s(2 * n + 1)", &[game]);
}

#[test]
fn the_rule_for_odd_m_fails_at_2() {
    let claim =
        "m a b c | 1 <= m | P modular(m, a, b, c) <=> a xor b xor c == 0 and a + b + c < 2 * m";
    assert_eq!(refuted(claim, &[modular(3)]), [2, 0, 1, 1]);
}

#[test]
fn a_false_claim_about_a_game_with_no_automaton() {
    let game = rule("g(n): g(i) + g(n - i) for i if 0 < i and 2 * i < n");
    assert_eq!(refuted("n | 1 <= n | G g(n) < 3", &[game]), [13]);
}

#[test]
fn a_move_to_another_game() {
    let game = rule(
        "pass(x, y): pass(k, y) for k if k < x; pass(x, k) for k if k < y; nim(x, y) if 0 < x + y",
    );
    let pairs = "x == 0 and y == 0 or x mod 2 == 1 and y == x + 1";
    let proof = proved(
        &format!("x y | x <= y | P pass(x, y) <=> {pairs}"),
        &[game, nim(2)],
    );
    assert_eq!(
        proof
            .solved
            .iter()
            .map(|solved| &solved.rule[..])
            .collect::<Vec<_>>(),
        ["nim", "pass"]
    );
}

#[test]
fn rules_that_lead_to_each_other() {
    let rules = [rule("a(n): b(n)"), rule("b(n): a(n - 1); a(n - 2)")];
    proved("n | true | P b(n) and not P a(n)", &rules);
}

#[test]
fn play_that_counts_up() {
    let game = rule("race(goal; n): race(goal, n + k) for k if 0 < k and k <= 3 and n + k <= goal");
    proved(
        "goal n | n <= goal | P race(goal, n) <=> 4 divides goal - n",
        &[game],
    );
}

#[test]
fn a_position_with_no_move_is_n_in_misere_play() {
    proved("| true | not misere nim(0) and misere nim(1)", &[nim(1)]);
    proved(
        "n | true | misere once(n) <=> n == 3",
        &[rule("once(n): end if n == 3")],
    );
}

#[test]
fn an_empty_hypothesis_and_a_negative_heap() {
    proved("x | x < 0 | P nim(x)", &[nim(1)]);
    let finding = settle("x | true | 0 <= G nim(1000 - x)", &[nim(1)]);
    assert!(
        matches!(&finding, Ok(Finding::Undefined(point)) if point == &[1001]),
        "{finding:?}"
    );
}

#[test]
fn play_that_need_not_end_has_no_proof() {
    // Without a measure, the equation would hold of the even heaps, and of the odd ones too.
    let game = rule("up(n): up(n + 1)");
    let reason = out_of_reach("n | true | P up(n) <=> 2 divides n", &[game]);
    assert!(
        reason.contains("`up`") && reason.contains("no proof that play ends"),
        "{reason}"
    );
}

#[test]
fn the_part_that_is_out_of_reach_is_named() {
    let reason =
        |conclusion: &str| out_of_reach(&format!("x y | true | {conclusion}"), &[wythoff()]);
    assert!(reason("P w(x, y) => x < root3 y").starts_with("`⌊y·√3⌋` is out of reach"));
    let both = "`⌊y·φ⌋` is out of reach: it needs Fibonacci numerals, and `x ⊕ y` needs base 2";
    assert_eq!(reason("x xor y < phi y"), both);
    let splits = rule("k(n): k(i) + k(n - 1 - i) for i if true");
    assert!(out_of_reach("n | true | misere k(n)", &[splits]).contains("in misère play"));
}

#[test]
fn the_users_limits_hold() {
    let claim = claim(
        "x y z | true | G a(x, y, z) div 2 == (x xor y xor z) div 2",
        &[amalgamation()],
    );
    let limits = [
        (Budget::default().within(Duration::ZERO), Undecided::Time),
        (Budget::with_memory(100_000), Undecided::Memory),
    ];
    for (budget, why) in limits {
        assert_eq!(
            prove(&claim, &Checker::default(), &budget).unwrap_err(),
            Unproved::Undecided(why)
        );
    }
}

#[test]
fn an_automaton_can_be_asked_compared_and_drawn() {
    let (checker, budget) = (Checker::default(), Budget::default());
    let mut subject = Subject {
        variables: vec!["a".into(), "b".into()],
        hypothesis: formula("a != 7"),
        position: position("nim(a, b)"),
        question: Question::Grundy,
        rules: vec![nim(2)],
    };
    let values = classify(&subject, &checker, &budget).unwrap();
    assert_eq!(
        [values.value(&[1 << 60, 5]), values.value(&[7, 5])],
        [Some((1 << 60) + 5), None]
    );
    let is = |term: &str| match formula(&format!("0 == {term}")) {
        Formula::Eq(_, term) => values
            .differs_from(&Formula::Eq(Term::var(Solution::VALUE), term), &budget)
            .unwrap(),
        _ => unreachable!(),
    };
    assert_eq!([is("a xor b"), is("a + b")], [None, Some(vec![1, 1])]);

    (subject.question, subject.hypothesis) = (Question::Normal, Formula::TRUE);
    let outcomes = classify(&subject, &checker, &budget).unwrap();
    let edges: Vec<_> = outcomes
        .edges()
        .into_iter()
        .map(|edge| (edge.from, edge.digits, edge.to))
        .collect();
    assert_eq!(edges, [(0, vec![0, 0], 0), (0, vec![1, 1], 0)]);
    assert!(outcomes.states() == 1 && outcomes.accepting(0));
}
