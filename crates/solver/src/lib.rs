//! Exact solvers for impartial games: tuned ones for Kotzig's Nim, Nim with extra moves and games
//! on one heap, and a generic one for any [`Ruleset`].
//!
//! ```
//! use modnim_solver::{Budget, Convention, HeapGame, HeapRules, Kotzig, Outcome, Question};
//!
//! let (who_wins, budget) = (Question::Outcome(Convention::Normal), Budget::default());
//!
//! // Γ(1, 2; 7)
//! let cycle = Kotzig::new([1, 2], 7)?;
//! assert_eq!(cycle.solve(who_wins, &budget)?.outcome(), Outcome::P);
//!
//! // 3-Modular Nim on the heaps 4 and 4
//! let heaps = HeapGame::new(HeapRules::Modular(3.try_into()?), [4, 4])?;
//! let moves = heaps.winning_moves(Convention::Normal, &budget)?;
//! assert_eq!(moves[0].heaps(), [1, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A solver that runs past its [`Budget`] returns [`Undecided`], never a guess. Each game also has
//! a `reference` method, which follows the definition with no shortcut.

mod batch;
mod budget;
mod generic;
mod heaps;
mod kotzig;
pub mod one_heap;
mod outcome;
mod position;
mod ruleset;
mod stop;
pub mod strategy;
mod tuned;
mod vector;

pub use batch::{Batch, Kind};
pub use budget::{Budget, Reservation, Undecided};
pub use heaps::{HeapError, HeapGame, HeapRules, PPositions, Sieve, Totals};
pub use kotzig::{Kotzig, KotzigError};
pub use outcome::{Answer, Convention, Outcome, Question};
pub use position::{Method, Position};
pub use ruleset::{Comparable, Component, Options, Ruleset, Table};
pub use stop::{Fault, Place, Stop};
pub use tuned::{Settings, TUNED, Tuned};
