//! Claims about heap games, settled by automata over numerals.

mod brute;
mod classics;
mod edges;
mod games;
mod modular;
mod random;
mod text;

use modnim_checker::claim::Rule;
use modnim_checker::{Checker, Limits};
use modnim_prover::Unproved;
use modnim_prover::numerals::{Finding, Proof, prove};
use modnim_solver::Budget;

fn settle(claim: &str, rules: &[Rule]) -> Result<Finding, Unproved> {
    prove(
        &text::claim(claim, rules),
        &Checker::default(),
        &Budget::default(),
    )
}

#[track_caller]
fn proved(claim: &str, rules: &[Rule]) -> Proof {
    match settle(claim, rules) {
        Ok(Finding::Holds(proof)) => {
            assert_eq!(*proof.certified.claim(), text::claim(claim, rules));
            *proof
        }
        other => panic!("{claim}: {other:?}"),
    }
}

#[track_caller]
fn refuted(claim: &str, rules: &[Rule]) -> Vec<u64> {
    match settle(claim, rules) {
        Ok(Finding::False(point)) => point,
        other => panic!("{claim}: {other:?}"),
    }
}

#[track_caller]
fn out_of_reach(claim: &str, rules: &[Rule]) -> String {
    match settle(claim, rules) {
        Err(Unproved::OutOfReach { reason }) => reason,
        other => panic!("{claim}: {other:?}"),
    }
}

#[test]
fn a_proof_explains_itself() {
    let proof = proved("x y | true | P nim(x, y) <=> x == y", &[games::nim(2)]);
    let account = "Write the numbers side by side in base 2.\n\
        An automaton with 1 state, read off the claim, gives the P-positions of nim: it accepts a \
        position iff it accepts none of its options, and play ends because every move lowers x1 + x2.\n\
        The claim is then a statement about automata, which is decided for all values at once.";
    assert_eq!(proof.to_string(), account);
}

#[test]
fn a_certificate_checks_by_itself() {
    let proof = proved("x y | true | P nim(x, y) <=> x == y", &[games::nim(2)]);
    let read = Checker::default().check_claims(&proof.certificate(), &Limits::default());
    assert_eq!(read.unwrap()[0].claim(), proof.certified.claim());
}
