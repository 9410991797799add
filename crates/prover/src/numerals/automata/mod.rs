//! Sets of tuples of natural numbers, as automata that read their numerals side by side.
//!
//! An automaton reads one digit at a time: the leading digit of each track in turn, then the next
//! digit of each, and so on. Its states thus fall into one layer for each track, and the layers
//! are a decision diagram of its transitions, so that many tracks cost little. Every automaton
//! here is minimal, and leading zeros make no difference to it.

mod atoms;
mod interner;
mod lister;
mod operations;
mod projection;
mod sample;
mod simulation;
mod system;
mod table;
mod witness;
mod work;

use std::sync::Arc;

pub use atoms::Relation;
pub use lister::{Lister, MOST_COLUMNS, Numbers};
pub use sample::{Members, Sample};
pub use system::System;
use table::Table;
pub use work::{Stop, Work};

/// A variable. An automaton reads its tracks in increasing order.
pub type Track = u64;

/// The state of each layer from which nothing is accepted.
pub const DEAD: u32 = 0;

/// A set of tuples. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    tracks: Vec<Track>,
    table: Arc<Table>,
}

/// Makes sets in one system of numerals, within a bound on work.
#[derive(Clone, Copy)]
pub struct Sets<'a> {
    pub system: System,
    pub work: &'a Work<'a>,
}

impl Set {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn is_empty(&self) -> bool {
        self.start() == DEAD
    }

    /// The live states between whole columns of digits. They are numbered from 1.
    pub fn states(&self) -> usize {
        self.table.accepts.len() - 1
    }

    /// The entries of all the layers.
    pub fn size(&self) -> usize {
        self.table.layers.iter().map(Vec::len).sum()
    }

    pub fn start(&self) -> u32 {
        u32::from(self.states() > 0)
    }

    #[inline]
    pub fn next(&self, layer: usize, state: u32, digit: usize) -> u32 {
        self.table.layers[layer][state as usize * self.table.radix + digit]
    }

    pub fn accepts(&self, state: u32) -> bool {
        self.table.accepts[state as usize]
    }

    /// The state that `word`, which holds whole columns, leads to from `state`.
    pub fn run(&self, state: u32, word: &[u8]) -> u32 {
        let layers = (0..self.tracks.len()).cycle();
        (word.iter().zip(layers)).fold(state, |state, (&digit, layer)| {
            self.next(layer, state, digit.into())
        })
    }

    /// Whether the set holds `numbers`, given in the order of the tracks.
    pub fn contains(&self, system: System, numbers: &[u64]) -> bool {
        self.accepts(self.run(self.start(), &system.word(numbers)))
    }

    /// The columns of digits that lead from `state` to a live state, in increasing order.
    pub fn edges(&self, state: u32) -> Vec<(Vec<u8>, u32)> {
        let mut edges = vec![(Vec::new(), state)];
        for layer in 0..self.tracks.len() {
            let mut longer = Vec::new();
            for (digits, state) in edges {
                for digit in 0..self.table.radix {
                    let next = self.next(layer, state, digit);
                    if next != DEAD {
                        longer.push(([&digits[..], &[digit as u8]].concat(), next));
                    }
                }
            }
            edges = longer;
        }
        edges
    }
}
