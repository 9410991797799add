//! Minimal deterministic automata, which read one number for each column of digits.

use std::cell::OnceCell;
use std::hash::Hash;

use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

pub type State = u32;

/// An automaton with more states goes without an order on them.
const MAX_ORDERED: usize = 1 << 12;

/// Reading starts in state 0. No two states accept the same words.
pub struct Dfa {
    /// The numbers that it can read, in increasing order. A *column* is a place in this list.
    inputs: Vec<i64>,
    next: Vec<State>,
    accepts: Vec<bool>,
    /// Once it is known: for each pair of states, whether the first accepts all that the second does.
    order: OnceCell<Vec<bool>>,
}

impl Dfa {
    /// The automaton whose states are the lists that `start` leads to. `visit` says whether a list
    /// accepts, and gives the list after each of the `inputs`.
    pub fn build<T: Clone + Hash + Eq>(
        inputs: Vec<i64>,
        start: Vec<T>,
        mut budget: Budget,
        mut visit: impl FnMut(&[T]) -> Result<(bool, Vec<Vec<T>>)>,
    ) -> Result<Self> {
        let (mut states, mut next, mut accepts) = (Found::default(), Vec::new(), Vec::new());
        insert(&mut states, start, &mut budget)?;
        while let Some(state) = states.get_index(accepts.len()) {
            // A row is in a vector that doubles, and again in the keys of `minimal`.
            budget.take(size_of_val(&state[..]) + 16 * inputs.len() + 256)?;
            let (accepting, successors) = visit(state)?;
            accepts.push(accepting);
            for successor in successors {
                let (count, bytes) = (states.len(), size_of::<T>() * successor.capacity());
                next.push(insert(&mut states, successor, &mut budget)? as State);
                if states.len() > count {
                    budget.take(bytes)?;
                }
            }
        }
        Self::minimal(inputs, &next, &accepts, &budget)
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

    pub fn bytes(&self) -> usize {
        size_of_val(&self.next[..]) + size_of_val(&self.inputs[..]) + self.accepts.len() + 256
    }

    /// True only if `greater` accepts every word that `lesser` does.
    pub fn includes(&self, greater: State, lesser: State) -> bool {
        let pair = greater as usize * self.accepts.len() + lesser as usize;
        greater == lesser || self.order.get().is_some_and(|order| order[pair])
    }

    /// Lets `includes` know of more than equal states. Pairs are struck out until those that are left
    /// lead only to one another.
    pub fn find_order(&self, budget: &mut Budget) -> Result<()> {
        let n = self.accepts.len();
        if n > MAX_ORDERED || self.order.get().is_some() {
            return Ok(());
        }
        budget.take_each(n, n)?;
        let mut order =
            Vec::from_iter((0..n * n).map(|i| self.accepts[i / n] >= self.accepts[i % n]));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for greater in (0..n).rev() {
                budget.poll()?;
                for lesser in (0..n).rev() {
                    let mut next = self
                        .row(greater as State)
                        .iter()
                        .zip(self.row(lesser as State));
                    let pair = greater * n + lesser;
                    if order[pair] && !next.all(|(&g, &l)| order[g as usize * n + l as usize]) {
                        (order[pair], changed) = (false, true);
                    }
                }
            }
        }
        self.order.get_or_init(|| order);
        Ok(())
    }
}
