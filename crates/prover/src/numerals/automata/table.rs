//! The transitions of an automaton: finding the states that can be reached, and merging those
//! that accept the same words.

use std::sync::Arc;

use modnim_solver::Reservation;

use super::interner::Interner;
use super::{DEAD, Set, Sets, Stop, Track};

/// The states are numbered in the order of a breadth-first search, so equal sets have equal tables.
#[derive(Debug)]
pub struct Table {
    pub radix: usize,
    /// For each layer, state and digit, a state of the next layer. The last leads to the first.
    pub layers: Vec<Vec<u32>>,
    /// For each state of the first layer.
    pub accepts: Vec<bool>,
    _memory: Reservation,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.layers == other.layers && self.accepts == other.accepts
    }
}

impl Sets<'_> {
    /// The set of an automaton whose states are lists. `step(layer, state, digit, next)` writes
    /// the next state, or leaves it empty if it is dead. The digits come in order.
    pub fn unfold(
        self,
        tracks: Vec<Track>,
        start: &[u32],
        mut step: impl FnMut(usize, &[u32], usize, &mut Vec<u32>),
        accepts: impl Fn(&[u32]) -> bool,
    ) -> Result<Set, Stop> {
        let (count, radix) = (tracks.len(), self.system.radix());
        if count == 0 {
            return self.truth(accepts(start));
        }
        let mut states: Vec<Interner> = (0..count).map(|_| Interner::default()).collect();
        for layer in &mut states {
            layer.number(&[]);
        }
        states[0].number(start);
        let mut layers = vec![vec![DEAD; radix]; count];
        let mut memory = self.work.budget.reserve(0)?;
        let mut counted = self.work.spent();
        let (mut state, mut next) = (Vec::new(), Vec::new());
        while layers[0].len() < states[0].len() * radix {
            for layer in 0..count {
                for number in layers[layer].len() / radix..states[layer].len() {
                    state.clear();
                    state.extend_from_slice(states[layer].get(number));
                    for digit in 0..radix {
                        next.clear();
                        step(layer, &state, digit, &mut next);
                        let target = &mut states[if layer + 1 == count { 0 } else { layer + 1 }];
                        layers[layer].push(if next.is_empty() {
                            DEAD
                        } else {
                            target.number(&next)
                        });
                    }
                    self.work.spend(radix * (2 + state.len()))?;
                    if self.work.spent() > counted + (1 << 14) {
                        counted = self.work.spent();
                        let lists: usize = states.iter().map(Interner::bytes).sum();
                        let entries: usize = layers.iter().map(Vec::capacity).sum();
                        // Half as much again, for growing and for merging.
                        memory.resize((lists + 4 * entries) / 2 * 3)?;
                    }
                }
            }
        }
        let first = &states[0];
        let accepting = (0..first.len()).map(|state| state > 0 && accepts(first.get(state)));
        let accepting: Vec<bool> = accepting.collect();
        drop(states);
        self.minimal(tracks, &layers, &accepting)
    }

    /// The set on no tracks that holds the empty tuple, or does not.
    pub fn truth(self, holds: bool) -> Result<Set, Stop> {
        let accepts = [false, true][..=usize::from(holds)].to_vec();
        self.set(Vec::new(), Vec::new(), accepts)
    }

    fn set(
        self,
        tracks: Vec<Track>,
        layers: Vec<Vec<u32>>,
        accepts: Vec<bool>,
    ) -> Result<Set, Stop> {
        let entries: usize = layers.iter().map(Vec::capacity).sum();
        let table = Arc::new(Table {
            radix: self.system.radix(),
            _memory: self.work.budget.reserve(4 * entries + accepts.len())?,
            layers,
            accepts,
        });
        Ok(Set { tracks, table })
    }

    /// Moore's algorithm, a whole column of digits to a round. The dead state is first in every
    /// layer, so its class is always 0.
    fn minimal(
        self,
        tracks: Vec<Track>,
        layers: &[Vec<u32>],
        accepts: &[bool],
    ) -> Result<Set, Stop> {
        let (count, radix) = (layers.len(), self.system.radix());
        let mut classes: Vec<Vec<u32>> = layers.iter().map(|l| vec![0; l.len() / radix]).collect();
        classes[0] = accepts.iter().map(|&accepts| accepts.into()).collect();
        let mut known = 1 + usize::from(accepts.contains(&true));
        let mut signatures: Vec<Interner> = (0..count).map(|_| Interner::default()).collect();
        let (mut signature, mut refined) = (vec![0; radix + 1], Vec::new());
        loop {
            for layer in (0..count).rev() {
                self.work.spend(layers[layer].len())?;
                let (below, seen) = (&classes[(layer + 1) % count], &mut signatures[layer]);
                seen.clear();
                refined.clear();
                for (state, row) in layers[layer].chunks_exact(radix).enumerate() {
                    for (class, &next) in signature.iter_mut().zip(row) {
                        *class = below[next as usize];
                    }
                    signature[radix] = if layer == 0 { classes[0][state] } else { 0 };
                    refined.push(seen.number(&signature));
                }
                std::mem::swap(&mut classes[layer], &mut refined);
            }
            if std::mem::replace(&mut known, signatures[0].len()) == known {
                break;
            }
        }
        // Classes are numbered by their first members, which keeps the breadth-first order.
        let mut merged = vec![Vec::new(); count];
        let mut accepting = Vec::new();
        for (layer, rows) in merged.iter_mut().enumerate() {
            let below = &classes[(layer + 1) % count];
            rows.reserve_exact(signatures[layer].len() * radix);
            for (state, row) in layers[layer].chunks_exact(radix).enumerate() {
                if classes[layer][state] as usize * radix == rows.len() {
                    rows.extend(row.iter().map(|&next| below[next as usize]));
                    if layer == 0 {
                        accepting.push(accepts[state]);
                    }
                }
            }
        }
        self.set(tracks, merged, accepting)
    }
}
