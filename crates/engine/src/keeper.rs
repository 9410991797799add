//! What a run keeps and tells as it goes: its store, and its progress.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use modnim_solver::one_heap::{Rules, Table};
use modnim_solver::{Answer, Budget, Outcome, Undecided};
use modnim_store::{BLOCK, Key, Problem, Store, Stored};

use crate::options::{Engine, Options, Progress};

/// Why a run cannot go on: its threads or its store failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub hint: Option<&'static str>,
}

impl Failure {
    fn of(error: impl fmt::Display) -> Self {
        let message = error.to_string();
        Failure {
            message,
            hint: None,
        }
    }
}

/// The default keeps and tells nothing.
#[derive(Default)]
pub(crate) struct Keeper {
    store: Option<Store>,
    /// If not, the store is only written to, and so compared with what is solved.
    may_recall: bool,
    on_progress: Option<Box<dyn Fn(Progress) + Send + Sync>>,
    /// That of the whole run, which ends if the store fails.
    budget: Budget,
    failure: OnceLock<Failure>,
    recalled: AtomicU64,
    stored: AtomicU64,
}

impl Keeper {
    /// Opens the store of `options`, and takes over their `on_progress`.
    pub(crate) fn new(options: &mut Options) -> Result<Self, Failure> {
        let store = (options.store.as_ref()).map(|path| Store::open_within(path, &options.budget));
        Ok(Keeper {
            store: store.transpose().map_err(Failure::of)?,
            may_recall: !options.afresh && options.engine != Engine::Reference,
            on_progress: options.on_progress.take(),
            budget: options.budget.clone(),
            ..Keeper::default()
        })
    }

    pub(crate) fn finish(&self) -> Result<(u64, u64), Failure> {
        self.check()?;
        (self.store.iter().try_for_each(Store::flush)).map_err(Failure::of)?;
        Ok((self.recalled.load(Relaxed), self.stored.load(Relaxed)))
    }

    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    #[inline]
    pub(crate) fn has_store(&self) -> bool {
        self.store.is_some()
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
    }

    pub(crate) fn recall(&self, key: Option<&Key>) -> Result<Option<Stored>, Undecided> {
        let Some((store, key)) = self.store.as_ref().zip(key).filter(|_| self.may_recall) else {
            return Ok(None);
        };
        let stored = store.get(key).map_err(|error| self.fail(error))?;
        self.recalled.fetch_add(stored.is_some().into(), Relaxed);
        Ok(stored)
    }

    pub(crate) fn keep(&self, key: Option<Key>, stored: Stored) -> Result<(), Undecided> {
        if let Some((store, key)) = self.store.as_ref().zip(key) {
            store.put(key, stored).map_err(|error| self.fail(error))?;
            self.count(false);
        }
        Ok(())
    }

    /// Counts a game that was read from the store, or else solved and added to it.
    pub(crate) fn count(&self, was_read: bool) {
        let count = if was_read {
            &self.recalled
        } else {
            &self.stored
        };
        count.fetch_add(1, Relaxed);
    }

    /// Extends `table` to the heap `last`. Where heaps split a value costs more than to keep it, so the table goes on
    /// from the store's blocks, adds its own, and tells how far it is.
    pub(crate) fn extend(
        &self,
        table: &mut Table,
        last: u64,
        budget: &Budget,
    ) -> Result<(), Undecided> {
        if !table.rules().splits() || last < BLOCK as u64 - 1 {
            return table.extend_to(last, budget);
        }
        self.resume(table, last, budget)?;
        while table.get(last).is_none() {
            let blocks = table.values().len() / BLOCK;
            let advanced = table.advance(last, budget);
            for (block, values) in table.values().as_chunks().0.iter().enumerate().skip(blocks) {
                if let Some(store) = &self.store {
                    (store.put_block(table.rules(), block * BLOCK, values))
                        .map_err(|error| self.fail(error))?;
                }
            }
            advanced?;
            let reached = (table.values().len() as u64).saturating_sub(1);
            self.report(Progress::Heap { reached, last });
        }
        Ok(())
    }

    /// Adds to `table` the blocks that follow it in the store, as far as the heap `last` or a gap. Gives the number
    /// of heaps that it then has, or 0 if the store is not to be read.
    pub(crate) fn resume(
        &self,
        table: &mut Table,
        last: u64,
        budget: &Budget,
    ) -> Result<u64, Undecided> {
        let Some(store) = self.store.as_ref().filter(|_| self.may_recall) else {
            return Ok(0);
        };
        let before = table.values().len();
        for first in (before - before % BLOCK..).step_by(BLOCK) {
            if table.get(last).is_some() {
                break;
            }
            budget.check()?;
            match store
                .get_block(table.rules(), first)
                .map_err(|error| self.fail(error))?
            {
                Some(values) => table.resume(first, &values, budget)?,
                None => break,
            }
        }
        let len = table.values().len();
        self.report(Progress::Resumed((len - before) as u64));
        Ok(len as u64)
    }

    /// Ends the run if a block in the store has another answer for `heap`.
    pub(crate) fn compare(
        &self,
        rules: &Rules,
        heap: usize,
        answer: Answer,
    ) -> Result<(), Undecided> {
        let block = self
            .store
            .as_ref()
            .map(|store| store.get_block(rules, heap));
        let Some(values) = block
            .transpose()
            .map_err(|error| self.fail(error))?
            .flatten()
        else {
            return Ok(());
        };
        let kept = values[heap % BLOCK];
        let refused = match answer {
            Answer::Grundy(value) if value != kept => value.to_string(),
            Answer::Outcome(outcome) if (outcome == Outcome::P) != (kept == 0) => {
                outcome.to_string()
            }
            _ => return Ok(()),
        };
        Err(self.fail(Problem::Conflict {
            game: format!("the heap of {heap} in {rules}"),
            kept: kept.to_string(),
            refused,
        }))
    }

    /// Ends the run, since its work could not be kept.
    fn fail(&self, error: impl fmt::Display) -> Undecided {
        self.failure.get_or_init(|| Failure::of(error));
        self.budget.interrupt();
        Undecided::Interrupted
    }
}
