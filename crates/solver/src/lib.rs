//! Exact solvers for Kotzig's Nim and for Nim with extra moves.

mod budget;
mod outcome;

pub use budget::{Budget, Reservation, Undecided};
pub use outcome::{Answer, Convention, Outcome, Question};
