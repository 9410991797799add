//! Meets needs: from the store, by an automaton, by search or by a sieve.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use modnim_language::{Census, Position};
use modnim_prover::{FixedSteps, Prover, reduce};
use modnim_solver::{Answer, HeapGame, Kotzig, PPositions, Question, Undecided};
use modnim_store::{Key, Store, StoreError, Stored};
use rayon::prelude::*;

use super::Session;
use super::known::{Found, Need, Needs};
use super::options::{Engine, Options, Progress};
use super::proofs::Theorems;
use super::sieves::{self, Kind, Sifted};
use crate::diagnostic::Diagnostic;

/// The part of a session that all threads share.
pub(super) struct Solvers {
    pub(super) options: Options,
    pub(super) prover: Prover,
    pub(super) theorems: Theorems,
    memory: usize,
    /// The time spent searching games that an automaton could have answered. `None` where the
    /// automaton could not be built.
    searched: Mutex<HashMap<FixedSteps, Option<Duration>>>,
    store: Option<Store>,
    store_failure: OnceLock<Diagnostic>,
    recalled: AtomicU64,
    stored: AtomicU64,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Solvers {
    pub(super) fn new(options: Options, prover: Prover) -> Result<Self, Diagnostic> {
        Ok(Solvers {
            store: options
                .store
                .as_ref()
                .map(Store::open)
                .transpose()
                .map_err(Diagnostic::new)?,
            memory: options.budget.memory_left(),
            options,
            prover,
            theorems: Theorems::default(),
            searched: Mutex::default(),
            store_failure: OnceLock::new(),
            recalled: AtomicU64::new(0),
            stored: AtomicU64::new(0),
        })
    }

    pub(super) fn finish(self) -> Result<(u64, u64), Diagnostic> {
        if let Some(failure) = self.store_failure.into_inner() {
            return Err(failure);
        }
        self.store
            .iter()
            .try_for_each(Store::flush)
            .map_err(Diagnostic::new)?;
        Ok((self.recalled.into_inner(), self.stored.into_inner()))
    }

    pub(super) fn report(&self, progress: Progress) {
        if let Some(on_progress) = &self.options.on_progress {
            on_progress(progress);
        }
    }

    /// Whether half of the memory is taken, so that nothing should be kept for later.
    pub(super) fn is_short_of_memory(&self) -> bool {
        self.options.budget.memory_left() < self.memory / 2
    }

    /// The answer, if an automaton that has been built gives it.
    pub(super) fn read_off_an_automaton(&self, need: &Need) -> Option<Answer> {
        let (Need::Answer(Position::Kotzig(game), question), Engine::Auto) =
            (need, self.options.engine)
        else {
            return None;
        };
        let reduced = reduce(game, *question)?;
        reduced.answer(&*self.prover.known(&reduced.fixed)?)
    }

    /// Meets one need, through the store if there is one.
    pub(super) fn solve(&self, need: &Need) -> Result<Found, Undecided> {
        let Some((store, key)) = self
            .store
            .as_ref()
            .and_then(|store| Some((store, key(need)?)))
        else {
            return self.compute(need);
        };
        if !self.options.afresh && self.options.engine != Engine::Reference {
            let found = match store.get(&key).map_err(|error| self.fail(&error))? {
                Some(Stored::Answer(answer)) if matches!(need, Need::Answer(..)) => {
                    Some(Found::Answer(answer))
                }
                Some(Stored::Count(count)) if matches!(need, Need::Count(_)) => {
                    Some(Found::Count(count))
                }
                _ => None,
            };
            if let Some(found) = found {
                self.recalled.fetch_add(1, Relaxed);
                return Ok(found);
            }
        }
        let found = self.compute(need)?;
        let stored = match found {
            Found::Answer(answer) => Stored::Answer(answer),
            Found::Count(count) => Stored::Count(count),
            Found::Positions(_) => return Ok(found),
        };
        store.put(key, stored).map_err(|error| self.fail(&error))?;
        self.stored.fetch_add(1, Relaxed);
        Ok(found)
    }

    /// Ends the run, since its work could not be kept.
    fn fail(&self, error: &StoreError) -> Undecided {
        self.store_failure.get_or_init(|| Diagnostic::new(error));
        self.options.budget.interrupt();
        Undecided::Interrupted
    }

    fn compute(&self, need: &Need) -> Result<Found, Undecided> {
        let (budget, engine) = (&self.options.budget, self.options.engine);
        budget.check()?;
        let list = |&Census {
                        m,
                        heaps,
                        convention,
                    }| match engine {
            Engine::Reference => PPositions::reference(m, heaps, convention, budget),
            _ => PPositions::new(m, heaps, convention, budget),
        };
        match need {
            Need::Answer(position, question) => match (position, engine) {
                (Position::Kotzig(game), Engine::Auto) => self.search_or_prove(game, *question),
                (Position::Kotzig(game), Engine::Search) => game.solve(*question, budget),
                (Position::Kotzig(game), Engine::Reference) => game.reference(*question, budget),
                (Position::Heaps(game), Engine::Reference) => game.reference(*question, budget),
                (Position::Heaps(game), _) => game.solve(*question, budget),
                _ => Err(Undecided::TooLarge("there is no solver for this game")),
            }
            .map(Found::Answer),
            Need::Positions(census) => Ok(Found::Positions(Arc::new(list(census)?))),
            Need::Count(census) => {
                let count = list(census)?.ordered_count().try_into();
                count
                    .map(Found::Count)
                    .map_err(|_| Undecided::TooLarge("the count is above 2^64"))
            }
        }
    }

    /// Searches until the games of one step set have cost as much as their automaton would, and
    /// then builds it. That takes at most about twice as long as the better choice.
    fn search_or_prove(&self, game: &Kotzig, question: Question) -> Result<Answer, Undecided> {
        let budget = &self.options.budget;
        let Some(reduced) = reduce(game, question) else {
            return game.solve(question, budget);
        };
        let fixed = reduced.fixed;
        let Some(spent) = *lock(&self.searched)
            .entry(fixed)
            .or_insert(Some(Duration::ZERO))
        else {
            return game.solve(question, budget);
        };
        if self.prover.known(&fixed).is_none() && spent < fixed.cost() {
            let start = Instant::now();
            let searched = game.solve(question, &budget.within(fixed.cost() - spent));
            if let Some(Some(spent)) = lock(&self.searched).get_mut(&fixed) {
                *spent += start.elapsed();
            }
            if searched.is_ok() {
                return searched;
            }
        }
        let theorem = self.prover.classify(&fixed, budget);
        if theorem.is_err() {
            lock(&self.searched).insert(fixed, None);
        }
        match (
            theorem
                .as_ref()
                .ok()
                .and_then(|theorem| reduced.answer(theorem)),
            theorem,
        ) {
            (Some(answer), _) => Ok(answer),
            (None, Err(modnim_prover::Unproved::Undecided(why)))
                if game.size() > Kotzig::MAX_CELLS =>
            {
                Err(why)
            }
            (None, _) => game.solve(question, budget),
        }
    }
}

/// Where the store keeps a need's result. A sieve is quicker than looking its positions up.
fn key(need: &Need) -> Option<Key> {
    match need {
        Need::Answer(Position::Kotzig(game), question) => {
            Some(Key::kotzig(&game.canonical(), *question))
        }
        Need::Count(Census {
            m,
            heaps,
            convention,
        }) => Some(Key::p_count(*m, *heaps, *convention)),
        _ => None,
    }
}

/// Small before large, so that a run that is cut short has decided as much as it could.
fn effort(need: &Need) -> (u64, u64) {
    match need {
        Need::Answer(Position::Kotzig(game), _) => {
            (0, game.size().saturating_mul(game.steps().len() as u64))
        }
        Need::Answer(Position::Heaps(game), _) => (0, game.heaps().iter().sum()),
        Need::Answer(..) => (0, 0),
        Need::Positions(census) | Need::Count(census) => (census.heaps as u64, census.m.get()),
    }
}

impl Session {
    /// Meets all of `needs`, on all threads. What cannot be decided is known as such.
    pub(super) fn meet(&mut self, needs: Needs) -> Result<(), Diagnostic> {
        let (solvers, known) = (&self.solvers, &mut self.known);
        let mut needs = Vec::from_iter(needs);
        needs.sort_by_cached_key(effort);
        let mut kinds: HashMap<Kind, Vec<HeapGame>> = HashMap::default();
        needs.retain(|need| match need {
            Need::Answer(Position::Heaps(game), question)
                if solvers.options.engine != Engine::Reference =>
            {
                kinds
                    .entry(sieves::kind(game, *question))
                    .or_default()
                    .push(game.clone());
                false
            }
            _ => true,
        });
        let mut kinds: Vec<_> = kinds
            .into_iter()
            .map(|(kind, games)| (known.sieves.outgrow(&kind), kind, games))
            .collect();
        kinds.sort_by_key(|(_, (_, heaps, _), _)| *heaps);

        solvers.report(Progress::Queued(needs.len() + kinds.len()));
        let (sifted, found): (Vec<_>, Vec<_>) = self.pool.install(|| {
            let sifted = kinds
                .into_iter()
                .par_bridge()
                .map(|(outgrown, kind, games)| {
                    let is_short = || solvers.is_short_of_memory();
                    let sifted = sieves::sift(
                        &kind,
                        &games,
                        outgrown.as_deref(),
                        &solvers.options.budget,
                        is_short,
                    );
                    solvers.report(Progress::Solved);
                    (kind, games, sifted)
                });
            let found = needs.into_iter().par_bridge().map(|need| {
                let found = solvers.solve(&need);
                solvers.report(Progress::Solved);
                (need, found)
            });
            (sifted.collect(), found.collect())
        });

        known.found.extend(found);
        for (kind, games, sifted) in sifted {
            match sifted {
                Sifted::Region(region) => known.sieves.keep(kind, *region),
                Sifted::Answers(answers) => {
                    let needs = games
                        .into_iter()
                        .map(|game| Need::Answer(Position::Heaps(game), kind.2));
                    known.found.extend(
                        needs.zip(answers.into_iter().map(|answer| answer.map(Found::Answer))),
                    );
                }
            }
        }
        solvers.store_failure.get().cloned().map_or(Ok(()), Err)
    }
}
