//! Nim, and Nim with extra moves that take certain totals from any heaps.
//!
//! `game` and `reference` are the definition. `walk` is the sieve's inner loop, which `outcomes`
//! runs once and `grundy` once for each value.

mod below;
mod game;
mod grundy;
mod outcomes;
mod p_positions;
mod ranks;
mod reference;
mod resources;
mod rules;
mod ruleset;
mod sieve;
mod walk;
mod winning_moves;

pub use game::{HeapError, HeapGame};
pub use p_positions::PPositions;
pub use rules::{HeapRules, Totals};
pub use sieve::Sieve;

use crate::Undecided;

/// The heap sizes of one position.
type Heaps = smallvec::SmallVec<[u64; 6]>;

const TOO_MANY_HEAPS: Undecided = Undecided::TooLarge("more than 16 heaps");
