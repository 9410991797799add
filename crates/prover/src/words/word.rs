//! Short words, as bits.

use modnim_solver::Undecided;

use crate::automaton::{Automaton, State};
use crate::marks::UNKNOWN;

/// A word of at most [`Word::LONGEST`] letters. Bit i is set if letter i, from 0, is *free*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    pub free: u128,
    pub len: u32,
}

impl Word {
    pub const LONGEST: u32 = 126;

    /// The word of one letter.
    pub fn single(letter: usize) -> Self {
        Word {
            free: letter as u128,
            len: 1,
        }
    }

    pub fn letter(self, index: u32) -> usize {
        (self.free >> index & 1) as usize
    }

    /// The first `len` letters.
    pub fn take(self, len: u32) -> Self {
        let free = self.free & ((1 << len) - 1);
        Word { free, len }
    }

    /// All but the first `len` letters.
    pub fn skip(self, len: u32) -> Self {
        Word {
            free: self.free >> len,
            len: self.len - len,
        }
    }

    /// This word and then `rest`, which must fit.
    pub fn join(self, rest: Word) -> Self {
        Word {
            free: self.free | rest.free << self.len,
            len: self.len + rest.len,
        }
    }

    /// This word and then `rest`.
    pub fn then(self, rest: Word) -> Result<Self, Undecided> {
        if self.len + rest.len > Word::LONGEST {
            return Err(Undecided::TooLarge("the automaton needs too long a board"));
        }
        Ok(self.join(rest))
    }

    /// The position after `step`, if that is legal.
    pub fn play(self, step: i64) -> Option<Self> {
        let place = (step as i32).rem_euclid(self.len as i32 + 1) as u32;
        (place > 0 && self.letter(place - 1) == 1).then(|| Word {
            free: self.free >> place | self.take(place - 1).free << (self.len + 1 - place),
            len: self.len,
        })
    }

    /// Whether `automaton` says anything of the word.
    pub fn is_in(self, automaton: &Automaton) -> bool {
        automaton.say(self.run(automaton, 0)) != UNKNOWN
    }

    /// Where `automaton` gets to from `state` by reading the word.
    pub fn run(self, automaton: &Automaton, state: State) -> State {
        (0..self.len).fold(state, |state, at| automaton.step(state, self.letter(at)))
    }
}
