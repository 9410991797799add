//! Solves the games that expressions ask about, each distinct one once.
//!
//! Games can hide inside `if` and quantifiers, so they cannot be listed beforehand. Expressions
//! are evaluated against an [`Asker`], which answers from what is known and notes the rest. The
//! [`Scheduler`] solves those on all threads, and the expressions that waited are evaluated again.
//! No worker ever waits for a game that another one is searching.
//!
//! Only `automata.rs` names a game. Most programs want `modnim-conjecture`, which is built on this.

mod ask;
mod automata;
mod best_play;
mod keeper;
mod known;
mod options;
mod proofs;
mod scheduler;
mod solvers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use ask::Asker;
pub use keeper::Failure;
pub use known::Needs;
pub use options::{Engine, Options, Progress, Shard};
pub use proofs::Proofs;
pub use scheduler::Scheduler;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
