//! Checks a proof certificate for Kotzig's Nim, and says what it proves.
//!
//! ```
//! use modnim_checker::{Limits, check};
//!
//! let certificate = r#"
//! {"format":"modnim-certificate","version":1,"parameter":"a","from":2,"question":"same",
//!  "families":[{"steps":[[0,1],[1,0]],"size":[2,-1]},{"steps":[[0,1],[0,2]],"size":[2,-1]}],
//!  "games":0,
//!  "classes":[{"kind":"renaming","divisors":[[0,1],[0,1]],"multiplier":[0,2],"inverse":[1,0]}]}
//! "#
//! .replace('\n', "");
//! let theorem = check(&certificate, &Limits::default())?;
//! assert_eq!(theorem.to_string(), "For all a ≥ 2, Γ(1,a;2a−1) ≅ Γ(1,2;2a−1).");
//! # Ok::<(), modnim_checker::CheckError>(())
//! ```
//!
//! `docs/certificates.md` defines the format and says why each check suffices. The source follows
//! that page, and is best read in this order:
//!
//! | file | job |
//! | --- | --- |
//! | `mark.rs` | marks, and the rule of the game |
//! | `format.rs`, `automaton.rs` | the file and its automata |
//! | `explore.rs` | the search that tests a claim on every word |
//! | `words.rs` | proof by words |
//! | `laps.rs`, `support.rs`, `backward.rs`, `forward.rs` | proof by laps, and its two checks |
//! | `game.rs` | fixed steps on a cycle of any size |
//! | `algebra.rs`, `reduction.rs`, `class.rs` | from a family of games to fixed steps |
//! | `periodic.rs`, `theorem.rs`, `print.rs` | the statement that has been proved |
#![forbid(unsafe_code)]

mod algebra;
mod automaton;
mod backward;
mod certificate;
mod certified;
pub mod claim;
mod class;
mod error;
mod explore;
mod format;
mod forward;
mod game;
mod laps;
mod limits;
mod mark;
mod periodic;
mod print;
mod reduction;
mod refusal;
mod support;
mod theorem;
mod words;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use algebra::{Family, Linear};
pub use certificate::Certificate;
pub use certified::Certified;
pub use error::CheckError;
pub use limits::Limits;
pub use refusal::Refusal;
pub use theorem::{Subject, Theorem};

use error::Result;
use game::Game;
use limits::Budget;

/// Checks the certificate `text` and returns the statement that it proves.
pub fn check(text: &str, limits: &Limits) -> Result<Theorem> {
    check_with(text, limits, |line, budget| {
        Game::check(line, budget).map(Arc::new)
    })
}

/// The version of the certificate `text`: [`check`] reads 1, and [`Checker::check_claims`] reads 2.
pub fn version(text: &str, limits: &Limits) -> Result<u64> {
    format::version(text, &Budget::new(limits))
}

/// Checks many certificates, and a game line that several of them share only once.
///
/// It keeps a copy of every game line that it has accepted. [`Limits::memory`] bounds what one
/// check adds to these, not their sum.
#[derive(Default)]
pub struct Checker {
    accepted: Mutex<HashMap<String, Arc<Game>>>,
}

impl Checker {
    /// Does what [`check`] does.
    pub fn check(&self, text: &str, limits: &Limits) -> Result<Theorem> {
        check_with(text, limits, |line, budget| {
            if let Some(game) = self.accepted().get(line) {
                return Ok(game.clone());
            }
            let game = Arc::new(Game::check(line, budget)?);
            self.accepted().insert(line.into(), game.clone());
            Ok(game)
        })
    }

    /// Checks a certificate of version 2, and returns its claims in order.
    pub fn check_claims(
        &self,
        text: &str,
        limits: &Limits,
    ) -> std::result::Result<Vec<Certified>, Refusal> {
        Certificate::read(text, limits)?;
        Err(Refusal::OutOfReach {
            claim: 0,
            reason: "this kind of evidence cannot be checked yet".into(),
        })
    }

    fn accepted(&self) -> MutexGuard<'_, HashMap<String, Arc<Game>>> {
        self.accepted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn check_with(
    text: &str,
    limits: &Limits,
    check_game: impl Fn(&str, Budget) -> Result<Arc<Game>>,
) -> Result<Theorem> {
    let mut budget = Budget::new(limits);
    let (statement, lines) = format::read_statement(text, &mut budget)?;
    let mut games = Vec::new();
    for (line, number) in lines.zip(2..) {
        games.push(check_game(line, budget).map_err(|error| error.on_line(number))?);
        budget.take(Game::most_bytes(line))?;
    }
    Theorem::check(statement, &games, budget)
}
