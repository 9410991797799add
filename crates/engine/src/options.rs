//! How a run is to go.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use modnim_language::Datum;
use modnim_solver::{Budget, Position, Undecided};
use xxhash_rust::xxh64::xxh64;

/// The settings of a run. None of them changes an answer.
#[derive(Default)]
#[non_exhaustive]
pub struct Options {
    /// Which solvers may be used.
    pub engine: Engine,
    /// The number of threads; by default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The time and memory for the whole run.
    pub budget: Budget,
    /// A SQLite file that keeps the decided games.
    pub store: Option<PathBuf>,
    /// Whether to solve every game again, and only write to the store.
    pub afresh: bool,
    /// The part of the work to do, if not all of it.
    pub shard: Option<Shard>,
    /// Called from any thread as the work goes on.
    pub on_progress: Option<Box<dyn Fn(Progress) + Send + Sync>>,
}

/// Which solvers fill in a table. Proofs use automata whatever the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Search, or an automaton where that is cheaper.
    #[default]
    Auto,
    /// No automaton.
    Search,
    /// Only the definition, with no symmetry.
    Reference,
}

/// A step of the work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// So many more games have to be solved.
    Queued(usize),
    /// One of them is done with.
    Solved,
    /// So many points of the present table have been decided.
    Checked(u64),
    /// A long table of a game that splits heaps has grown.
    Heap {
        /// The largest heap that has a value.
        reached: u64,
        /// The heap that it is heading for.
        last: u64,
    },
    /// Such a table has taken the values of so many heaps from the store.
    Resumed(u64),
}

/// One of several parts of a run, written `I/N` with I from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if index < count => Ok(Shard { index, count }),
            _ => Err("a shard is I/N with I from 0 to N-1, such as 0/4"),
        }
    }
}

impl Shard {
    /// Whether this shard solves the class of `position`: the positions that share its work.
    pub fn has_game(self, position: &Position, budget: &Budget) -> Result<bool, Undecided> {
        Ok(self.has(&position.class(budget)?))
    }

    /// Whether this shard evaluates a point that has no game.
    pub fn has_point(self, point: &[Datum]) -> bool {
        self.has(&Datum::from_iter(point.iter().cloned()).to_string())
    }

    /// XXH64 is the same on every machine, so the shards of one run need not share one.
    fn has(self, name: &str) -> bool {
        xxh64(name.as_bytes(), 0) % self.count == self.index
    }
}
