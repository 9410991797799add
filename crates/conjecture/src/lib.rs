//! Reads a conjecture about an impartial game, and checks, refutes or proves it.
//!
//! ```
//! use modnim_conjecture::{Conjecture, Options, Session, Verdict};
//!
//! let conjecture = Conjecture::parse("example.toml", r#"
//!     game  = "Γ(1, 3; n)"
//!     claim = "P <=> n ≡ 1, 3 (mod 6)"
//!     prove = "n"
//!
//!     [range]
//!     n = "1..40"
//! "#)?;
//! let report = Session::new(Options::default())?.verify(&conjecture)?;
//! assert_eq!((report.verdict, report.checked), (Verdict::Proved, 40));
//! # Ok::<(), modnim_conjecture::Diagnostic>(())
//! ```
//!
//! Data flows one way: text, [`Statement`], [`Conjecture`], points, games to solve, [`Report`].

mod conjecture;
pub mod corpus;
mod diagnostic;
mod file;
mod report;
mod scope;
mod session;
mod statement;

pub use conjecture::{Conjecture, Rules};
pub use diagnostic::Diagnostic;
pub use file::schema;
pub use modnim_engine::{Engine, Options, Progress, Shard};
pub use modnim_language::{Datum, Game, Move, NAMED_GAMES, NamedGame, Position};
pub use report::{Certification, Counterexample, Entry, Obstacle, Report, Row, Verdict};
pub use scope::{Phrase, Scope};
pub use session::{
    FamilyKind, Outline, Periodic, Repetition, Session, Shortcuts, Solution, TubeFamily,
};
pub use statement::{Expect, Statement, Status, Strategy};
