//! From theorems and windows to a claim in one variable.
//!
//! The claim is evaluated on a whole arithmetic progression at once, which `piece.rs` cuts or splits
//! wherever the result could change. Pieces are taken in increasing order, so a failure is the least.

mod answers;
mod evaluate;
mod piece;
mod shape;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use answers::Library;
use evaluate::Evaluator;
use piece::{Evaluated, Halt, Number, Piece};

use crate::claim::{Claim, Window};
use crate::kotzig::Theorem;
use crate::limits::Budget;
use crate::refusal::{Checked, Refusal, out_of_reach};
use crate::windows::Periodicity;

/// The most residue classes that a claim may be split into.
const MAX_CLASSES: i128 = 1 << 22;

/// Checks a claim that is well formed, and returns the theorems that it used.
pub fn check(
    claim: &Claim,
    theorems: &[Arc<Theorem>],
    windows: &[(Window, Arc<Periodicity>)],
    budget: Budget,
) -> Checked<Vec<Arc<Theorem>>> {
    if claim.variables.len() > 1 {
        out_of_reach!("periods can follow only one variable");
    }
    for (window, _) in windows {
        if let Some(rule) = &window.rule {
            shape::check(claim.rule(rule)?, &window.game, budget)?;
        }
    }
    let all = Number {
        offset: 0,
        slope: 1,
    };
    let mut evaluator = Evaluator {
        library: Library::new(theorems, windows),
        budget,
        piece: Piece::default(),
        variable: (claim.variables.first().map_or("", |name| name), all),
        lowest: None,
        sequences: Vec::new(),
    };
    // Every value that is still open lies in one of these.
    let (mut open, mut classes) = (BinaryHeap::from([Reverse(all)]), 1);
    while let Some(Reverse(t)) = open.pop() {
        let values = || vec![t.offset.unsigned_abs(); claim.variables.len()];
        let reason = match rest(&mut evaluator, claim, t, &mut classes) {
            Ok(Some(parts)) => {
                open.extend(parts.into_iter().map(Reverse));
                continue;
            }
            Ok(None) => {
                return Err(Refusal::False {
                    claim: 0,
                    values: values(),
                });
            }
            Err(Halt::Undefined) => {
                return Err(Refusal::Undefined {
                    claim: 0,
                    values: values(),
                });
            }
            Err(Halt::Refused(Refusal::OutOfReach { reason, .. })) => reason,
            Err(Halt::Refused(refusal)) => return Err(refusal),
            Err(Halt::Split(_)) => format!("the claim has more than {MAX_CLASSES} cases"),
        };
        return Err(Refusal::Open {
            claim: 0,
            values: values(),
            reason,
        });
    }
    Ok(evaluator.library.used)
}

/// The parts of the piece `t` that are still open, or nothing if the claim fails at its first point.
fn rest<'a>(
    evaluator: &mut Evaluator<'a>,
    claim: &'a Claim,
    t: Number,
    classes: &mut i128,
) -> Evaluated<Option<Vec<Number>>> {
    evaluator.budget.poll()?;
    (evaluator.piece, evaluator.variable.1) = (Piece::default(), t);
    let holds = evaluator.formula(&claim.hypothesis).and_then(|applies| {
        if applies {
            evaluator.lowest.get_or_insert(t.offset);
        }
        Ok(!applies || evaluator.formula(&claim.conclusion)?)
    });
    let stride = Number::int(t.slope);
    match (holds, evaluator.piece.horizon) {
        (Ok(false), _) => Ok(None),
        (Ok(true), None) => Ok(Some(Vec::new())),
        (Ok(true), Some(u)) => Ok(Some(vec![t.plus(u, stride)?])),
        (Err(Halt::Split(count)), _) if *classes + count <= MAX_CLASSES => {
            *classes += count - 1;
            evaluator
                .budget
                .take_each(count as usize, 4 * size_of::<Number>())?;
            let wide = t.plus(count - 1, Number { offset: 0, ..t })?;
            (0..count)
                .map(|u| wide.plus(u, stride))
                .collect::<Evaluated<_>>()
                .map(Some)
        }
        (Err(halt), _) => Err(halt),
    }
}
