//! Kotzig's Nim. `docs/search.md` describes the search and says why it is sound.

mod canonical;
mod position;
mod reference;
mod ruleset;
mod search;

pub use position::{Kotzig, KotzigError};

use crate::{Answer, Budget, Question, Undecided};

impl Kotzig {
    /// The largest board that is searched.
    pub const MAX_CELLS: u64 = 1024;

    /// The version of the rules and of [`Kotzig::key`], for stores of results.
    pub const VERSION: u32 = 1;

    /// Answers `question` by the tuned search.
    ///
    /// [`Kotzig::MAX_CELLS`] limits the board of the [canonical](Kotzig::canonical) form.
    pub fn solve(&self, question: Question, budget: &Budget) -> Result<Answer, Undecided> {
        let game = self.canonical_within(budget)?;
        game.check_size()?;
        search::solve(&game, question, budget)
    }

    /// Answers `question` straight from the definition, with no symmetry or reduction.
    pub fn reference(&self, question: Question, budget: &Budget) -> Result<Answer, Undecided> {
        self.check_size()?;
        reference::solve(self, question, budget)
    }

    fn check_size(&self) -> Result<(), Undecided> {
        if self.size() > Kotzig::MAX_CELLS {
            return Err(Undecided::TooLarge(
                "the search takes boards of at most 1,024 cells",
            ));
        }
        Ok(())
    }
}
