//! Checks conjectures, on the threads of one `Scheduler`.
//!
//! `sweep` evaluates the points of a range, `proofs` settles all values, and `verify` makes a
//! verdict of the two. The other files answer smaller questions.

mod outline;
mod proofs;
mod proofs_of_games;
mod single;
mod steer;
mod sweep;
mod tubes;
mod verify;

use modnim_engine::{Failure, Options, Scheduler};

pub use outline::Outline;
pub use proofs_of_games::{FamilyKind, Repetition};
pub use single::Solution;
pub use tubes::{Periodic, Shortcuts, TubeFamily};

use crate::conjecture::Rules;
use crate::diagnostic::Diagnostic;

/// One run: its threads, its limits, and the games that it has solved so far.
pub struct Session {
    scheduler: Scheduler,
    rules: Rules,
}

impl Session {
    /// Starts the threads, and opens the store if there is one.
    pub fn new(options: Options) -> Result<Self, Diagnostic> {
        Ok(Session {
            scheduler: Scheduler::new(options)?,
            rules: Rules::default(),
        })
    }

    /// Lets the expressions that are given to [`game`](Self::game) and [`prove`](Self::prove) use
    /// `rules`. A conjecture has its own.
    pub fn use_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// Writes out what the store still holds in memory. Returns how many answers were read from
    /// it, and how many were worked out and added to it.
    pub fn finish(self) -> Result<(u64, u64), Diagnostic> {
        Ok(self.scheduler.finish()?)
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        (failure.hint.into_iter()).fold(Diagnostic::new(failure.message), Diagnostic::with_hint)
    }
}
