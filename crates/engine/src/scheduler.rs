//! Hands the missing games to the threads.

use foldhash::HashMap;
use modnim_prover::Prover;
use modnim_solver::{Batch, Budget, Kind, Position, Question};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ask::Asker;
use crate::keeper::Failure;
use crate::known::{Found, Known, Need, Needs};
use crate::options::{Options, Progress};
use crate::solvers::Solvers;

/// One run: its threads, its limits, and the games that it has solved so far.
pub struct Scheduler {
    pool: ThreadPool,
    pub(crate) solvers: Solvers,
    known: Known,
}

impl Scheduler {
    /// Starts the threads, and opens the store if there is one.
    pub fn new(options: Options) -> Result<Self, Failure> {
        // A recursive definition outgrows a smaller stack, and would pay for that at every point.
        let threads = ThreadPoolBuilder::new()
            .stack_size(16 << 20)
            .num_threads(options.jobs.map_or(0, Into::into));
        let pool = threads.build().map_err(|error| Failure {
            message: format!("cannot start the threads: {error}"),
            hint: Some("ask for fewer with `--jobs`"),
        })?;
        Ok(Scheduler {
            pool,
            solvers: Solvers::new(options)?,
            known: Known::default(),
        })
    }

    /// Writes out what the store still holds in memory. Returns how many answers were read from
    /// it, and how many were worked out and added to it.
    pub fn finish(self) -> Result<(u64, u64), Failure> {
        self.solvers.keeper.finish()
    }

    /// The settings of the run.
    pub fn options(&self) -> &Options {
        &self.solvers.options
    }

    /// Goes on under another budget, and gives back the old one.
    pub fn replace_budget(&mut self, budget: Budget) -> Budget {
        std::mem::replace(&mut self.solvers.options.budget, budget)
    }

    /// The threads.
    pub fn pool(&self) -> &ThreadPool {
        &self.pool
    }

    /// The prover for Kotzig's Nim, with the automata that it has built so far.
    pub fn prover(&self) -> &Prover {
        &self.solvers.automata.proofs.prover
    }

    /// An oracle for one thread.
    pub fn asker(&self) -> Asker<'_> {
        Asker::new(&self.solvers, &self.known)
    }

    /// Tells whoever follows the run of a step.
    pub fn report(&self, progress: Progress) {
        self.solvers.keeper.report(progress);
    }

    /// Drops what is no longer worth its memory. Call it only when no evaluation waits: one that
    /// does must find its answer.
    pub fn trim(&mut self) {
        let is_short = self.solvers.is_short_of_memory();
        self.known.trim(&self.solvers.options.budget, is_short);
    }

    /// Gives back the memory that one table needed, and lets the next try again what failed.
    pub fn end_table(&mut self) {
        self.known.end_table();
    }

    /// Meets all of `needs`, on all threads. What cannot be decided is known as such.
    pub fn solve(&mut self, needs: Needs) -> Result<(), Failure> {
        let (solvers, known) = (&self.solvers, &mut self.known);
        let method = solvers.method();
        let (mut alone, mut together) = (Vec::new(), Vec::new());
        for need in needs.0 {
            match need {
                Need::Answer(position, question) if !position.is_solved_alone(method) => {
                    together.push((position, question));
                }
                need => alone.push(need),
            }
        }
        alone.sort_by_cached_key(effort);
        let kinds = by_kind(together).into_iter().map(|(positions, question)| {
            let kept = known.take_batch(Kind::of(&positions[0], question));
            let batch = kept.unwrap_or_else(|| Batch::new(&positions[0], question, method));
            (batch, positions, question)
        });
        let kinds = Vec::from_iter(kinds);

        let solve_a_kind = |(mut batch, positions, question): (_, Vec<Position>, _)| {
            let answers = solvers.solve_together(&mut batch, &positions, question);
            let batch = (!solvers.is_short_of_memory()).then_some(batch);
            let is_at_hand = |position: &Position| {
                !solvers.stores(position)
                    && batch
                        .as_ref()
                        .is_some_and(|batch| batch.get(position).is_some())
            };
            let rest = (positions.into_iter().zip(answers))
                .filter(|(position, _)| !is_at_hand(position))
                .map(|(at, answer)| (Need::Answer(at, question), answer.map(Found::Answer)));
            let rest = Vec::from_iter(rest);
            solvers.keeper.report(Progress::Solved);
            (batch, rest)
        };
        let solve_one = |need: Need| {
            let found = solvers.solve(&need);
            solvers.keeper.report(Progress::Solved);
            (need, found)
        };
        solvers
            .keeper
            .report(Progress::Queued(alone.len() + kinds.len()));
        let (kinds, found): (Vec<_>, Vec<_>) = self.pool.install(|| {
            let kinds = kinds.into_iter().par_bridge().map(solve_a_kind).collect();
            (
                kinds,
                alone.into_iter().par_bridge().map(solve_one).collect(),
            )
        });

        known.found.extend(found);
        for (batch, rest) in kinds {
            batch.into_iter().for_each(|batch| known.keep_batch(batch));
            known.found.extend(rest);
        }
        solvers.keeper.check()
    }
}

/// Small before large, so that a run that is cut short has decided as much as it could.
fn effort(need: &Need) -> (u64, u64) {
    match need {
        Need::Answer(position, _) => (0, position.effort()),
        Need::Positions(census) | Need::Count(census) => (census.heaps as u64, census.m.get()),
    }
}

/// The positions of each kind, small before large, and the kinds with few coordinates first.
fn by_kind(asked: Vec<(Position, Question)>) -> Vec<(Vec<Position>, Question)> {
    let mut numbers = HashMap::default();
    let numbers = Vec::from_iter(asked.iter().map(|(position, question)| {
        let next = numbers.len();
        *numbers.entry(Kind::of(position, *question)).or_insert(next)
    }));
    let mut kinds: Vec<(Vec<Position>, Question)> = Vec::new();
    for ((position, question), number) in asked.into_iter().zip(numbers) {
        if number == kinds.len() {
            kinds.push((Vec::new(), question));
        }
        kinds[number].0.push(position);
    }
    for (positions, _) in &mut kinds {
        // In this order, the options of a position are mostly solved before it.
        positions.sort_unstable_by(Position::by_coordinates);
    }
    kinds.sort_by_key(|(positions, _)| positions[0].in_a_table().map(|(_, at)| at.len()));
    kinds
}
