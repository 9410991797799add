//! Tests a claim on every word, by visiting the finitely many cases that words can lead to.

use std::hash::Hash;

use super::automaton::{Automaton, LETTERS, Letter, State};
use super::lists::Lists;
use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

/// What is known of a word, in a form that also gives what is known after one more letter.
pub struct Known<T> {
    /// In a lap, the number of the support that the items belong to. Otherwise 0.
    pub support: usize,
    pub items: Vec<T>,
}

impl<T> Known<T> {
    /// A bound on its memory, as an item of a vector that doubles.
    fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + 4 * size_of::<Self>()
    }
}

/// The part of a check that is its own.
pub trait Knowledge<T> {
    /// Tests what `state` claims of a word against what is `known` of it.
    fn test(&self, state: State, known: &Known<T>) -> Result<()>;

    /// What is known after one more letter. `explore` counts the memory of its items.
    fn advance(
        &mut self,
        known: &Known<T>,
        letter: Letter,
        budget: &mut Budget,
    ) -> Result<Known<T>>;
}

/// Tests every pair (state of `claimant`, what is known) that some word leads to from the pair
/// (`state`, `known`). The dead state claims nothing ever again, so it is not followed.
pub fn explore<T: Copy + Hash + Eq>(
    claimant: &Automaton,
    state: State,
    known: Known<T>,
    knowledge: &mut impl Knowledge<T>,
    mut budget: Budget,
) -> Result<()> {
    // Every cycle has a state with a second way in, so only those states' pairs need be remembered.
    budget.take(claimant.dead() as usize + 1)?;
    let mut ways_in = vec![0u8; claimant.dead() as usize + 1];
    let arrows = (0..claimant.dead()).flat_map(|from| LETTERS.map(|a| claimant.next(from, a)));
    for to in arrows.chain([state]) {
        ways_in[to as usize] = ways_in[to as usize].saturating_add(1);
    }

    let mut pairs = Pairs::new();
    pairs.add(state, &known, &mut budget)?;
    let mut remembered = 0..;
    // The other pairs that are still to be tested, their bytes, and the bytes taken for them.
    let (mut passing, mut bytes, mut room) = (Vec::new(), 0, 0);
    while let Some((state, known)) = passing.pop().or_else(|| pairs.get(remembered.next()?)) {
        budget.poll()?;
        bytes -= known.bytes().min(bytes);
        knowledge.test(state, &known)?;
        for letter in LETTERS {
            let state = claimant.next(state, letter);
            if state == claimant.dead() {
                continue;
            }
            let known = knowledge.advance(&known, letter, &mut budget)?;
            if ways_in[state as usize] > 1 {
                pairs.add(state, &known, &mut budget)?;
            } else {
                bytes += known.bytes();
                if bytes > room {
                    budget.take(bytes - room)?;
                    room = bytes;
                }
                passing.push((state, known));
            }
        }
    }
    Ok(())
}

const PIECE: usize = 256;

/// The pairs found so far. Long vectors have much in common, so each is cut into pieces, and
/// every piece is kept once.
struct Pairs<T> {
    /// The state, the support, and the number of the list of pieces.
    pairs: Found<(State, usize, u32)>,
    vectors: Lists<u32>,
    pieces: Lists<T>,
}

impl<T: Copy + Hash + Eq> Pairs<T> {
    fn new() -> Self {
        Self {
            pairs: Found::default(),
            vectors: Lists::default(),
            pieces: Lists::default(),
        }
    }

    fn add(&mut self, state: State, known: &Known<T>, budget: &mut Budget) -> Result<()> {
        let mut pieces = Vec::new();
        for piece in known.items.chunks(PIECE) {
            pieces.push(self.pieces.number(piece, budget)?);
        }
        let vector = self.vectors.number(&pieces, budget)?;
        insert(&mut self.pairs, (state, known.support, vector), budget).map(drop)
    }

    fn get(&self, index: usize) -> Option<(State, Known<T>)> {
        let &(state, support, vector) = self.pairs.get_index(index)?;
        let pieces = self.vectors.get(vector).iter();
        let items = Vec::from_iter(pieces.map(|&piece| self.pieces.get(piece))).concat();
        Some((state, Known { support, items }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn pairs_that_differ_anywhere_are_kept_apart() {
        let length = 2 * PIECE + 3;
        let unit = |place| Vec::from_iter((0..length).map(|i| i == place));
        let mut all = Vec::from_iter((0..length).map(|place| (0, 0, unit(place))));
        all.extend([(1, 0, unit(0)), (0, 1, unit(0))]);

        let (mut pairs, mut budget) = (Pairs::new(), Budget::new(&Limits::default()));
        for (state, support, items) in [&all[..]; 2].concat() {
            let known = Known { support, items };
            pairs.add(state, &known, &mut budget).unwrap();
        }
        let kept = (0..).map_while(|index| pairs.get(index));
        let kept = kept.map(|(state, known)| (state, known.support, known.items));
        assert!(kept.eq(all));
    }
}
