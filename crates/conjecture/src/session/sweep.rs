//! Evaluates a conjecture at every point of its range, a batch at a time.

mod finding;

use std::ops::ControlFlow;
use std::sync::Mutex;

use modnim_engine::{Asker, Needs};
use modnim_language::{Evaluator, Halt, Oracle, Point, Points, Run, Watch};
use rayon::prelude::*;

use super::Session;
use crate::conjecture::Conjecture;
use crate::diagnostic::Diagnostic;
use finding::{Finder, Learned, Visit, lock};
pub(super) use finding::{Finding, Found};

/// Batches start small, so that a slip in the file shows at once and a timeout leaves something.
const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 1 << 16;
/// A generous guess at the memory that a point takes while it is in a batch.
const BYTES_PER_POINT: usize = 1024;
const STRETCHES_PER_THREAD: usize = 16;
/// While a shortcut takes the points, a stretch has this many, which is enough to look ahead in.
const QUICK_STRETCH: usize = 1 << 11;
/// How many games one worker asks for before they are solved.
const MOST_NEEDS: usize = 1 << 13;
/// Along a shortcut it starts with so few: a table that grows for them mostly answers the rest too.
const FIRST_NEEDS: usize = 1 << 3;

/// Points that were only counted, since none of them fails.
#[derive(Clone, Copy, Default)]
pub(super) struct Passed {
    pub(super) checked: u64,
    pub(super) left_out: u64,
}

/// Consecutive points of a batch. The thread that draws them evaluates them.
#[derive(Default)]
struct Stretch {
    visits: Vec<Visit>,
    /// In place of the visits, if a shortcut has taken every point. To write the points out would take longer than that.
    runs: Vec<Run>,
    along_the_runs: Vec<Found>,
    /// In place of the runs, if no row is wanted of them.
    passed: Passed,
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

impl Stretch {
    /// Replaces the runs by their counts if the shortcut finds no failure in them, and says whether it did.
    fn pass(&mut self, finder: &mut Finder) -> bool {
        let mut passed = Passed::default();
        let mut count = |point: &Point| {
            match finder.passes(point) {
                Some(true) => passed.checked += 1,
                Some(false) => passed.left_out += 1,
                None => return ControlFlow::Break(()),
            }
            ControlFlow::Continue(())
        };
        if self
            .runs
            .iter()
            .all(|run| run.walk(&mut count).is_continue())
        {
            self.runs.clear();
            self.passed = passed;
        }
        self.runs.is_empty()
    }

    /// Takes the runs along the shortcut, or else turns them into visits, and says which.
    fn run_through(&mut self, finder: &mut Finder) -> bool {
        let mut take = |point: &Point| match finder.take_the_shortcut(point) {
            Some(found) => {
                self.along_the_runs.push(found);
                ControlFlow::Continue(())
            }
            None => ControlFlow::Break(()),
        };
        if self
            .runs
            .iter()
            .all(|run| run.walk(&mut take).is_continue())
        {
            return true;
        }
        let mut found = self.along_the_runs.drain(..);
        for run in self.runs.drain(..) {
            let _ = run.walk(|point| {
                let (point, found) = (point.clone(), found.next().unwrap_or_default());
                self.visits.push(Visit { point, found });
                ControlFlow::<()>::Continue(())
            });
        }
        false
    }
}

/// The points that are still to be drawn.
struct Supply<'c> {
    points: Points<'c>,
    stretches: u64,
    ended: bool,
}

impl<'c> Supply<'c> {
    /// Draws up to `most` points as runs, and says whether there was one. Whatever stops it is met again by
    /// [`fill`](Self::fill).
    fn fill_with_runs(
        &mut self,
        stretch: &mut Stretch,
        mut most: usize,
        conjecture: &'c Conjecture,
        asker: &Asker,
    ) -> bool {
        if self.ended || asker.budget().check().is_err() {
            return false;
        }
        let mut evaluator = Evaluator::new(&conjecture.program, asker);
        while most > 0
            && let Ok(Some(run)) = self.points.next_run(&mut evaluator, most)
        {
            most -= run.count();
            stretch.runs.push(run);
        }
        if !stretch.runs.is_empty() {
            stretch.visits.clear();
            stretch.number = Some(self.stretches);
            self.stretches += 1;
        }
        stretch.number.is_some()
    }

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
            visit.found = Found::halted(halt);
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
    /// If not, only the points that fail or are undecided are sure to be visited.
    wants_every_row: bool,
}

impl<'c> Sweep<'c> {
    pub(super) fn new(
        conjecture: &'c Conjecture,
        watch: Option<&'c Watch<'c>>,
        wants_every_row: bool,
    ) -> Self {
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
            wants_every_row,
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
            None if self.is_quick => self.size.div_ceil(QUICK_STRETCH),
            None => self.size.min(STRETCHES_PER_THREAD * threads),
        };
        self.batch.resize_with(stretches, Stretch::default);
        for stretch in &mut self.batch {
            (stretch.number, stretch.is_waiting) = (None, true);
            stretch.runs.clear();
            stretch.passed = Passed::default();
        }
        let mut most_needs = if self.is_quick {
            FIRST_NEEDS
        } else {
            MOST_NEEDS
        };
        loop {
            let needs = self.evaluate(session, self.size.div_ceil(stretches), most_needs);
            if needs.is_empty() {
                break;
            }
            most_needs = MOST_NEEDS.min(8 * most_needs);
            session.scheduler.solve(needs)?;
        }
        let room = (budget.memory_left() / 8 / BYTES_PER_POINT).clamp(FIRST_BATCH, LARGEST_BATCH);
        self.size = room.min(4 * self.size);
        self.is_quick = self.batch.iter().all(|stretch| stretch.is_quick);
        Ok(true)
    }

    /// The points of the batch that are not visited.
    pub(super) fn passed(&self) -> impl Iterator<Item = Passed> {
        self.batch.iter().map(|stretch| stretch.passed)
    }

    /// Calls `visit` on the points of the batch in order, none of them pending, and tells it which is the last.
    /// If the sweep had to stop early, that one says why.
    #[inline]
    pub(super) fn visit<B>(
        &self,
        mut visit: impl FnMut(&Point, &Found, bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let count = |stretch: &Stretch| {
            stretch.visits.len() + stretch.runs.iter().map(Run::count).sum::<usize>()
        };
        let mut left: usize = self.batch.iter().map(count).sum();
        let mut visit = |point: &Point, found: &Found| {
            left -= 1;
            visit(point, found, left == 0)
        };
        for stretch in &self.batch {
            let mut found = stretch.along_the_runs.iter();
            for run in &stretch.runs {
                run.walk(|point| visit(point, found.next().expect("each point has one")))?;
            }
            (stretch.visits.iter()).try_for_each(|it| visit(&it.point, &it.found))?;
        }
        ControlFlow::Continue(())
    }

    /// Draws the stretches that are missing, evaluates the points that are pending, and returns
    /// what they still need.
    fn evaluate(&mut self, session: &Session, length: usize, most_needs: usize) -> Needs {
        let (conjecture, supply, learned) = (self.conjecture, &self.supply, &self.learned);
        let (watch, shard) = (self.watch, session.scheduler.options().shard);
        let (is_quick, may_pass) = (self.is_quick, !self.wants_every_row);
        let work = |stretch: &mut Stretch| {
            let asker = session.scheduler.asker();
            let mut finder = Finder::new(conjecture, watch, shard, &asker, learned);
            if stretch.number.is_none() {
                stretch.along_the_runs.clear();
                if !(is_quick && lock(supply).fill_with_runs(stretch, length, conjecture, &asker)) {
                    lock(supply).fill(stretch, length, conjecture, &asker);
                } else if may_pass && stretch.pass(&mut finder) || stretch.run_through(&mut finder)
                {
                    (stretch.is_quick, stretch.is_waiting) = (true, false);
                    return;
                }
            }
            for place in 0..stretch.visits.len() {
                let (visit, later) = stretch.visits[place..]
                    .split_first_mut()
                    .expect("it has one");
                if matches!(visit.found.finding, Err(Halt::Pending)) && finder.visit(visit, later) {
                    continue;
                }
                if matches!(visit.found.finding, Err(Halt::Error(_))) {
                    stretch.visits.truncate(place + 1);
                    stretch.is_faulty = true;
                    lock(supply).ended = true;
                    break;
                }
                if asker.count_needs() > most_needs {
                    break;
                }
            }
            stretch.is_quick = finder.finish();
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
            let is_pending = |visit: &Visit| matches!(visit.found.finding, Err(Halt::Pending));
            if !self.batch.iter().flat_map(|it| &it.visits).any(is_pending) {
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
