//! Evaluates a conjecture at every point of its range, a batch at a time.

use modnim_language::{Datum, Evaluator, Halt, Point, Points, Position, Sightings, Watch};
use modnim_solver::strategy::Victory;
use rayon::prelude::*;

use super::Session;
use super::ask::Asker;
use super::known::Needs;
use super::options::Shard;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;
use crate::report::Entry;

/// Batches start small, so that a slip in the file shows at once and a timeout leaves something.
const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 1 << 16;
/// A generous guess at the memory that a point takes while it is in a batch.
const BYTES_PER_POINT: usize = 1024;
/// How many games one worker asks for before they are solved.
const MOST_NEEDS: usize = 1 << 13;

/// One point, and how far its evaluation has come.
pub(super) struct Visit {
    pub(super) point: Point,
    pub(super) entry: Entry,
    pub(super) on_heaps: bool,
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

/// The points of one conjecture that are still to come.
pub(super) struct Sweep<'c> {
    conjecture: &'c Conjecture,
    watch: Option<&'c Watch<'c>>,
    points: Points<'c>,
    size: usize,
    ended: bool,
}

impl<'c> Sweep<'c> {
    pub(super) fn new(conjecture: &'c Conjecture, watch: Option<&'c Watch<'c>>) -> Self {
        Sweep {
            conjecture,
            watch,
            points: Points::new(&conjecture.ranges),
            size: FIRST_BATCH,
            ended: false,
        }
    }

    /// The next points in order, none of them pending; none at all at the end. If the sweep had
    /// to stop early, its last visit says why.
    pub(super) fn next_batch(&mut self, session: &mut Session) -> Result<Vec<Visit>, Diagnostic> {
        let budget = session.solvers.options.budget.clone();
        session
            .known
            .trim(&budget, session.solvers.is_short_of_memory());
        let mut batch = self.draw(session)?;
        loop {
            let needs = self.evaluate(session, &mut batch);
            if needs.is_empty() {
                break;
            }
            session.meet(needs)?;
        }
        let room = (budget.memory_left() / 8 / BYTES_PER_POINT).clamp(FIRST_BATCH, LARGEST_BATCH);
        self.size = room.min(4 * self.size);
        Ok(batch)
    }

    fn draw(&mut self, session: &mut Session) -> Result<Vec<Visit>, Diagnostic> {
        let visit = |point, halt| Visit {
            point,
            entry: Entry::Undecided,
            on_heaps: false,
            finding: Err(halt),
        };
        let mut batch = Vec::with_capacity(if self.ended { 0 } else { self.size });
        let stopped = session.solvers.options.budget.check().err();
        while !self.ended && batch.len() < self.size {
            let asker = Asker::new(&session.solvers, &session.known);
            let mut evaluator = Evaluator::new(&self.conjecture.program, &asker);
            while !self.ended && batch.len() < self.size {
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
                batch.push(visit(point, halt));
            }
            let needs = asker.take_needs();
            if !needs.is_empty() {
                session.meet(needs)?;
            }
        }
        Ok(batch)
    }

    /// Evaluates the points that are pending, and returns what they still need.
    fn evaluate(&mut self, session: &Session, batch: &mut Vec<Visit>) -> Needs {
        let (conjecture, watch, shard) =
            (self.conjecture, self.watch, session.solvers.options.shard);
        let mut pending: Vec<&mut Visit> = batch
            .iter_mut()
            .filter(|visit| matches!(visit.finding, Err(Halt::Pending)))
            .collect();
        // A strategy's trial is long enough to be a task of its own.
        let tasks = if conjecture.statement().strategy.is_some() {
            usize::MAX
        } else {
            16 * session.pool.current_num_threads()
        };
        let share = pending.len().div_ceil(tasks).max(1);
        let work = |visits: &mut [&mut Visit]| {
            let asker = Asker::new(&session.solvers, &session.known);
            let mut evaluator = Evaluator::new(&conjecture.program, &asker);
            for visit in visits {
                visit.finding = find(conjecture, watch, shard, &mut evaluator, visit);
                if asker.count_needs() > MOST_NEEDS || matches!(visit.finding, Err(Halt::Error(_)))
                {
                    break;
                }
            }
            asker.take_needs()
        };
        let needs = session.pool.install(|| {
            pending.chunks_mut(share).par_bridge().map(work).reduce(
                Needs::default,
                |mut all, more| {
                    all.extend(more);
                    all
                },
            )
        });
        // Only the first error is reported, so nothing after it is needed.
        if let Some(first) = batch
            .iter()
            .position(|visit| matches!(visit.finding, Err(Halt::Error(_))))
        {
            batch.truncate(first + 1);
            self.ended = true;
            if !batch
                .iter()
                .any(|visit| matches!(visit.finding, Err(Halt::Pending)))
            {
                return Needs::default();
            }
        }
        needs
    }
}

fn find<'a>(
    conjecture: &'a Conjecture,
    watch: Option<&'a Watch<'a>>,
    shard: Option<Shard>,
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
            if shard.is_some_and(|shard| !shard.has_game(game.position())) {
                return Ok(Finding::Elsewhere);
            }
            visit.on_heaps = matches!(game.position(), Position::Heaps(_));
            Entry::Answer(evaluator.solve(expr, conjecture.has_grundy_values())?)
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
