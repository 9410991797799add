//! Evaluates a conjecture at every point of its range, a batch at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};

use modnim_engine::{Asker, Needs, Shard};
use modnim_language::{
    Datum, Evaluator, Halt, Memos, Oracle, Point, Points, Position, Sightings, Watch,
};
use modnim_solver::strategy::{Side, Victory};
use modnim_solver::{Answer, Budget, Outcome};
use rayon::prelude::*;

use super::Session;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;
use crate::report::Entry;

/// Batches start small, so that a slip in the file shows at once and a timeout leaves something.
const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 1 << 16;
/// A generous guess at the memory that a point takes while it is in a batch.
const BYTES_PER_POINT: usize = 1024;
const STRETCHES_PER_THREAD: usize = 16;
/// How many games one worker asks for before they are solved.
const MOST_NEEDS: usize = 1 << 13;

/// One point, and how far its evaluation has come.
pub(super) struct Visit {
    pub(super) point: Point,
    pub(super) entry: Entry,
    pub(super) on_heaps: bool,
    pub(super) in_sequence: bool,
    pub(super) finding: Result<Finding, Halt>,
}

pub(super) enum Finding {
    /// The hypothesis is false.
    LeftOut,
    /// The point belongs to another shard.
    Elsewhere,
    Decided {
        holds: bool,
        seen: Sightings,
        victory: Option<Box<Victory>>,
    },
}

/// Consecutive points of a batch. The thread that draws them evaluates them and, in the next
/// batch, a thread frees them: for cheap claims those steps take as long as the evaluation.
#[derive(Default)]
struct Stretch {
    visits: Vec<Visit>,
    /// How many stretches were drawn before it. `None` until it is drawn.
    number: Option<u64>,
    /// What its last evaluation asked for.
    needs: Needs,
    is_waiting: bool,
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
        while !self.ended && stretch.visits.len() < most {
            let (point, halt) = match self.points.next(&mut evaluator) {
                Ok(Some(point)) => (point, stopped.map_or(Halt::Pending, Halt::Undecided)),
                Ok(None) => {
                    self.ended = true;
                    break;
                }
                Err(Halt::Pending) => break,
                Err(halt) => (self.points.outer().into(), halt),
            };
            self.ended = !matches!(halt, Halt::Pending);
            stretch.visits.push(Visit {
                point,
                entry: Entry::Undecided,
                on_heaps: false,
                in_sequence: false,
                finding: Err(halt),
            });
        }
        if !stretch.visits.is_empty() {
            stretch.number = Some(self.stretches);
            self.stretches += 1;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The points of one conjecture.
pub(super) struct Sweep<'c> {
    conjecture: &'c Conjecture,
    watch: Option<&'c Watch<'c>>,
    supply: Mutex<Supply<'c>>,
    memos: Memos,
    batch: Vec<Stretch>,
    size: usize,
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
            memos: Memos::default(),
            batch: Vec::new(),
            size: FIRST_BATCH,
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
        let stretches = match self.conjecture.statement().strategy {
            Some(_) => self.size,
            None => self
                .size
                .min(STRETCHES_PER_THREAD * session.scheduler.pool().current_num_threads()),
        };
        self.batch.resize_with(stretches, Stretch::default);
        for stretch in &mut self.batch {
            (stretch.number, stretch.is_waiting) = (None, true);
        }
        loop {
            let needs = self.evaluate(session, self.size.div_ceil(stretches));
            if needs.is_empty() {
                break;
            }
            session.scheduler.solve(needs)?;
        }
        let room = (budget.memory_left() / 8 / BYTES_PER_POINT).clamp(FIRST_BATCH, LARGEST_BATCH);
        self.size = room.min(4 * self.size);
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
        let (conjecture, watch, shard) = (
            self.conjecture,
            self.watch,
            session.scheduler.options().shard,
        );
        let (supply, memos) = (&self.supply, &self.memos);
        let work = |stretch: &mut Stretch| {
            let asker = session.scheduler.asker();
            if stretch.number.is_none() {
                stretch.visits.clear();
                lock(supply).fill(stretch, length, conjecture, &asker);
            }
            let mut evaluator = Evaluator::new(&conjecture.program, &asker).remembering(memos);
            for (place, visit) in stretch.visits.iter_mut().enumerate() {
                if matches!(visit.finding, Err(Halt::Pending)) {
                    visit.finding = find(
                        conjecture,
                        watch,
                        shard,
                        asker.budget(),
                        &mut evaluator,
                        visit,
                    );
                }
                if matches!(visit.finding, Err(Halt::Error(_))) {
                    stretch.visits.truncate(place + 1);
                    stretch.is_faulty = true;
                    break;
                }
                if asker.count_needs() > MOST_NEEDS {
                    break;
                }
            }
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
            lock(supply).ended = true;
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

/// A strategy that wins shows who does, even in a game that is too large to solve.
fn shown_by_the_strategy<'a>(
    conjecture: &'a Conjecture,
    evaluator: &mut Evaluator<'a>,
) -> Result<Option<Outcome>, Halt> {
    let (Some(claim), Some(_), false) = (
        &conjecture.claim,
        &conjecture.statement().strategy,
        conjecture.has_grundy_values(),
    ) else {
        return Ok(None);
    };
    evaluator.truth(claim)?;
    Ok(evaluator.victory().map(|victory| match victory.side {
        Side::First => Outcome::N,
        Side::Second => Outcome::P,
    }))
}

fn find<'a>(
    conjecture: &'a Conjecture,
    watch: Option<&'a Watch<'a>>,
    shard: Option<Shard>,
    budget: &Budget,
    evaluator: &mut Evaluator<'a>,
    visit: &mut Visit,
) -> Result<Finding, Halt> {
    let point: &[Datum] = &visit.point;
    evaluator.at(point);
    if let Some(hypothesis) = &conjecture.hypothesis
        && !evaluator.truth(hypothesis)?
    {
        return Ok(Finding::LeftOut);
    }
    visit.entry = match &conjecture.subject {
        Subject::Game(expr) => {
            let game = evaluator.game(expr)?;
            if let Some(shard) = shard
                && !shard.has_game(game.position(), budget)?
            {
                return Ok(Finding::Elsewhere);
            }
            visit.on_heaps = game.position().is_on_heaps();
            visit.in_sequence = conjecture.has_grundy_values()
                && matches!(game.position(), Position::Other(_) | Position::Sum(_));
            Entry::Answer(match shown_by_the_strategy(conjecture, evaluator)? {
                Some(outcome) => Answer::Outcome(outcome),
                None => evaluator.solve(expr, conjecture.has_grundy_values())?,
            })
        }
        _ if shard.is_some_and(|shard| !shard.has_point(point)) => return Ok(Finding::Elsewhere),
        Subject::Value(expr) => Entry::Value(evaluator.datum(expr)?),
        Subject::Nothing => Entry::Blank,
    };
    let (holds, seen) = match conjecture.claim.as_ref().zip(watch) {
        Some((claim, watch)) => evaluator.watched(claim, watch)?,
        None => (true, Sightings::default()),
    };
    Ok(Finding::Decided {
        holds,
        seen,
        victory: evaluator.victory().map(Box::new),
    })
}
