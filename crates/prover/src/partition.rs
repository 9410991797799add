//! Finds the states of an automaton that no word tells apart, by Hopcroft's refinement.

use std::ops::Range;

use modnim_solver::{Budget, Undecided};

use crate::marks::{Marks, UNKNOWN};

type State = u32;

/// A number for each state and then for the dead one, equal just where they say the same of every
/// word. An arrow to no state is one to the dead state.
pub fn equivalent_states(
    next: &[[State; 2]],
    says: &[Marks],
    budget: &Budget,
) -> Result<Vec<u32>, Undecided> {
    let dead = next.len() as State;

    // For each letter, the arrows into a state are a linked list of their sources.
    let arrows = [0, 1].map(|letter| {
        let mut first = vec![None; dead as usize + 1];
        let to = |from: State| {
            next.get(from as usize)
                .map_or(dead, |to| to[letter].min(dead))
        };
        let link = |from| first[to(from) as usize].replace(from);
        let others: Vec<Option<State>> = (0..=dead).map(link).collect();
        (first, others)
    });

    let say = |state: State| says.get(state as usize).copied().unwrap_or(UNKNOWN);
    let mut partition = Partition::by_key(dead + 1, say);
    // A new block is the smaller part of an old one, so each block need split the others only once.
    let mut splitter = 0;
    while let Some(block) = partition.blocks.get(splitter).cloned() {
        if splitter % 1024 == 0 {
            budget.check()?;
        }
        for (first, others) in &arrows {
            let into = |&to: &State| {
                std::iter::successors(first[to as usize], |&from| others[from as usize])
            };
            let sources = partition.members[block.clone()].iter().flat_map(into);
            partition.split(sources.collect());
        }
        splitter += 1;
    }
    Ok(partition.block_of)
}

struct Partition {
    /// The states, block by block.
    members: Vec<State>,
    /// Where each state is in `members`.
    places: Vec<u32>,
    block_of: Vec<u32>,
    blocks: Vec<Range<usize>>,
    /// For each block, how many states a split has moved to its front.
    moved: Vec<u32>,
}

impl Partition {
    fn by_key(states: State, key: impl Fn(State) -> Marks) -> Self {
        let mut members: Vec<State> = (0..states).collect();
        members.sort_by_key(|&state| key(state));
        let (mut places, mut block_of) = (members.clone(), members.clone());
        let (mut blocks, mut end) = (Vec::new(), 0);
        for block in members.chunk_by(|&one, &other| key(one) == key(other)) {
            for &state in block {
                places[state as usize] = end as u32;
                block_of[state as usize] = blocks.len() as u32;
                end += 1;
            }
            blocks.push(end - block.len()..end);
        }
        Partition {
            members,
            places,
            block_of,
            moved: vec![0; blocks.len()],
            blocks,
        }
    }

    /// Parts `states`, which are distinct, from the rest of their blocks.
    fn split(&mut self, states: Vec<State>) {
        let mut touched = Vec::new();
        for state in states {
            let block = self.block_of[state as usize] as usize;
            if self.moved[block] == 0 {
                touched.push(block);
            }
            let front = self.blocks[block].start + self.moved[block] as usize;
            let (place, other) = (self.places[state as usize], self.members[front]);
            self.members.swap(front, place as usize);
            self.places.swap(state as usize, other as usize);
            self.moved[block] += 1;
        }
        for block in touched {
            let Range { start, end } = self.blocks[block];
            let cut = start + std::mem::take(&mut self.moved[block]) as usize;
            if cut == end {
                continue;
            }
            let mut parts = [start..cut, cut..end];
            parts.sort_by_key(Range::len);
            let [smaller, larger] = parts;
            for &state in &self.members[smaller.clone()] {
                self.block_of[state as usize] = self.blocks.len() as u32;
            }
            self.blocks[block] = larger;
            self.blocks.push(smaller);
            self.moved.push(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn states_are_equivalent_unless_a_word_tells_them_apart(
            states in prop::collection::vec(([0..12u32, 0..12u32], 0..2u16), 1..12),
        ) {
            let (next, says): (Vec<_>, Vec<_>) = states.into_iter().unzip();
            let numbers = equivalent_states(&next, &says, &Budget::default()).unwrap();
            // No two of 12 states need a longer word than 10 letters.
            let of_every_word = |state: usize| {
                Vec::from_iter((1usize..2 << 10).map(|word| {
                    let mut letters = (0..word.ilog2()).map(|place| word >> place & 1);
                    let end = letters.try_fold(state, |at, a| Some(next.get(at)?[a] as usize));
                    end.and_then(|end| says.get(end)).copied().unwrap_or(UNKNOWN)
                }))
            };
            let said = Vec::from_iter((0..=next.len()).map(of_every_word));
            for (one, number) in said.iter().zip(&numbers) {
                for (other, its_number) in said.iter().zip(&numbers) {
                    prop_assert_eq!(one == other, number == its_number);
                }
            }
        }
    }
}
