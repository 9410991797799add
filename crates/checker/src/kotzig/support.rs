//! Where an automaton says anything of a word.
//!
//! The *support* of y is the set of states from which the automaton reads y and then says more
//! than `?`. The support of a y holds b just if the support of y holds b·a. Both checks of a lap
//! store something only for the states of the support, and few supports serve very many words.

use super::automaton::{Automaton, LETTERS, Letter, SILENCE, State};
use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

/// The supports met so far, by number. That of the empty word is number 0.
pub struct Supports {
    /// For each letter a and state c, the states b with b·a = c.
    before: [Vec<Vec<State>>; 2],
    sets: Found<Vec<State>>,
    /// For each support and letter, once it has been needed.
    shifts: Vec<[Option<Shift>; 2]>,
}

/// What putting the letter a in front does to a support.
pub struct Shift {
    /// The number of the new support.
    pub support: usize,
    /// For each b in it, the place of b·a in the old support.
    pub places: Vec<u32>,
}

impl Supports {
    pub fn new(automaton: &Automaton, budget: &mut Budget) -> Result<Self> {
        let states = automaton.dead() as usize + 1;
        // Room for `before`, and for a shift in the making.
        budget.take_each(states, 160)?;
        let mut supports = Self {
            before: LETTERS.map(|_| vec![Vec::new(); states]),
            sets: Found::default(),
            shifts: Vec::new(),
        };
        for b in 0..automaton.dead() {
            for a in LETTERS {
                supports.before[a as usize][automaton.next(b, a) as usize].push(b);
            }
        }
        let speaking = (0..automaton.dead()).filter(|&b| automaton.says(b) != &SILENCE);
        supports.number(speaking.collect(), budget)?;
        Ok(supports)
    }

    /// The states of a support, in increasing order.
    pub fn states(&self, support: usize) -> &[State] {
        &self.sets[support]
    }

    /// What `letter` does to a support, and the states of the new one.
    pub fn shift(
        &mut self,
        support: usize,
        letter: Letter,
        budget: &mut Budget,
    ) -> Result<(&Shift, &[State])> {
        let shift = match self.shifts[support][letter as usize].take() {
            Some(shift) => shift,
            None => self.find_shift(support, letter, budget)?,
        };
        let shift = self.shifts[support][letter as usize].insert(shift);
        Ok((shift, &self.sets[shift.support]))
    }

    fn find_shift(&mut self, support: usize, letter: Letter, budget: &mut Budget) -> Result<Shift> {
        let mut pairs = Vec::new();
        for (&c, place) in self.sets[support].iter().zip(0..) {
            let before = &self.before[letter as usize][c as usize];
            pairs.extend(before.iter().map(|&b| (b, place)));
        }
        pairs.sort_unstable();
        budget.take_each(pairs.len(), size_of::<u32>())?;
        let (states, places) = pairs.into_iter().unzip();
        let support = self.number(states, budget)?;
        Ok(Shift { support, places })
    }

    fn number(&mut self, states: Vec<State>, budget: &mut Budget) -> Result<usize> {
        if let Some(number) = self.sets.get_index_of(&states) {
            return Ok(number);
        }
        budget.take_each(states.capacity(), size_of::<State>())?;
        // A vector that doubles takes three times the room of its items.
        budget.take_each(3, size_of::<[Option<Shift>; 2]>())?;
        self.shifts.push([None, None]);
        insert(&mut self.sets, states, budget)
    }
}
