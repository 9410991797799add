//! The answers of a game that takes tokens and leaves up to three heaps, from the definition.
//!
//! Most of the work is in splits into two heaps, and most of that can be left out. Give heap n the
//! *colour* of 2·G(n) + (n mod 2): the parity of its binary digits under a mask. Colours add up, so a
//! split of m tokens with the value v has a heap of colour 0 whenever 2v + (m mod 2) has colour 1. Such
//! heaps are *rare* under a good mask, and all splits that have one are tried. Other splits are read
//! only while the least missing value could still come from them. The mask affects nothing but speed.

use crate::claim::{HeapGame, Question};
use crate::error::Result;
use crate::limits::Budget;

/// For each number of heaps left, from 0 to 3, the amounts that may be taken, in increasing order.
pub struct Takes(pub [Vec<usize>; 4]);

impl Takes {
    /// An all-but game has no such list, and gets that of its subtraction game.
    pub fn of(game: &HeapGame) -> Self {
        Self(std::array::from_fn(|heaps| match game {
            HeapGame::Code(digits) => (0..digits.len())
                .filter(|&t| digits[t] >> heaps & 1 == 1)
                .collect(),
            HeapGame::Subtraction(amounts) | HeapGame::AllBut(amounts) => amounts
                .iter()
                .filter(|_| heaps < 2)
                .map(|&a| a as usize)
                .collect(),
        }))
    }

    pub fn most_taken(&self) -> usize {
        self.0.iter().flatten().copied().max().unwrap_or(0)
    }

    pub fn most_heaps(&self) -> usize {
        self.0
            .iter()
            .rposition(|amounts| !amounts.is_empty())
            .unwrap_or(0)
    }

    /// The numbers of tokens that a move from `n` can leave in that many heaps, at least one.
    pub fn left(&self, n: usize, heaps: usize) -> impl Iterator<Item = usize> + Clone {
        self.0[heaps]
            .iter()
            .take_while(move |&&t| t + heaps <= n)
            .map(move |t| n - t)
    }
}

/// The answers for the heaps below `count`. For an outcome, no move splits a heap.
pub fn values(
    takes: &Takes,
    question: Question,
    count: usize,
    mut budget: Budget,
) -> Result<Vec<u32>> {
    budget.take_each(count, 4)?;
    let mut values: Vec<u32> = Vec::with_capacity(count);
    let (mut seen, mut rare) = (vec![false; 2], Rare::default());
    if !takes.0[2].is_empty() {
        budget.take_each(count, 12)?;
    }
    for n in 0..count {
        if n % 64 == 0 || !takes.0[3].is_empty() {
            budget.poll()?;
        }
        seen.fill(false);
        if takes.0[0].binary_search(&n).is_ok() {
            seen[values[0] as usize] = true;
        }
        for m in takes.left(n, 1) {
            seen[values[m] as usize] = true;
        }
        for m in takes.left(n, 3) {
            for a in 1..=m / 3 {
                mark_splits(&values, m - a, a..(m - a) / 2 + 1, values[a], &mut seen);
            }
        }
        let value = match question {
            Question::Normal => seen[0].into(),
            Question::Misere => (seen[0] || !seen[1]).into(),
            Question::Grundy => rare.mex(&values, takes.left(n, 2), &mut seen),
        };
        values.push(value);
        // There is room for the xor of any values, and for one more.
        if 2 * value as usize >= seen.len() {
            budget.take_each(seen.len(), 64)?;
            seen.resize(2 * (value as usize + 1).next_power_of_two(), false);
        }
        if !takes.0[2].is_empty() {
            rare.update(&values, seen.len());
        }
    }
    Ok(values)
}

/// Marks `extra` xor the value of each split of `m` whose first heap is in `firsts`.
fn mark_splits(
    values: &[u32],
    m: usize,
    firsts: std::ops::Range<usize>,
    extra: u32,
    seen: &mut [bool],
) {
    let seconds = values[m + 1 - firsts.end..m + 1 - firsts.start]
        .iter()
        .rev();
    for (first, second) in values[firsts].iter().zip(seconds) {
        seen[(first ^ second ^ extra) as usize] = true;
    }
}

#[derive(Default)]
struct Rare {
    mask: usize,
    /// The heaps of colour 0, but for the empty one, in increasing order.
    heaps: Vec<u32>,
}

impl Rare {
    fn is_rare(&self, value: usize, tokens: usize) -> bool {
        ((2 * value + tokens % 2) & self.mask)
            .count_ones()
            .is_multiple_of(2)
    }

    /// Takes in the last of `values`, which are all below `bound`. The mask is chosen afresh each
    /// time that their number doubles.
    fn update(&mut self, values: &[u32], bound: usize) {
        let mut first = (values.len() - 1).max(1);
        if values.len().is_power_of_two() {
            self.mask = best_mask(values, bound);
            self.heaps.clear();
            first = 1;
        }
        for (n, &value) in values.iter().enumerate().skip(first) {
            if self.is_rare(value as usize, n) {
                self.heaps.push(n as u32);
            }
        }
    }

    /// The least value that is neither `seen` nor that of a split of one of `totals`.
    fn mex(
        &self,
        values: &[u32],
        totals: impl Iterator<Item = usize> + Clone,
        seen: &mut [bool],
    ) -> u32 {
        for m in totals.clone() {
            for &a in self.heaps.iter().take_while(|&&a| (a as usize) < m) {
                seen[(values[a as usize] ^ values[m - a as usize]) as usize] = true;
            }
        }
        let (mut mex, mut first) = (0, 1);
        loop {
            mex += seen[mex..].iter().take_while(|&&seen| seen).count();
            let mut open = totals.clone().filter(|&m| first <= m / 2).peekable();
            if !open.clone().any(|m| self.is_rare(mex, m)) || open.peek().is_none() {
                return mex as u32;
            }
            let end = first + 64;
            for m in open {
                mark_splits(values, m, first..end.min(m / 2 + 1), 0, seen);
            }
            first = end;
        }
    }
}

/// The mask that leaves the fewest heaps rare, by the Walsh–Hadamard transform of their counts.
fn best_mask(values: &[u32], bound: usize) -> usize {
    let mut sums = vec![0i64; 2 * bound];
    for (n, &value) in values.iter().enumerate() {
        sums[2 * value as usize + n % 2] += 1;
    }
    for bit in (0..sums.len().ilog2()).map(|place| 1 << place) {
        for i in (0..sums.len()).filter(|i| i & bit == 0) {
            (sums[i], sums[i + bit]) = (sums[i] + sums[i + bit], sums[i] - sums[i + bit]);
        }
    }
    (0..sums.len()).min_by_key(|&mask| sums[mask]).unwrap_or(0)
}
