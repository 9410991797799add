//! Minimal deterministic automata, which read one number for each column of digits.

use std::cell::OnceCell;
use std::hash::Hash;

use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

pub type State = u32;

/// The order on states is worked out only if its table takes no more steps than this to fill once.
const ORDER_STEPS: usize = 1 << 22;

/// Reading starts in state 0. No two states accept the same words.
pub struct Dfa {
    /// The numbers that it can read, in increasing order. A *column* is a place in this list.
    inputs: Vec<i64>,
    next: Vec<State>,
    accepts: Vec<bool>,
    order: OnceCell<Vec<bool>>,
}

impl Dfa {
    /// The automaton whose states are the lists that `start` leads to. `visit` says whether a list
    /// accepts, and gives the list after each of the `inputs`.
    pub fn build<T: Clone + Hash + Eq>(
        inputs: Vec<i64>,
        start: Vec<T>,
        kept: &mut Budget,
        mut visit: impl FnMut(&[T], &mut Budget) -> Result<(bool, Vec<Vec<T>>)>,
    ) -> Result<Self> {
        let mut budget = *kept;
        let (mut states, mut next, mut accepts) = (Found::default(), Vec::new(), Vec::new());
        insert(&mut states, start, &mut budget)?;
        while let Some(state) = states.get_index(accepts.len()) {
            // A row is in a vector that doubles, and again in the keys of `minimal`.
            budget.take(size_of_val(&state[..]) + 16 * inputs.len() + 256)?;
            let (accepting, successors) = visit(state, &mut budget)?;
            accepts.push(accepting);
            for successor in successors {
                let (count, bytes) = (states.len(), size_of::<T>() * successor.capacity());
                next.push(insert(&mut states, successor, &mut budget)? as State);
                if states.len() > count {
                    budget.take(bytes)?;
                }
            }
        }
        let dfa = Self::minimal(inputs, &next, &accepts, &budget)?;
        kept.take(4 * dfa.next.len() + 8 * dfa.inputs.len() + dfa.order_size() + 256)?;
        Ok(dfa)
    }

    /// Moore's method: split classes of states until all in a class lead to the same classes.
    fn minimal(
        inputs: Vec<i64>,
        next: &[State],
        accepts: &[bool],
        budget: &Budget,
    ) -> Result<Self> {
        let mut class = Vec::from_iter(accepts.iter().map(|&a| State::from(a != accepts[0])));
        loop {
            let mut rows = Found::<Vec<State>>::default();
            let (mut finer, mut row) = (Vec::with_capacity(class.len()), Vec::new());
            for (state, targets) in next.chunks(inputs.len()).enumerate() {
                if state % 1024 == 0 {
                    budget.poll()?;
                }
                row.clear();
                row.push(accepts[state].into());
                row.extend(targets.iter().map(|&target| class[target as usize]));
                let known = rows.get_index_of(&row);
                finer.push(known.unwrap_or_else(|| rows.insert_full(row.clone()).0) as State);
            }
            // Classes are numbered in the order in which they appear, so state 0 stays 0.
            if finer == class {
                return Ok(Self {
                    inputs,
                    next: Vec::from_iter(rows.iter().map(|row| &row[1..])).concat(),
                    accepts: rows.iter().map(|row| row[0] == 1).collect(),
                    order: OnceCell::new(),
                });
            }
            class = finer;
        }
    }

    pub fn column(&self, input: i64) -> usize {
        (self.inputs.binary_search(&input)).expect("it was built for every input of its atoms")
    }

    /// The state after each column.
    pub fn row(&self, state: State) -> &[State] {
        &self.next[state as usize * self.inputs.len()..][..self.inputs.len()]
    }

    pub fn accepts(&self, state: State) -> bool {
        self.accepts[state as usize]
    }

    /// The state, if any, from which every word gets the answer `accepting`.
    pub fn sink(&self, accepting: bool) -> Option<State> {
        (0..self.accepts.len() as State)
            .find(|&q| self.accepts(q) == accepting && self.row(q).iter().all(|&next| next == q))
    }

    /// True only if `greater` accepts every word that `lesser` does.
    pub fn includes(&self, greater: State, lesser: State) -> bool {
        let place = greater as usize * self.accepts.len() + lesser as usize;
        greater == lesser || self.order.get_or_init(|| self.find_order()).get(place) == Some(&true)
    }

    fn order_size(&self) -> usize {
        let pairs = self.accepts.len().saturating_pow(2);
        let affordable = pairs.saturating_mul(self.inputs.len()) <= ORDER_STEPS;
        if affordable { pairs } else { 0 }
    }

    /// Strikes out pairs until those that are left lead only to one another. An automaton that needs
    /// many rounds goes without an order.
    fn find_order(&self) -> Vec<bool> {
        let n = self.accepts.len();
        let pairs = 0..self.order_size();
        let mut order = Vec::from_iter(
            pairs
                .clone()
                .map(|i| self.accepts[i / n] >= self.accepts[i % n]),
        );
        for _ in 0..64 {
            let mut changed = false;
            for pair in pairs.clone().rev() {
                let (greater, lesser) =
                    (self.row((pair / n) as State), self.row((pair % n) as State));
                let fails = |(&g, &l): (&State, &State)| !order[g as usize * n + l as usize];
                if order[pair] && greater.iter().zip(lesser).any(fails) {
                    (order[pair], changed) = (false, true);
                }
            }
            if !changed {
                return order;
            }
        }
        Vec::new()
    }
}
