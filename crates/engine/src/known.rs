//! The answers that a run has, and those that it still needs.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use modnim_language::Census;
use modnim_solver::{Answer, Batch, Budget, Kind, PPositions, Position, Question, Stop};

/// A generous guess at what one remembered answer takes, with its share of the table.
const BYTES_PER_ANSWER: usize = 512;
const MOST_ANSWERS: usize = 1 << 21;

/// One thing for the solvers to do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    Answer(Position, Question),
    Positions(Census),
    Count(Census),
}

/// What some evaluations are waiting for.
#[derive(Debug, Default)]
pub struct Needs(pub(crate) HashSet<Need>);

impl Needs {
    /// Whether they wait for nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<Needs> for Needs {
    fn from_iter<I: IntoIterator<Item = Needs>>(all: I) -> Self {
        Needs(all.into_iter().flat_map(|needs| needs.0).collect())
    }
}

/// What became of a [`Need`].
#[derive(Clone, Debug)]
pub(crate) enum Found {
    Answer(Answer),
    Positions(Arc<PPositions>),
    Count(u64),
}

#[derive(Default)]
pub(crate) struct Known {
    pub(crate) found: HashMap<Need, Result<Found, Stop>>,
    /// By the hash of their kinds, each with whether it has been used since the last trim.
    batches: HashMap<u64, Vec<(Batch, AtomicBool)>>,
}

impl Known {
    /// The batch of its kind, if there is one.
    pub(crate) fn batch(&self, position: &Position, question: Question) -> Option<&Batch> {
        let kind = Kind::of(position, question);
        let alike = self.batches.get(&self.hash(kind))?;
        let (batch, used) = alike.iter().find(|(batch, _)| batch.kind() == kind)?;
        // Writing every time would make the threads fight over the cache line.
        if !used.load(Relaxed) {
            used.store(true, Relaxed);
        }
        Some(batch)
    }

    pub(crate) fn take_batch(&mut self, kind: Kind) -> Option<Batch> {
        let alike = self.batches.get_mut(&self.hash(kind))?;
        let index = alike.iter().position(|(batch, _)| batch.kind() == kind)?;
        Some(alike.swap_remove(index).0)
    }

    pub(crate) fn keep_batch(&mut self, batch: Batch) {
        let alike = self.batches.entry(self.hash(batch.kind())).or_default();
        alike.push((batch, true.into()));
    }

    fn hash(&self, kind: Kind) -> u64 {
        self.batches.hasher().hash_one(kind)
    }

    pub(crate) fn trim(&mut self, budget: &Budget, is_short: bool) {
        self.batches.retain(|_, alike| {
            alike.retain_mut(|(_, used)| std::mem::take(used.get_mut()));
            !alike.is_empty()
        });
        if is_short
            || self.found.len() > MOST_ANSWERS.min(budget.memory_left() / 8 / BYTES_PER_ANSWER)
        {
            self.found = HashMap::default();
        }
    }

    pub(crate) fn end_table(&mut self) {
        self.batches = HashMap::default();
        self.found
            .retain(|_, found| matches!(found, Ok(Found::Answer(_) | Found::Count(_))));
    }
}
