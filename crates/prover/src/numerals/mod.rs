//! Settles claims about heap games for all sizes, by automata that read numerals.
//!
//! If play always ends, only the true P-positions make a set that holds a position exactly when it
//! holds none of its options. For a set that an automaton accepts, that equation can be decided.
//! So the prover picks numerals, finds a measure that every move lowers, takes an automaton from
//! the claim or learns one, and hands it to the checker. `docs/numerals.md` has the rest.
//!
//! | file | job |
//! | --- | --- |
//! | `automata/` | sets of tuples as automata |
//! | `logic.rs`, `translate.rs`, `decide.rs` | from a formula to its set |
//! | `needs.rs`, `choice.rs`, `regions.rs`, `measure.rs` | which games, numerals and positions; why play ends |
//! | `arena.rs`, `modular.rs` | the equation |
//! | `candidates.rs`, `positions.rs`, `learner.rs`, `plan.rs` | answers from the claim, or learned |
//! | `mend.rs` | counterexamples from answers that are wrong far out |
//! | `repeat.rs` | the period of a subtraction game, as a term in its setting |
//! | `search.rs`, `evidence.rs`, `classification.rs` | the order of it all, and what comes out |

mod arena;
mod automata;
mod candidates;
mod choice;
mod classification;
mod decide;
mod evidence;
mod learner;
mod logic;
mod measure;
mod mend;
mod modular;
mod needs;
mod plan;
mod positions;
mod regions;
mod repeat;
mod search;
mod translate;

use modnim_checker::Checker;
use modnim_checker::claim::Claim;
use modnim_solver::Budget;

pub use classification::{Classification, Edge, Subject, classify};
pub use evidence::{Finding, Proof, Solved};
pub use plan::Origin;

use crate::Unproved;

/// Proves `claim` or finds its least counterexample. It gives up after a fixed amount of work,
/// even if `budget` has no deadline.
pub fn prove(claim: &Claim, checker: &Checker, budget: &Budget) -> Result<Finding, Unproved> {
    let work = &automata::Work::new(budget, search::STEPS);
    let is_slice = false;
    search::Search {
        checker,
        work,
        is_slice,
    }
    .settle(claim, &mut |plan| plan.check(claim, checker))
}
