//! Theorems on Kotzig's Nim. The source follows `docs/certificates.md`, and is best read in this order:
//!
//! | file | job |
//! | --- | --- |
//! | `mark.rs`, `rules.rs` | marks, and the rules of the game |
//! | `format.rs`, `automaton.rs` | the file and its automata |
//! | `lists.rs`, `explore.rs` | the search that tests a claim on every word |
//! | `words.rs` | proof by words |
//! | `laps.rs`, `support.rs`, `backward.rs`, `forward.rs` | proof by laps, and its two checks |
//! | `game.rs` | fixed steps on a cycle of any size |
//! | `algebra.rs`, `reduction.rs`, `class.rs` | from a family of games to fixed steps |
//! | `periodic.rs`, `theorem.rs`, `print.rs` | the statement that has been proved |

mod algebra;
mod automaton;
mod backward;
mod class;
mod explore;
mod format;
mod forward;
mod game;
mod laps;
mod lists;
mod mark;
mod periodic;
mod print;
mod reduction;
mod rules;
mod support;
mod theorem;
mod words;

use std::sync::Arc;

pub use algebra::{Family, Linear};
pub use game::Game;
pub use mark::Mark;
pub use periodic::Periodic;
pub use theorem::{Subject, Theorem};

use crate::error::Result;
use crate::limits::Budget;

pub fn check(
    text: &str,
    mut budget: Budget,
    check_game: &dyn Fn(&str, Budget) -> Result<Arc<Game>>,
) -> Result<Theorem> {
    let (statement, lines) = format::read_statement(text, &mut budget)?;
    let mut games = Vec::new();
    for (line, number) in lines.zip(2..) {
        games.push(check_game(line, budget).map_err(|error| error.on_line(number))?);
        budget.take(Game::most_bytes(line))?;
    }
    Theorem::check(statement, &games, budget)
}
