//! The answers that a session has, and those that it still needs.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use modnim_language::{Census, Position};
use modnim_solver::{Answer, Budget, PPositions, Question, Undecided};

use super::sieves::Sieves;

/// A generous guess at what one remembered answer takes, with its share of the table.
const BYTES_PER_ANSWER: usize = 512;
const MOST_ANSWERS: usize = 1 << 21;

/// One thing for the solvers to do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Need {
    Answer(Position, Question),
    Positions(Census),
    Count(Census),
}

pub(super) type Needs = HashSet<Need>;

/// What became of a [`Need`].
#[derive(Clone, Debug)]
pub(super) enum Found {
    Answer(Answer),
    Positions(Arc<PPositions>),
    Count(u64),
}

#[derive(Default)]
pub(super) struct Known {
    pub(super) found: HashMap<Need, Result<Found, Undecided>>,
    pub(super) sieves: Sieves,
}

impl Known {
    /// Drops what is no longer worth its memory. Call it between batches, never inside one: a
    /// point that waits must find its answer.
    pub(super) fn trim(&mut self, budget: &Budget, is_short: bool) {
        self.sieves.drop_idle();
        if is_short
            || self.found.len() > MOST_ANSWERS.min(budget.memory_left() / 8 / BYTES_PER_ANSWER)
        {
            self.found = HashMap::default();
        }
    }

    /// Gives back the memory that one table needed, and lets the next try again what failed.
    pub(super) fn end_table(&mut self) {
        self.sieves = Sieves::default();
        self.found
            .retain(|_, found| matches!(found, Ok(Found::Answer(_) | Found::Count(_))));
    }
}
