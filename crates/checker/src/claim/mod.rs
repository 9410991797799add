//! Claims, the rules they are about, and their evidence: the values in a certificate of version 2.

mod evidence;
mod formula;
mod print;
mod rules;
mod validate;

pub use evidence::{Argument, Evidence, Repeat, Solution, Window};
pub use formula::{
    Automaton, Bits, Formula, Game, HeapGame, Numerals, Position, Quadratic, Question, Sequence,
    Term,
};
pub use rules::{Claim, Move, Rule};
