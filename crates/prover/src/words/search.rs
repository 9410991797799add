//! The value of one word, by search.

use foldhash::HashMap;
use modnim_solver::{Budget, Question, Undecided};
use smallvec::SmallVec;

use super::TwoWay;
use super::word::Word;
use crate::automaton::{Automaton, Meter};
use crate::marks::{self, ILLEGAL, Marks, UNKNOWN};

/// The memo starts afresh when it has this many positions.
const REMEMBERED: usize = 3_500_000;

/// A search that remembers positions from one word to the next.
pub struct Search<'a> {
    game: &'a TwoWay,
    positions: &'a Automaton,
    /// A run of this many visited cells cannot be jumped.
    wall: u32,
    /// A word's key is its bits under a leading 1.
    memo: HashMap<[u64; 2], Marks>,
    held: Meter<'a>,
}

impl<'a> Search<'a> {
    pub fn new(
        game: &'a TwoWay,
        positions: &'a Automaton,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        let (forward, back) = game.reach();
        Ok(Search {
            game,
            positions,
            wall: forward.max(back),
            memo: HashMap::default(),
            held: Meter::new(budget)?,
        })
    }

    /// The mark of `word`, which is unknown if it cannot come up in a game.
    pub fn value(&mut self, word: Word) -> Result<Marks, Undecided> {
        if word.is_in(self.positions) {
            self.solve(word)
        } else {
            Ok(UNKNOWN)
        }
    }

    fn solve(&mut self, word: Word) -> Result<Marks, Undecided> {
        let word = self.shortened(self.reachable(word));
        let key = word.free | 1 << word.len;
        let key = [key as u64, (key >> 64) as u64];
        if let Some(&mark) = self.memo.get(&key) {
            return Ok(mark);
        }
        let question = self.game.question;
        let mut moves = SmallVec::<[Marks; 4]>::new();
        for &step in &self.game.steps {
            let mark = word.play(step).map_or(Ok(ILLEGAL), |w| self.solve(w))?;
            moves.push(mark);
            if question != Question::Grundy && mark == marks::value(0) {
                break;
            }
        }
        let mark = marks::rule(question, moves);
        if self.memo.len() == REMEMBERED {
            self.memo.clear();
        }
        self.held.tick(self.memo.len() * 88)?;
        self.memo.insert(key, mark);
        Ok(mark)
    }

    /// The word with every cell that the token cannot reach counted as visited.
    fn reachable(&self, word: Word) -> Word {
        let (size, free) = (word.len + 1, word.free << 1);
        let turn = |&step: &i64| (step as i32).rem_euclid(size as i32) as u32;
        let turns: SmallVec<[u32; 4]> = self.game.steps.iter().map(turn).collect();
        let (mut reached, mut fresh) = (0u128, 1u128);
        while fresh != 0 {
            let moved = |all, turn: &u32| all | fresh << turn | fresh >> (size - turn);
            fresh = turns.iter().fold(0, moved) & free & !reached;
            reached |= fresh;
        }
        Word {
            free: reached >> 1,
            len: word.len,
        }
    }

    /// The word with each wall cut down to the least length that makes it one.
    fn shortened(&self, mut word: Word) -> Word {
        loop {
            let visited = !word.free & ((1 << word.len) - 1);
            let spare = (1..=self.wall).fold(visited, |runs, shift| runs & visited >> shift);
            if spare == 0 {
                return word;
            }
            let from = spare.trailing_zeros();
            let count = (spare >> from).trailing_ones();
            word = word.take(from).join(word.skip(from + count));
        }
    }
}
