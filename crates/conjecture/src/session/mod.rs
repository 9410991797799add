//! Solves the games that conjectures ask about, each distinct one once.
//!
//! Games can hide inside `if` and quantifiers, so they cannot be listed beforehand. A batch of
//! points is evaluated against what is `known`; `ask` notes the games that are missing; `solve`
//! solves them on all threads; and the points that waited are evaluated again. No worker ever
//! waits for a game that another one is searching.

mod ask;
mod known;
mod options;
mod outline;
mod proofs;
mod sieves;
mod single;
mod solve;
mod steer;
mod sweep;
mod verify;

use modnim_prover::Prover;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use options::{Engine, Options, Progress, Shard};
pub use outline::Outline;
pub use single::{Move, Solution};

use crate::diagnostic::Diagnostic;
use known::Known;
use solve::Solvers;

/// One run: its threads, its limits, and the games that it has solved so far.
pub struct Session {
    pool: ThreadPool,
    solvers: Solvers,
    known: Known,
}

impl Session {
    /// Starts the threads, and opens the store if there is one.
    pub fn new(options: Options) -> Result<Self, Diagnostic> {
        // A recursive definition outgrows a smaller stack, and would pay for that at every point.
        let threads = ThreadPoolBuilder::new()
            .stack_size(16 << 20)
            .num_threads(options.jobs.map_or(0, Into::into));
        let pool = threads.build().map_err(|error| {
            Diagnostic::new(format!("cannot start the threads: {error}"))
                .with_hint("ask for fewer with `--jobs`")
        })?;
        Ok(Session {
            pool,
            solvers: Solvers::new(options, Prover::default())?,
            known: Known::default(),
        })
    }

    /// Writes out what the store still holds in memory. Returns how many answers were read from
    /// it, and how many were worked out and added to it.
    pub fn finish(self) -> Result<(u64, u64), Diagnostic> {
        self.solvers.finish()
    }
}
