//! Exact solvers for Kotzig's Nim and for Nim with extra moves.

mod budget;
mod heaps;
mod kotzig;
mod outcome;
pub mod strategy;

pub use budget::{Budget, Reservation, Undecided};
pub use heaps::{HeapError, HeapGame, HeapRules, PPositions, Sieve, Totals};
pub use kotzig::{Kotzig, KotzigError};
pub use outcome::{Answer, Convention, Outcome, Question};
