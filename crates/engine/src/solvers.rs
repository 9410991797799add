//! Finds one answer, or those of one kind: in the store, or by the solver that suits the game.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use modnim_language::Census;
use modnim_solver::{Answer, Batch, Method, PPositions, Position, Question, Stop, Undecided};
use modnim_store::{Key, Store, Stored};

use crate::automata::Automata;
use crate::known::{Found, Need};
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

/// The part of a run that all threads share.
pub(crate) struct Solvers {
    pub(crate) options: Options,
    pub(crate) automata: Automata,
    memory: usize,
    store: Option<Store>,
    store_failure: OnceLock<Failure>,
    recalled: AtomicU64,
    stored: AtomicU64,
}

impl Solvers {
    pub(crate) fn new(options: Options) -> Result<Self, Failure> {
        let store = (options.store.as_ref()).map(|path| Store::open_within(path, &options.budget));
        Ok(Solvers {
            store: store.transpose().map_err(Failure::of)?,
            memory: options.budget.memory_left(),
            automata: Automata::new(&options.budget),
            options,
            store_failure: OnceLock::new(),
            recalled: AtomicU64::new(0),
            stored: AtomicU64::new(0),
        })
    }

    pub(crate) fn finish(self) -> Result<(u64, u64), Failure> {
        self.check_the_store()?;
        (self.store.iter().try_for_each(Store::flush)).map_err(Failure::of)?;
        Ok((self.recalled.into_inner(), self.stored.into_inner()))
    }

    pub(crate) fn check_the_store(&self) -> Result<(), Failure> {
        self.store_failure.get().cloned().map_or(Ok(()), Err)
    }

    pub(crate) fn method(&self) -> Method {
        match self.options.engine {
            Engine::Auto | Engine::Search => Method::Fastest,
            Engine::Reference => Method::Reference,
        }
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(on_progress) = &self.options.on_progress {
            on_progress(progress);
        }
    }

    /// Whether half of the memory is taken, so that nothing should be kept for later.
    pub(crate) fn is_short_of_memory(&self) -> bool {
        self.options.budget.memory_left() < self.memory / 2
    }

    /// Whether the answers for `position` go through a store.
    #[inline]
    pub(crate) fn stores(&self, position: &Position) -> bool {
        self.store.is_some() && position.record().is_some()
    }

    /// The answer, if an automaton that has been built gives it.
    pub(crate) fn read_off_an_automaton(&self, need: &Need) -> Option<Answer> {
        match (need, self.options.engine) {
            (Need::Answer(position, question), Engine::Auto) => {
                self.automata.read(position, *question)
            }
            _ => None,
        }
    }

    /// Meets one need, through the store if there is one.
    pub(crate) fn solve(&self, need: &Need) -> Result<Found, Stop> {
        let key = match need {
            Need::Answer(position, question) => self.key(position, *question)?,
            Need::Count(census) => Some(Key::p_count(census.m, census.heaps, census.convention)),
            Need::Positions(_) => None,
        };
        match (self.recall(key.as_ref())?, need) {
            (Some(Stored::Answer(answer)), Need::Answer(..)) => return Ok(Found::Answer(answer)),
            (Some(Stored::Count(count)), Need::Count(_)) => return Ok(Found::Count(count)),
            _ => {}
        }
        let found = self.compute(need)?;
        match found {
            Found::Answer(answer) => self.keep(key, Stored::Answer(answer))?,
            Found::Count(count) => self.keep(key, Stored::Count(count))?,
            Found::Positions(_) => {}
        }
        Ok(found)
    }

    /// Answers positions of the kind of `batch`, in their order, through the store if there is one.
    pub(crate) fn solve_together(
        &self,
        batch: &mut Batch,
        positions: &[Position],
        question: Question,
    ) -> Vec<Result<Answer, Stop>> {
        let budget = &self.options.budget;
        if !self.stores(&positions[0]) {
            return batch.solve(positions, budget);
        }
        // One at a time, so that what is done is kept even if the run is killed.
        let through_the_store = |position: &Position| {
            budget.check()?;
            let key = self.key(position, question)?;
            if let Some(Stored::Answer(answer)) = self.recall(key.as_ref())? {
                return Ok(answer);
            }
            let answer = (batch.solve(std::slice::from_ref(position), budget)).swap_remove(0)?;
            self.keep(key, Stored::Answer(answer))?;
            Ok(answer)
        };
        positions.iter().map(through_the_store).collect()
    }

    fn key(&self, position: &Position, question: Question) -> Result<Option<Key>, Undecided> {
        if self.store.is_none() {
            return Ok(None);
        }
        let canonical = position.canonical(&self.options.budget)?;
        Ok(Key::of(&canonical, question))
    }

    fn recall(&self, key: Option<&Key>) -> Result<Option<Stored>, Undecided> {
        let may_recall = !self.options.afresh && self.method() == Method::Fastest;
        let Some((store, key)) = self.store.as_ref().zip(key).filter(|_| may_recall) else {
            return Ok(None);
        };
        let stored = store.get(key).map_err(|error| self.fail(error))?;
        self.recalled.fetch_add(stored.is_some().into(), Relaxed);
        Ok(stored)
    }

    fn keep(&self, key: Option<Key>, stored: Stored) -> Result<(), Undecided> {
        if let Some((store, key)) = self.store.as_ref().zip(key) {
            store.put(key, stored).map_err(|error| self.fail(error))?;
            self.stored.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    /// Ends the run, since its work could not be kept.
    fn fail(&self, error: impl fmt::Display) -> Undecided {
        self.store_failure.get_or_init(|| Failure::of(error));
        self.options.budget.interrupt();
        Undecided::Interrupted
    }

    fn compute(&self, need: &Need) -> Result<Found, Stop> {
        let (budget, method) = (&self.options.budget, self.method());
        budget.check()?;
        let list = |census: &Census| match method {
            Method::Fastest => PPositions::new(census.m, census.heaps, census.convention, budget),
            Method::Reference => {
                PPositions::reference(census.m, census.heaps, census.convention, budget)
            }
        };
        Ok(match need {
            Need::Answer(position, question)
                if self.options.engine == Engine::Auto
                    && let Some(answer) = self.automata.solve(position, *question, budget) =>
            {
                Found::Answer(answer?)
            }
            Need::Answer(position, question) => {
                Found::Answer(position.solve(*question, method, budget)?)
            }
            Need::Positions(census) => Found::Positions(Arc::new(list(census)?)),
            Need::Count(census) => {
                let count = list(census)?.ordered_count().try_into();
                Found::Count(count.map_err(|_| Undecided::TooLarge("the count is above 2^64"))?)
            }
        })
    }
}
