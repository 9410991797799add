//! The second lap's forward automaton, made a move at a time and only where it is asked for.
//!
//! A *front* is the board up to the token in the first lap. As in [`reversal`](super::reversal), its
//! state is a vector: what the backward automaton says of it followed by each rest. A move adds some
//! free cells and a visited one, and the vectors in between are never made.

use std::iter::zip;

use super::OneWay;
use crate::automaton::{Automaton, DEAD, FREE, Numbering, State, VISITED, Vector};
use crate::marks::Marks;

/// The fronts that have been met, numbered from the empty one. It keeps a vector only for those on
/// the *trail*, the moves that a search has made.
pub struct Fronts {
    /// For each step, where each place of the next vector is found in this one.
    sources: Vec<Vec<u32>>,
    /// The places of the rests that are 0, 1, … free cells.
    ends: Vec<u32>,
    fingerprints: Numbering<u64>,
    /// For each front in turn, the front after each step; dead until it is asked for.
    next: Vec<State>,
    /// For each front in turn, the marks of the entries if the board ends after 0, 1, … free cells.
    says: Vec<Marks>,
    /// The index of each step.
    trail: Vec<usize>,
    /// The vectors after 0, 1, … moves of the trail, as far as they have been needed.
    vectors: Vec<Vector<Marks>>,
}

impl Fronts {
    /// `second` is the second lap's backward automaton.
    pub fn new(game: &OneWay, second: &Automaton) -> Self {
        let free = |state, cells| (0..cells).fold(state, |state, _| second.step(state, FREE));
        let mut rests = Numbering::default();
        let ends = (0..game.width()).map(|cells| rests.of(free(0, cells)));
        let ends = ends.collect();
        let mut sources = vec![Vec::new(); game.steps.len()];
        while let Some(&rest) = rests.keys.get(sources[0].len()) {
            for (sources, step) in zip(&mut sources, &game.steps) {
                sources.push(rests.of(free(second.step(rest, VISITED), step - 1)));
            }
        }
        let items = rests.keys.iter().map(|&rest| second.say(rest)).collect();
        let mut fronts = Fronts {
            sources,
            ends,
            fingerprints: Numbering::default(),
            next: Vec::new(),
            says: Vec::new(),
            trail: Vec::new(),
            vectors: vec![Vector { class: 0, items }],
        };
        fronts.number_last();
        fronts
    }

    /// How many have been met.
    pub fn len(&self) -> usize {
        self.fingerprints.keys.len()
    }

    /// A bound on the memory held.
    pub fn bytes(&self) -> usize {
        let vectors = self.trail.len() + 2 + 4 * self.sources.len();
        vectors * self.vectors[0].bytes() + self.len() * 128
    }

    /// The front after the step at `index`, or the dead state if that has not been asked for.
    pub fn after(&self, front: State, index: usize) -> State {
        self.next[front as usize * self.sources.len() + index]
    }

    /// The marks of the entries if the board ends after `front` and so many `free` cells.
    pub fn says(&self, front: State, free: usize) -> Marks {
        self.says[front as usize * self.ends.len() + free]
    }

    /// Adds the step at `index` to the trail, which ends at `front`, and gives its new end.
    pub fn play(&mut self, front: State, index: usize) -> State {
        self.trail.push(index);
        if self.after(front, index) == DEAD {
            for moves in self.vectors.len() - 1..self.trail.len() {
                let marks = &self.vectors[moves].items[..];
                let sources = self.sources[self.trail[moves]].iter();
                let items = sources.map(move |&place| marks[place as usize]).collect();
                self.vectors.push(Vector { class: 0, items });
            }
            let arrow = front as usize * self.sources.len() + index;
            self.next[arrow] = self.number_last();
        }
        self.after(front, index)
    }

    /// Takes the last step off the trail.
    pub fn undo(&mut self) {
        self.trail.pop();
        self.vectors.truncate(self.trail.len() + 1);
    }

    /// The front of the last vector.
    fn number_last(&mut self) -> State {
        let (known, vector) = (self.len(), &self.vectors[self.vectors.len() - 1]);
        let front = self.fingerprints.of(vector.fingerprint());
        if front as usize == known {
            self.next.extend(self.sources.iter().map(|_| DEAD));
            let says = self.ends.iter().map(|&end| vector.items[end as usize]);
            self.says.extend(says);
        }
        front
    }
}
