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
        check_size(self.cells())?;
        let game = self.canonical_within(budget)?;
        search::solve(&game, question, budget)
    }

    /// Answers `question` straight from the definition, with no symmetry or reduction.
    pub fn reference(&self, question: Question, budget: &Budget) -> Result<Answer, Undecided> {
        check_size(self.size())?;
        reference::solve(self, question, budget)
    }

    /// The size of the board once the common divisor is taken out.
    fn cells(&self) -> u64 {
        self.size / self.divisor()
    }

    /// The canonical form, unless that is slow to find and no solver could use it.
    pub(crate) fn canonical_if_of_use(&self, budget: &Budget) -> Result<Kotzig, Undecided> {
        match self.steps.len() >= canonical::MANY_STEPS && self.cells() > Kotzig::MAX_CELLS {
            true => Ok(self.clone()),
            false => self.canonical_within(budget),
        }
    }
}

fn check_size(cells: u64) -> Result<(), Undecided> {
    if cells > Kotzig::MAX_CELLS {
        return Err(Undecided::TooLarge(
            "the search takes boards of at most 1,024 cells",
        ));
    }
    Ok(())
}
