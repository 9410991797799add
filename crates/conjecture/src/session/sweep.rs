//! Evaluates a conjecture at every point of its range, a batch at a time.

mod finding;

use std::sync::Mutex;

use modnim_engine::{Asker, Needs};
use modnim_language::{Evaluator, Halt, Oracle, Points, Watch};
use rayon::prelude::*;

use super::Session;
use crate::conjecture::Conjecture;
use crate::diagnostic::Diagnostic;
use finding::{Finder, Learned, lock};
pub(super) use finding::{Finding, Visit};

/// Batches start small, so that a slip in the file shows at once and a timeout leaves something.
const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 1 << 16;
/// A generous guess at the memory that a point takes while it is in a batch.
const BYTES_PER_POINT: usize = 1024;
const STRETCHES_PER_THREAD: usize = 16;
/// While a shortcut takes the points and no game is missing, it is the memory that takes the time.
/// A batch then has this many points for each thread, so that it stays in the cache.
const CACHED_BATCH: usize = 1 << 13;
/// It is cut into stretches that are long enough to look ahead in.
const CACHED_STRETCH: usize = 1 << 11;
/// How many games one worker asks for before they are solved.
const MOST_NEEDS: usize = 1 << 13;

/// Consecutive points of a batch. The thread that draws them evaluates them.
#[derive(Default)]
struct Stretch {
    visits: Vec<Visit>,
    /// How many stretches were drawn before it. `None` until it is drawn.
    number: Option<u64>,
    /// What its last evaluation asked for.
    needs: Needs,
    is_waiting: bool,
    /// Whether a shortcut took nearly all its points.
    is_quick: bool,
    /// Whether its last visit is an error.
    is_faulty: bool,
}

/// The points that are still to be drawn.
struct Supply<'c> {
    points: Points<'c>,
    stretches: u64,
    ended: bool,
}

impl<'c> Supply<'c> {
    /// Draws up to `most` points, and fewer if a range has to wait for a game.
    fn fill(
        &mut self,
        stretch: &mut Stretch,
        most: usize,
        conjecture: &'c Conjecture,
        asker: &Asker,
    ) {
        let mut evaluator = Evaluator::new(&conjecture.program, asker);
        let stopped = asker.budget().check().err();
        let mut drawn = 0;
        while !self.ended && drawn < most {
            // The points of the last batch lend their memory.
            if drawn == stretch.visits.len() {
                stretch.visits.push(Visit::default());
            }
            let visit = &mut stretch.visits[drawn];
            let halt = match self.points.next_into(&mut evaluator, &mut visit.point) {
                Ok(true) => stopped.map_or(Halt::Pending, Halt::Undecided),
                Ok(false) => {
                    self.ended = true;
                    break;
                }
                Err(Halt::Pending) => break,
                Err(halt) => {
                    visit.point = self.points.outer().into();
                    halt
                }
            };
            self.ended = !matches!(halt, Halt::Pending);
            visit.begin(halt);
            drawn += 1;
        }
        stretch.visits.truncate(drawn);
        if !stretch.visits.is_empty() {
            stretch.number = Some(self.stretches);
            self.stretches += 1;
        }
    }
}

/// The points of one conjecture.
pub(super) struct Sweep<'c> {
    conjecture: &'c Conjecture,
    watch: Option<&'c Watch<'c>>,
    supply: Mutex<Supply<'c>>,
    learned: Learned,
    batch: Vec<Stretch>,
    size: usize,
    /// Whether the last batch went along a shortcut.
    is_quick: bool,
}

impl<'c> Sweep<'c> {
    pub(super) fn new(conjecture: &'c Conjecture, watch: Option<&'c Watch<'c>>) -> Self {
        Sweep {
            conjecture,
            watch,
            supply: Mutex::new(Supply {
                points: Points::new(&conjecture.ranges),
                stretches: 0,
                ended: false,
            }),
            learned: Learned::default(),
            batch: Vec::new(),
            size: FIRST_BATCH,
            is_quick: false,
        }
    }

    /// Moves on to the next batch, and says whether there is one.
    pub(super) fn advance(&mut self, session: &mut Session) -> Result<bool, Diagnostic> {
        if lock(&self.supply).ended {
            return Ok(false);
        }
        let budget = session.scheduler.options().budget.clone();
        session.scheduler.trim();
        // A strategy's trial is long enough to be a task of its own.
        let threads = session.scheduler.pool().current_num_threads();
        let stretches = match self.conjecture.statement().strategy {
            Some(_) => self.size,
            None if self.is_quick => self.size.div_ceil(CACHED_STRETCH),
            None => self.size.min(STRETCHES_PER_THREAD * threads),
        };
        self.batch.resize_with(stretches, Stretch::default);
        for stretch in &mut self.batch {
            (stretch.number, stretch.is_waiting) = (None, true);
        }
        let mut has_waited = false;
        loop {
            let needs = self.evaluate(session, self.size.div_ceil(stretches));
            if needs.is_empty() {
                break;
            }
            has_waited = true;
            session.scheduler.solve(needs)?;
        }
        let room = (budget.memory_left() / 8 / BYTES_PER_POINT).clamp(FIRST_BATCH, LARGEST_BATCH);
        self.size = room.min(4 * self.size);
        self.is_quick = !has_waited && self.batch.iter().all(|stretch| stretch.is_quick);
        if self.is_quick {
            self.size = self.size.min(CACHED_BATCH * threads);
        }
        Ok(true)
    }

    /// The points of the batch in order, none of them pending. If the sweep had to stop early, its
    /// last visit says why.
    pub(super) fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.batch.iter().flat_map(|stretch| &stretch.visits)
    }

    /// Draws the stretches that are missing, evaluates the points that are pending, and returns
    /// what they still need.
    fn evaluate(&mut self, session: &Session, length: usize) -> Needs {
        let (conjecture, supply, learned) = (self.conjecture, &self.supply, &self.learned);
        let (watch, shard) = (self.watch, session.scheduler.options().shard);
        let work = |stretch: &mut Stretch| {
            let asker = session.scheduler.asker();
            if stretch.number.is_none() {
                lock(supply).fill(stretch, length, conjecture, &asker);
            }
            let mut finder = Finder::new(conjecture, watch, shard, &asker, learned);
            for place in 0..stretch.visits.len() {
                let (visit, later) = stretch.visits[place..]
                    .split_first_mut()
                    .expect("it has one");
                if matches!(visit.finding, Err(Halt::Pending)) && finder.visit(visit, later) {
                    continue;
                }
                if matches!(visit.finding, Err(Halt::Error(_))) {
                    stretch.visits.truncate(place + 1);
                    stretch.is_faulty = true;
                    lock(supply).ended = true;
                    break;
                }
                if asker.count_needs() > MOST_NEEDS {
                    break;
                }
            }
            stretch.is_quick = 16 * finder.finish() < stretch.visits.len();
            stretch.needs = asker.take_needs();
            stretch.is_waiting = !stretch.needs.is_empty();
        };
        let waiting = self.batch.iter_mut().filter(|stretch| stretch.is_waiting);
        session
            .scheduler
            .pool()
            .install(|| waiting.par_bridge().for_each(work));

        self.batch
            .sort_by_key(|stretch| stretch.number.unwrap_or(u64::MAX));
        // Only the first error is reported, so nothing after it is needed.
        if let Some(first) = self.batch.iter().position(|stretch| stretch.is_faulty) {
            self.batch.truncate(first + 1);
            let is_pending = |visit: &Visit| matches!(visit.finding, Err(Halt::Pending));
            if !self.visits().any(is_pending) {
                return Needs::default();
            }
        }
        let needs = self
            .batch
            .iter_mut()
            .map(|stretch| std::mem::take(&mut stretch.needs));
        needs.collect()
    }
}
