//! Confirms that a rule has the moves of a game on one heap. That is itself a claim, about numbers alone.

use crate::claim::{Claim, Formula, HeapGame, Numerals, Rule, Term};
use crate::error::{refuse, require};
use crate::limits::Budget;
use crate::numerals;
use crate::refusal::{Checked, Refusal};

/// No name of a certificate can be one of these. They are the heaps that are left, the largest first,
/// with 0 for each that is missing: an empty heap has no move, so it changes nothing in a sum.
const LEFT: [&str; 3] = ["first heap", "second heap", "third heap"];

const ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

pub fn check(rule: &Rule, game: &HeapGame, budget: Budget) -> Checked<()> {
    let name = &rule.name;
    let mut components = rule.options.iter().map(|option| &option.components);
    require!(
        rule.settings.is_empty()
            && rule.coordinates.len() == 1
            && components.all(|all| all.len() <= 3 && all.iter().all(|to| to.rule == *name)),
        Malformed,
        "a window's rule has one coordinate and no setting, and leaves at most three heaps of its own"
    );
    let left = LEFT.map(Term::var);
    let options = rule.options.iter().map(|option| {
        let heap = |i: usize| {
            (option.components.get(i)).map_or(Term::Int(0), |to| to.arguments[0].clone())
        };
        let leaves = |order: [usize; 3]| {
            Formula::And(
                (0..3)
                    .map(|i| Formula::Eq(heap(order[i]), left[i].clone()))
                    .collect(),
            )
        };
        let both = vec![option.guard.clone(), Formula::Or(ORDERS.map(leaves).into())];
        Formula::Exists(option.variables.clone(), Formula::And(both).into())
    });
    let sorted = [1, 2].map(|i| Formula::Le(left[i].clone(), left[i - 1].clone()));
    let heap = &rule.coordinates[0];
    let claim = Claim {
        variables: [heap, LEFT[0], LEFT[1], LEFT[2]].map(String::from).into(),
        hypothesis: Formula::And(sorted.into()),
        conclusion: Formula::Iff(
            Formula::Or(options.collect()).into(),
            moves(game, heap).into(),
        ),
        rules: Vec::new(),
    };
    match numerals::check(&claim, Numerals::Base(2), &[], budget) {
        Err(Refusal::False { values, .. } | Refusal::Undefined { values, .. }) => {
            let n = values[0];
            refuse!(
                Wrong,
                "`{name}` does not have the moves of {game} at n = {n}"
            )
        }
        other => other,
    }
}

/// `game` can move from `heap` to the heaps `LEFT`.
fn moves(game: &HeapGame, heap: &str) -> Formula {
    let left = LEFT.map(Term::var);
    let taken = Term::var(heap).minus(Term::Sum(left.to_vec()));
    let takes = |t: i64| Formula::Eq(taken.clone(), Term::Int(t));
    let any = |amounts: &[u64]| Formula::Or(amounts.iter().map(|&t| takes(t as i64)).collect());
    let empty = |i: usize| Formula::Eq(left[i].clone(), Term::Int(0));
    match game {
        HeapGame::Subtraction(amounts) => Formula::And(vec![empty(1), any(amounts)]),
        HeapGame::AllBut(amounts) => {
            let some = Formula::Lt(Term::Int(0), taken.clone());
            Formula::And(vec![empty(1), some, any(amounts).negated()])
        }
        HeapGame::Code(digits) => {
            let leaving = |heaps: usize| {
                let allowed = digits
                    .iter()
                    .zip(0..)
                    .filter(|(digit, _)| *digit >> heaps & 1 == 1);
                let mut all = vec![Formula::Or(allowed.map(|(_, t)| takes(t)).collect())];
                all.extend((0..3).map(|i| {
                    if i < heaps {
                        empty(i).negated()
                    } else {
                        empty(i)
                    }
                }));
                Formula::And(all)
            };
            Formula::Or((0..=3).map(leaving).collect())
        }
    }
}
