//! Finds one answer, or those of one kind: in the store, or by the solver that suits the game.

use std::any::Any;
use std::sync::Arc;

use modnim_language::Census;
use modnim_solver::one_heap::{Rules, Table};
use modnim_solver::{
    Answer, Batch, Convention, Method, PPositions, Position, Question, Stop, Undecided,
};
use modnim_store::{BLOCK, Key, Stored};

use crate::automata::Automata;
use crate::keeper::{Failure, Keeper};
use crate::known::{Found, Need};
use crate::options::{Engine, Options};

/// The part of a run that all threads share.
pub(crate) struct Solvers {
    pub(crate) options: Options,
    pub(crate) automata: Automata,
    pub(crate) keeper: Arc<Keeper>,
    memory: usize,
}

/// The rules and the heap, if the answer is among those that a store keeps in blocks.
fn in_a_block(position: &Position, question: Question) -> Option<(&Rules, u64)> {
    let (ruleset, at) = position.in_a_table()?;
    let rules: &Rules = (ruleset as &dyn Any).downcast_ref()?;
    let is_normal = question != Question::Outcome(Convention::Misere);
    (rules.splits() && is_normal && at[0] <= Table::MAX_HEAP).then_some((rules, at[0]))
}

impl Solvers {
    pub(crate) fn new(mut options: Options) -> Result<Self, Failure> {
        let keeper = Arc::new(Keeper::new(&mut options)?);
        let mut automata = Automata::new(&options.budget);
        automata.proofs.keeper = Arc::clone(&keeper);
        Ok(Solvers {
            memory: options.budget.memory_left(),
            options,
            automata,
            keeper,
        })
    }

    pub(crate) fn method(&self) -> Method {
        match self.options.engine {
            Engine::Auto | Engine::Search => Method::Fastest,
            Engine::Reference => Method::Reference,
        }
    }

    /// Whether half of the memory is taken, so that nothing should be kept for later.
    pub(crate) fn is_short_of_memory(&self) -> bool {
        self.options.budget.memory_left() < self.memory / 2
    }

    /// Whether the answers for `position` go through a store.
    #[inline]
    pub(crate) fn stores(&self, position: &Position) -> bool {
        self.keeper.has_store() && position.record().is_some()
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
        match (self.keeper.recall(key.as_ref())?, need) {
            (Some(Stored::Answer(answer)), Need::Answer(..)) => return Ok(Found::Answer(answer)),
            (Some(Stored::Count(count)), Need::Count(_)) => return Ok(Found::Count(count)),
            _ => {}
        }
        let found = self.compute(need)?;
        match found {
            Found::Answer(answer) => self.keeper.keep(key, Stored::Answer(answer))?,
            Found::Count(count) => self.keeper.keep(key, Stored::Count(count))?,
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
        let (budget, keeper) = (&self.options.budget, &self.keeper);
        let heap = |position| Some(in_a_block(position, question)?.1);
        // The heaps that were in the store, and those that are in its blocks now.
        let (mut read, mut in_blocks) = (0, 0);
        if let Some(table) = batch.one_heap()
            && let Some(last) = positions.iter().rev().find_map(heap)
        {
            read = keeper.resume(table, last, budget).unwrap_or(0);
            // What this leaves undone gets its turn below, and then says why it failed.
            let _ = keeper.extend(table, last, budget);
            in_blocks = (table.values().len() / BLOCK * BLOCK) as u64;
        }
        if !self.stores(&positions[0]) {
            return batch.solve(positions, budget);
        }
        // One at a time, so that what is done is kept even if the run is killed.
        let through_the_store = |position| {
            if let Some(heap) = heap(position).filter(|&heap| heap < in_blocks) {
                keeper.count(heap < read);
                return Ok(batch.get(position).expect("the table has reached it"));
            }
            budget.check()?;
            let key = self.key(position, question)?;
            if let Some(Stored::Answer(answer)) = keeper.recall(key.as_ref())? {
                return Ok(answer);
            }
            let answer = (batch.solve(std::slice::from_ref(position), budget)).swap_remove(0)?;
            if let Some((rules, heap)) = in_a_block(position, question) {
                keeper.compare(rules, heap as usize, answer)?;
            }
            keeper.keep(key, Stored::Answer(answer))?;
            Ok(answer)
        };
        positions.iter().map(through_the_store).collect()
    }

    fn key(&self, position: &Position, question: Question) -> Result<Option<Key>, Undecided> {
        if !self.keeper.has_store() {
            return Ok(None);
        }
        let canonical = position.canonical(&self.options.budget)?;
        Ok(Key::of(&canonical, question))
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
