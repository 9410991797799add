//! A bound on work that does not depend on the clock, so that a verdict is the same everywhere.

use std::cell::Cell;

use modnim_solver::{Budget, Undecided};

/// Why a construction was cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The steps are used up, or a number has grown too large.
    Work,
    /// The user's limits are.
    Budget(Undecided),
    /// No amount of work would do, for this reason.
    Beyond(String),
}

impl From<Undecided> for Stop {
    fn from(why: Undecided) -> Self {
        Stop::Budget(why)
    }
}

/// Steps taken, and how many may be. A step is about one word hashed.
pub struct Work<'a> {
    pub budget: &'a Budget,
    spent: Cell<u64>,
    limit: Cell<u64>,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget, steps: u64) -> Self {
        Work {
            budget,
            spent: Cell::new(0),
            limit: Cell::new(steps),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Stop> {
        let before = self.spent.get();
        let after = before.saturating_add(steps as u64);
        self.spent.set(after);
        if after > self.limit.get() {
            return Err(Stop::Work);
        } else if before >> 16 != after >> 16 {
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fails unless `steps` are left.
    pub fn afford(&self, steps: usize) -> Result<(), Stop> {
        match self.spent().saturating_add(steps as u64) <= self.limit.get() {
            true => Ok(()),
            false => Err(Stop::Work),
        }
    }

    /// Runs `task` with at most `steps` of the steps that are left.
    pub fn at_most<T>(&self, steps: u64, task: impl FnOnce() -> T) -> T {
        let limit = self.limit.get();
        self.limit
            .set(limit.min(self.spent().saturating_add(steps)));
        let result = task();
        self.limit.set(limit);
        result
    }

    /// Like `at_most`, but running out of steps is no error.
    pub fn attempt<T>(
        &self,
        steps: u64,
        task: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        match self.at_most(steps, task) {
            Err(Stop::Work) => Ok(None),
            result => result.map(Some),
        }
    }
}
