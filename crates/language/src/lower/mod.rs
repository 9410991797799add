//! From a claim in the language to a claim that the checker reads.
//!
//! The claim is evaluated with unknowns in place of the parameters that are to be proved for.
//! Whatever is constant goes to the ordinary evaluator. Whatever is not becomes a term or formula
//! that has the same value at every point, with one exception: the *gaps*, where the evaluator
//! would meet an error or where a part has no formula. They are a formula too, and a proof has to
//! show that no point lies in one.
//!
//! | file | job |
//! | --- | --- |
//! | `goal.rs` | the parameters, the hypothesis and the claim |
//! | `settle.rs`, `decision.rs`, `oracles.rs` | asking the checker, and reading its answer |
//! | `walk.rs`, `symbol.rs` | the walk over an expression, its gaps, and its values |
//! | `logic.rs`, `form.rs` | formulas and numbers, with their constants worked out |
//! | `numbers.rs`, `irrational.rs`, `gcd.rs`, `lists.rs`, `binders.rs` | the operators, functions and quantifiers |
//! | `games.rs`, `heaps.rs`, `rules.rs`, `book.rs`, `family.rs`, `strategy.rs` | the games |

mod binders;
mod book;
pub(crate) mod decision;
mod family;
mod form;
mod games;
mod gcd;
mod goal;
mod heaps;
mod irrational;
mod lists;
mod logic;
mod numbers;
mod opening;
mod oracles;
mod rules;
mod settle;
mod strategy;
mod symbol;
mod walk;

pub use decision::{Accepted, Decision, Method, Repeats, Theorems, by_periods, within_budget};
pub use family::subject as kotzig_subject;
pub(crate) use goal::sequence;
pub use goal::{Goal, Lowered, OpenRange, Order, questions};
pub use oracles::NoGames;
pub use settle::Finding;

use crate::error::Error;
use crate::oracle::Halt;

/// Why an expression has no symbol.
#[derive(Debug)]
enum Stop {
    /// The evaluator meets an error here.
    NoValue,
    /// There is no formula for this, and why.
    Beyond(&'static str),
    /// One of those two with its place, and whether it is the second.
    At(Box<Error>, bool),
    /// A limit was reached, which ends all lowering.
    Ended(Halt),
}

type Lowering<T = symbol::Symbol> = Result<T, Stop>;
