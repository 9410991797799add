//! Tests a claim on every word, by visiting the finitely many cases that words can lead to.

use std::hash::Hash;

use indexmap::IndexSet;

use crate::automaton::{Automaton, LETTERS, Letter, State};
use crate::error::{CheckError, Result};
use crate::limits::Budget;

/// The items found so far, in order, so that they also serve as a queue. Whole items are
/// compared, so no hash collision can hide one.
pub type Found<T> = IndexSet<T, foldhash::fast::RandomState>;

/// Adds `item` to `found` unless it is there, and returns its place.
pub fn insert<T: Hash + Eq>(found: &mut Found<T>, item: T, budget: &mut Budget) -> Result<usize> {
    if found.len() == found.capacity() {
        // The set doubles. Each item comes with a hash and up to two slots of an index.
        budget.take(2 * (found.len() + 4) * (size_of::<T>() + 26))?;
        found.try_reserve(1).map_err(|_| CheckError::OutOfMemory)?;
    }
    Ok(found.insert_full(item).0)
}

/// What is known of a word, in a form that also gives what is known after one more letter.
pub trait Knowledge<T> {
    /// Tests what `state` claims of a word against what is `known` of it.
    fn test(&mut self, state: State, known: &[T]) -> Result<()>;

    /// Appends to `next` what is known after one more letter.
    fn advance(&mut self, known: &[T], letter: Letter, next: &mut Vec<T>);
}

/// Tests every pair (state of `claimant`, what is known) that some word leads to from the pair
/// (`state`, `known`). The dead state claims nothing ever again, so it is not followed.
pub fn explore<T: Copy + Hash + Eq>(
    claimant: &Automaton,
    state: State,
    known: Vec<T>,
    knowledge: &mut impl Knowledge<T>,
    mut budget: Budget,
) -> Result<()> {
    let mut found = Found::default();
    insert(&mut found, (state, known), &mut budget)?;
    let mut next = (state, Vec::new());
    let mut done = 0;
    while let Some((state, known)) = found.get_index(done) {
        budget.poll()?;
        knowledge.test(*state, known)?;
        for letter in LETTERS {
            let (state, known) = &found[done];
            next.0 = claimant.next(*state, letter);
            if next.0 == claimant.dead() {
                continue;
            }
            next.1.clear();
            knowledge.advance(known, letter, &mut next.1);
            if !found.contains(&next) {
                // The allocator needs a little for itself.
                budget.take(size_of_val(&next.1[..]) + 32)?;
                insert(&mut found, next.clone(), &mut budget)?;
            }
        }
        done += 1;
    }
    Ok(())
}
