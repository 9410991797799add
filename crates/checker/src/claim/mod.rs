//! Claims, the rules they are about, and their evidence: the values in a certificate of version 2.

mod evidence;
mod formula;
mod lemma;
mod print;
mod rules;
mod validate;

pub use evidence::{Argument, Evidence, Repeat, Solution, Window};
pub use formula::{
    Automaton, Bits, Formula, Game, HeapGame, Numerals, Position, Quadratic, Question, Sequence,
    Strategy, Term, View,
};
pub use lemma::{Asked, Chart, Counter, Guard, Lemma, Lemmas, Lengths, Pairing, Tube};
pub use rules::{Claim, Move, Rule};
