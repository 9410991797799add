//! The answers for a whole region of positions.

use std::iter::zip;

use super::grundy::GrundyValues;
use super::outcomes::Outcomes;
use super::{HeapGame, HeapRules, Heaps, TOO_MANY_HEAPS};
use crate::{Answer, Budget, Outcome, Question, Undecided};

/// The answers to one question for every position under a corner.
///
/// Outcomes take four bytes for each choice of all heaps but the largest, and in m-Modular Nim
/// the cost stops growing at a size that depends on m alone. Grundy values take four bytes for
/// each position. The memory stays reserved from the budget until the sieve is dropped.
#[derive(Debug)]
pub struct Sieve {
    heaps: usize,
    corner: Heaps,
    most_tokens: u64,
    answers: Answers,
}

#[derive(Debug)]
enum Answers {
    Outcomes(Outcomes),
    Grundy(GrundyValues),
}

impl Sieve {
    /// Covers at least every position whose sorted heaps are at most the sorted `corner`, heap by
    /// heap. Under [`HeapRules::Extended`] their sum must also be within the totals' bound, which
    /// may be less than the corner's sum.
    pub fn new(
        rules: &HeapRules,
        corner: &[u64],
        question: Question,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let heaps = corner.len();
        let corner = sorted_corner(rules, corner)?;
        let answers = match question {
            Question::Outcome(convention) => {
                Answers::Outcomes(Outcomes::new(rules, &corner, convention, budget)?)
            }
            Question::Grundy => Answers::Grundy(GrundyValues::new(rules, &corner, budget)?),
        };
        Ok(Sieve {
            heaps,
            corner,
            most_tokens: rules.most_tokens(),
            answers,
        })
    }

    /// The answer for these heaps, in any order. It is `None` outside the region, and for another
    /// number of heaps than the corner's.
    #[inline]
    pub fn answer(&self, heaps: &[u64]) -> Option<Answer> {
        if heaps.len() != self.heaps {
            return None;
        }
        if heaps.len() == self.corner.len() && heaps.is_sorted() {
            return self.answer_in_order(heaps);
        }
        let mut sorted = [0; HeapGame::MAX_HEAPS];
        let sorted = &mut sorted[..self.corner.len()];
        zip(&mut *sorted, heaps).for_each(|(slot, &heap)| *slot = heap);
        sorted.sort_unstable();
        self.answer_in_order(sorted)
    }

    /// The same for heaps that are sorted, and as many as the corner's.
    #[inline(always)]
    fn answer_in_order(&self, sorted: &[u64]) -> Option<Answer> {
        let tokens = sorted
            .iter()
            .fold(0u64, |sum, &heap| sum.saturating_add(heap));
        if tokens > self.most_tokens || zip(sorted, &self.corner).any(|(heap, top)| heap > top) {
            return None;
        }
        Some(match &self.answers {
            Answers::Outcomes(outcomes) if outcomes.is_p(sorted) => Answer::Outcome(Outcome::P),
            Answers::Outcomes(_) => Answer::Outcome(Outcome::N),
            Answers::Grundy(values) => Answer::Grundy(values.get(sorted)),
        })
    }
}

/// The corner as the walk needs it: sorted, with empty heaps in front to make at least two, and
/// no larger than known totals can use.
pub(super) fn sorted_corner(rules: &HeapRules, corner: &[u64]) -> Result<Heaps, Undecided> {
    if corner.len() > HeapGame::MAX_HEAPS {
        return Err(TOO_MANY_HEAPS);
    }
    let mut sorted = Heaps::from_slice(corner);
    sorted.resize(corner.len().max(2), 0);
    sorted.sort_unstable();
    if let HeapRules::Extended(totals) = rules {
        for (heap, at_least_as_large) in zip(sorted.iter_mut().rev(), 1..) {
            *heap = (totals.bound() / at_least_as_large).min(*heap);
        }
    }
    Ok(sorted)
}
