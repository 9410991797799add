//! A position with its rules, and its moves.

use std::iter::{successors, zip};

use super::{HeapRules, Heaps, Sieve, reference, winning_moves};
use crate::{Answer, Budget, Convention, Question, Undecided};

/// Why heaps and rules do not make a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeapError {
    /// There are more than [`HeapGame::MAX_HEAPS`] heaps.
    #[error("a game has at most {} heaps", HeapGame::MAX_HEAPS)]
    TooManyHeaps,
    /// The number of tokens does not fit in a `u64`.
    #[error("the heaps hold 2^64 tokens or more")]
    TooManyTokens,
    /// The [`Totals`](super::Totals) do not say what may be taken from so many tokens.
    #[error("the heaps hold {tokens} tokens, but the totals are known only up to {bound}")]
    TotalsTooShort {
        /// The sum of the heaps.
        tokens: u64,
        /// The largest total that is known.
        bound: u64,
    },
}

/// A position of a heap game.
///
/// ```
/// use modnim_solver::{Budget, Convention, HeapGame, HeapRules};
///
/// let game = HeapGame::new(HeapRules::Modular(3.try_into()?), [4, 4])?;
/// let moves = game.winning_moves(Convention::Normal, &Budget::default())?;
/// assert_eq!(moves.len(), 1);
/// assert_eq!(moves[0].heaps(), [1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeapGame {
    rules: HeapRules,
    heaps: Heaps,
}

impl HeapGame {
    /// The most heaps that a game may have.
    pub const MAX_HEAPS: usize = 16;

    /// The position with these heaps, kept in the order given. Heaps may be empty.
    pub fn new(rules: HeapRules, heaps: impl IntoIterator<Item = u64>) -> Result<Self, HeapError> {
        let heaps: Heaps = heaps.into_iter().take(Self::MAX_HEAPS + 1).collect();
        if heaps.len() > Self::MAX_HEAPS {
            return Err(HeapError::TooManyHeaps);
        }
        let tokens = (heaps.iter())
            .try_fold(0u64, |sum, &heap| sum.checked_add(heap))
            .ok_or(HeapError::TooManyTokens)?;
        let bound = rules.most_tokens();
        if tokens > bound {
            return Err(HeapError::TotalsTooShort { tokens, bound });
        }
        Ok(HeapGame { rules, heaps })
    }

    /// The rules.
    pub fn rules(&self) -> &HeapRules {
        &self.rules
    }

    /// The heap sizes, in the order given.
    pub fn heaps(&self) -> &[u64] {
        &self.heaps
    }

    /// Whether one move leaves the heaps `to`, in the same order.
    pub fn is_move(&self, to: &[u64]) -> bool {
        let pairs = || zip(&self.heaps, to);
        to.len() == self.heaps.len()
            && pairs().all(|(from, to)| to <= from)
            && (pairs().filter(|(from, to)| to < from).count() == 1
                || self.rules.allows(pairs().map(|(from, to)| from - to).sum()))
    }

    /// The positions one move away, each once.
    pub fn options(&self) -> impl Iterator<Item = HeapGame> + '_ {
        options(&self.rules, &self.heaps).map(|heaps| self.with_heaps(heaps))
    }

    /// Answers by a [`Sieve`]. For many positions, build one sieve and ask it.
    pub fn solve(&self, question: Question, budget: &Budget) -> Result<Answer, Undecided> {
        let sieve = Sieve::new(&self.rules, &self.heaps, question, budget)?;
        let answer = sieve.answer(&self.heaps);
        Ok(answer.expect("a sieve covers its corner"))
    }

    /// Answers from the definition alone, listing the options of every smaller position.
    pub fn reference(&self, question: Question, budget: &Budget) -> Result<Answer, Undecided> {
        let table = reference::Table::new(&self.rules, &self.heaps, question, budget)?;
        Ok(table.answer(&self.heaps))
    }

    /// The options that are P-positions, in lexicographic order of their heaps. More than a
    /// million are [`Undecided::TooLarge`].
    pub fn winning_moves(
        &self,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Vec<HeapGame>, Undecided> {
        winning_moves::find(self, convention, budget)
    }

    pub(super) fn tokens(&self) -> u64 {
        self.heaps.iter().sum()
    }

    /// The same rules on as many heaps, with no more tokens.
    pub(super) fn with_heaps(&self, heaps: Heaps) -> HeapGame {
        let rules = self.rules.clone();
        HeapGame { rules, heaps }
    }
}

/// The heaps that one move can leave, each once.
pub(super) fn options<'a>(rules: &'a HeapRules, heaps: &'a [u64]) -> impl Iterator<Item = Heaps> {
    let tokens: u64 = heaps.iter().sum();
    let from_one_heap = (0..heaps.len()).flat_map(move |i| {
        (1..=heaps[i]).map(move |taken| {
            let mut left = Heaps::from_slice(heaps);
            left[i] -= taken;
            left
        })
    });
    let from_several = rules
        .totals(tokens)
        .flat_map(move |total| ways_to_leave(tokens - total, heaps))
        .filter(move |left| zip(heaps, left).filter(|(from, to)| to < from).count() > 1);
    // With one heap in play the filter above would search long for nothing.
    let several = heaps.iter().filter(|&&heap| heap > 0).count() > 1;
    from_one_heap.chain(several.then_some(from_several).into_iter().flatten())
}

/// Every way to leave `tokens` tokens in `heaps`, which hold at least that many.
fn ways_to_leave(tokens: u64, heaps: &[u64]) -> impl Iterator<Item = Heaps> {
    let pack_to_the_front = move |left: &mut [u64], mut tokens: u64| {
        for (left, &heap) in zip(left, heaps) {
            *left = heap.min(tokens);
            tokens -= *left;
        }
    };
    let mut first = Heaps::from_slice(heaps);
    pack_to_the_front(&mut first, tokens);
    successors(Some(first), move |left| {
        // Pass one token on to the first heap with room that has tokens before it.
        let mut before = 0;
        let i = (0..heaps.len()).find(|&i| {
            let found = before > 0 && left[i] < heaps[i];
            before += if found { 0 } else { left[i] };
            found
        })?;
        let mut next = left.clone();
        next[i] += 1;
        pack_to_the_front(&mut next[..i], before - 1);
        Some(next)
    })
}
