//! Searchers with different habits take turns at one position, and the first verdict counts.
//!
//! Idle threads of the rayon pool take turns too. The caller always holds a searcher of its own and
//! never waits for them, so a busy pool costs nothing and cannot deadlock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::graph::Graph;
use super::node::Position;
use super::order::HABITS;
use super::searcher::Searcher;
use crate::{Budget, Outcome, Undecided};

pub(super) fn outcome<const W: usize, const M: usize>(
    graph: &Arc<Graph<W>>,
    position: Position<W, M>,
    budget: &Budget,
) -> Result<Outcome, Undecided> {
    let searcher = |habit| Searcher::new(Arc::clone(graph), position, habit, budget);
    budget.check()?;
    // Most games end within one turn, and should not pay for a race.
    let mut first = searcher(HABITS[0])?;
    if let Some(outcome) = first.take_turn()? {
        return Ok(outcome);
    }
    // A searcher that does not fit in memory stays out.
    let others = HABITS[1..].iter().filter_map(|&habit| searcher(habit).ok());
    let race = Arc::new(Race {
        budget: budget.clone(),
        state: Mutex::new(State {
            waiting: others.collect(),
            result: None,
        }),
    });
    for _ in 1..rayon::current_num_threads().min(HABITS.len()) {
        // The job may start long after the race is over, and must not keep it alive.
        let race = Arc::downgrade(&race);
        rayon::spawn(move || {
            if let Some(race) = race.upgrade() {
                let _ = race.run(None);
            }
        });
    }
    let result = race.run(Some(first));
    race.state().end(result)
}

struct Race<const W: usize, const M: usize> {
    budget: Budget,
    state: Mutex<State<W, M>>,
}

struct State<const W: usize, const M: usize> {
    waiting: Vec<Searcher<W, M>>,
    result: Option<Result<Outcome, Undecided>>,
}

impl<const W: usize, const M: usize> State<W, M> {
    /// Takes out the searcher whose turn it is.
    fn next(&mut self) -> Option<Searcher<W, M>> {
        let next = (0..self.waiting.len()).min_by_key(|&i| self.waiting[i].due())?;
        Some(self.waiting.remove(next))
    }

    /// Ends the race with `result`, unless it has one already.
    fn end(&mut self, result: Result<Outcome, Undecided>) -> Result<Outcome, Undecided> {
        self.waiting.clear();
        *self.result.get_or_insert(result)
    }
}

impl<const W: usize, const M: usize> Race<W, M> {
    fn state(&self) -> MutexGuard<'_, State<W, M>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes turns until the race is over or this thread gets no searcher.
    fn run(&self, mut held: Option<Searcher<W, M>>) -> Result<Outcome, Undecided> {
        loop {
            let mut searcher = {
                let mut state = self.state();
                if let Some(result) = state.result {
                    return result;
                }
                state.waiting.extend(held);
                state.next().ok_or(Undecided::Memory)?
            };
            self.budget.check()?;
            held = match searcher.take_turn() {
                Ok(Some(outcome)) => return self.state().end(Ok(outcome)),
                Ok(None) => Some(searcher),
                // It has outgrown the memory, and leaves its share to the others.
                Err(_) => None,
            };
        }
    }
}
