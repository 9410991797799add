//! The definition: a position's value from the values of its options, with no use of symmetry.

use std::iter::zip;

use super::game::options;
use super::resources::{Block, Meter};
use super::{HeapRules, Heaps};
use crate::{Answer, Budget, Convention, Outcome, Question, Undecided};

/// The answer for every position that is at most a corner, heap by heap.
pub(super) struct Table {
    corner: Heaps,
    question: Question,
    /// Grundy values, or 0 for P and 1 for N, in lexicographic order of the positions.
    values: Block<u32>,
}

impl Table {
    pub fn new(
        rules: &HeapRules,
        corner: &[u64],
        question: Question,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let len = (corner.iter())
            .try_fold(1u32, |len, &heap| {
                len.checked_mul(u32::try_from(heap).ok()?.checked_add(1)?)
            })
            .ok_or(Undecided::TooLarge(
                "2^32 positions or more for the reference solver",
            ))? as usize;
        let mut table = Table {
            corner: corner.into(),
            question,
            values: Block::with_capacity(len, budget)?,
        };
        // For each Grundy value, the last position that had an option with it.
        let grundy_values = if question == Question::Grundy { len } else { 0 };
        let mut seen_from = Block::filled(grundy_values, 1, u32::MAX, budget)?;
        let mut meter = Meter::new(budget);
        for index in 0..len as u32 {
            let heaps = table.position(index as usize);
            let (mut can_move, mut can_move_to_p) = (false, false);
            meter.spend(1)?;
            for option in options(rules, &heaps) {
                meter.spend(1)?;
                let value = table.value(&option);
                can_move = true;
                if question == Question::Grundy {
                    seen_from[value as usize] = index;
                } else if value == 0 {
                    can_move_to_p = true;
                    break;
                }
            }
            table.values.push(match question {
                Question::Outcome(Convention::Normal) => u32::from(can_move_to_p),
                Question::Outcome(Convention::Misere) => u32::from(can_move_to_p || !can_move),
                Question::Grundy => seen_from.iter().take_while(|&&i| i == index).count() as u32,
            })?;
        }
        Ok(table)
    }

    pub fn answer(&self, heaps: &[u64]) -> Answer {
        match (self.question, self.value(heaps)) {
            (Question::Grundy, value) => Answer::Grundy(value),
            (Question::Outcome(_), 0) => Answer::Outcome(Outcome::P),
            (Question::Outcome(_), _) => Answer::Outcome(Outcome::N),
        }
    }

    /// The P-positions in lexicographic order.
    pub fn p_positions(&self) -> impl Iterator<Item = Heaps> {
        (0..self.values.len())
            .filter(|&index| self.values[index] == 0)
            .map(|index| self.position(index))
    }

    fn value(&self, heaps: &[u64]) -> u32 {
        let index = zip(heaps, &self.corner).fold(0, |index, (heap, top)| index * (top + 1) + heap);
        self.values[index as usize]
    }

    fn position(&self, index: usize) -> Heaps {
        let (mut heaps, mut rest) = (self.corner.clone(), index as u64);
        for heap in heaps.iter_mut().rev() {
            (rest, *heap) = (rest / (*heap + 1), rest % (*heap + 1));
        }
        heaps
    }
}
