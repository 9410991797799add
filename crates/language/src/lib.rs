//! The expressions of modnim's conjecture files: `P <=> n ≡ 3, 7, 8 (mod 10)`.
//!
//! A [`Program`] holds the names and parses text. An [`Evaluator`] gives an expression's value at
//! one point, and asks an [`Oracle`] whenever it needs a game solved. A [`Goal`] lowers a claim
//! for all values of some parameters to a formula that the checker reads.
//!
//! `docs/language.md` describes the language. Most programs want `modnim-conjecture`, which is
//! built on this crate.

mod builtin;
mod compile;
mod datum;
mod error;
mod eval;
mod game;
mod lexer;
mod limits;
mod lower;
mod mistakes;
mod oracle;
mod parser;
mod points;
mod program;
mod rules;
mod sequence;
mod surd;
mod syntax;
#[cfg(test)]
mod testing;
mod token;
mod types;
mod typeset;
mod value;
mod watch;

pub use datum::Datum;
pub use error::{Error, Span, nearest};
pub use eval::{Evaluator, Explanation, Memos, Passage, Settled, Shortcut, Tabled};
pub use game::{Game, Move};
pub use lower::*;
pub use modnim_solver::Position;
pub use oracle::{Census, Halt, Oracle, Proved};
pub use points::{Point, Points, Run};
pub use program::{Program, Source, Uses};
pub use rules::{NAMED_GAMES, NamedGame};
pub use syntax::Expr;
pub use token::is_latex_command;
pub use types::Kind;
pub use typeset::{Math, Notation, Piece, Sign, Typesetter};
pub use watch::{Remark, Sightings, Watch};
