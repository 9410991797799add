//! The automaton that reads a board from its first ring on, and gives the marks of a lap's entries.

use super::backward::Backward;
use crate::claim::Guard;
use crate::error::Result;
use crate::found::{Found, insert};
use crate::kotzig::Mark;
use crate::limits::Budget;

/// State 0 is the start. A state past the last is dead, so the default says `?` of every board.
#[derive(Default)]
pub struct Forward {
    /// The letters that lead on from each state, in increasing order.
    next: Vec<Vec<(u8, usize)>>,
    /// For each state, which of `marks` it says.
    says: Vec<Option<u32>>,
    marks: Vec<Vec<Mark>>,
}

impl Forward {
    /// A state is the guard's, with the marks of the entries for each vector that the rest may have.
    pub fn new(guard: &Guard, backward: &Backward, budget: &mut Budget) -> Result<Self> {
        let (mut marks, mut scratch) = (Found::default(), *budget);
        let start = (backward.roots.iter()).map(|roots| marks.insert_full(roots).0 as u32);
        let mut states: Found<(usize, Box<[u32]>)> = Found::from_iter([(0, start.collect())]);
        let mut forward = Self {
            marks: marks.into_iter().cloned().collect(),
            ..Self::default()
        };
        while forward.next.len() < states.len() {
            let (index, mut next) = (forward.next.len(), Vec::new());
            let state = states[index].0;
            for (&(letter, to), before) in guard.next[state].iter().zip(&backward.before[state]) {
                let function = &states[index].1;
                let function = before.iter().map(|&vector| function[vector as usize]);
                let function = function.collect();
                let count = states.len();
                let number = insert(&mut states, (to as usize, function), &mut scratch)?;
                if number == count {
                    scratch.take(4 * before.len() + 32)?;
                }
                next.push((letter, number));
            }
            budget.take(128 + 32 * next.len())?;
            forward.next.push(next);
            let says = backward.ends[state].map(|vector| states[index].1[vector as usize]);
            forward.says.push(says);
        }
        Ok(forward)
    }

    pub fn states(&self) -> usize {
        self.next.len()
    }

    pub fn after(&self, state: usize, letter: u8) -> usize {
        let edges = self.next.get(state).map_or(&[][..], |edges| edges);
        let edge = edges.binary_search_by_key(&letter, |edge| edge.0);
        edge.map_or(self.states(), |edge| edges[edge].1)
    }

    pub fn says(&self, state: usize, entry: usize) -> Mark {
        match self.says.get(state) {
            Some(&Some(marks)) => self.marks[marks as usize][entry],
            _ => Mark::UNKNOWN,
        }
    }
}
