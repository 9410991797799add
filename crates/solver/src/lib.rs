//! Exact solvers for Kotzig's Nim and for Nim with extra moves.

mod budget;
mod kotzig;
mod outcome;
pub mod strategy;

pub use budget::{Budget, Reservation, Undecided};
pub use kotzig::{Kotzig, KotzigError};
pub use outcome::{Answer, Convention, Outcome, Question};
