//! The answers of a game that takes tokens and leaves up to three heaps, from the definition.
//!
//! Most of the work is in splits into two heaps, and most of that can be left out. Give heap n the
//! *colour* of 2·G(n) + (n mod 2): the parity of its binary digits under a mask. Colours add up, so a
//! split of m tokens with the value v has a heap of colour 0 whenever 2v + (m mod 2) has colour 1. Such
//! heaps are *rare* under a good mask, and all splits that have one are tried. Other splits are read
//! only while the least missing value could still come from them. The mask affects nothing but speed.

use std::ops::Range;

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

/// The answers for the heaps below `count`, in a game that never splits a heap.
pub fn without_splits(
    takes: &Takes,
    question: Question,
    count: usize,
    mut budget: Budget,
) -> Result<Vec<u32>> {
    let moves = takes.0[1].len() + 1;
    budget.take_each(count + 2 * moves + 4, 4)?;
    let mut values: Vec<u32> = Vec::with_capacity(count);
    // For each value, the last heap that had an option with it.
    let mut seen = vec![usize::MAX; moves + 2];
    let mut ends = takes.0[0].iter().peekable();
    for n in 0..count {
        if n % 1024 == 0 {
            budget.poll()?;
        }
        if ends.next_if_eq(&&n).is_some() {
            seen[values[0] as usize] = n;
        }
        for m in takes.left(n, 1) {
            seen[values[m] as usize] = n;
        }
        values.push(match question {
            Question::Normal => (seen[0] == n).into(),
            Question::Misere => (seen[0] == n || seen[1] != n).into(),
            Question::Grundy => seen.iter().take_while(|&&last| last == n).count() as u32,
        });
    }
    Ok(values)
}

/// The Grundy values of the heaps below `count`. The `period` affects nothing but speed.
pub fn with_splits(
    takes: &Takes,
    count: usize,
    period: usize,
    mut budget: Budget,
) -> Result<Vec<u32>> {
    budget.take_each(count, 20)?;
    let mut values: Vec<u32> = Vec::with_capacity(count);
    let mut seen = vec![false; 2];
    let mut splits = Splits {
        mask: 0,
        rare: Vec::new(),
        period,
        lucky: vec![1; count.min(1 << 20)],
    };
    for n in 0..count {
        if n % 64 == 0 || !takes.0[3].is_empty() {
            budget.poll()?;
        }
        seen.fill(false);
        seen[0] = takes.0[0].binary_search(&n).is_ok();
        for m in takes.left(n, 1) {
            seen[values[m] as usize] = true;
        }
        for m in takes.left(n, 3) {
            for a in 1..=m / 3 {
                mark_splits(&values, m - a, a..m, values[a], &mut seen);
            }
        }
        let value = splits.mex(&values, takes.left(n, 2), &mut seen);
        values.push(value as u32);
        // There is room for the xor of any values, and for one more.
        if 2 * value >= seen.len() {
            budget.take_each(value, 256)?;
            seen.resize(2 * (value + 1).next_power_of_two(), false);
        }
        splits.update(&values, seen.len());
    }
    Ok(values)
}

/// Marks `extra` xor the value of each split of `m` whose smaller heap is in `smaller`.
fn mark_splits(values: &[u32], m: usize, smaller: Range<usize>, extra: u32, seen: &mut [bool]) {
    let (start, end) = (smaller.start, smaller.end.min(m / 2 + 1));
    if start < end {
        let larger = values[m + 1 - end..=m - start].iter().rev();
        for (a, b) in values[start..end].iter().zip(larger) {
            seen[(a ^ b ^ extra) as usize] = true;
        }
    }
}

/// Splits are read so many at a time.
const BATCH: usize = 32;

struct Splits {
    mask: usize,
    /// The heaps of colour 0, but for the empty one, in increasing order.
    rare: Vec<u32>,
    period: usize,
    /// For a value and a heap mod the period, the batch that last had it. That one is tried first.
    lucky: Vec<u32>,
}

impl Splits {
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
            self.rare.clear();
            first = 1;
        }
        for (n, &value) in values.iter().enumerate().skip(first) {
            if self.is_rare(value as usize, n) {
                self.rare.push(n as u32);
            }
        }
    }

    /// The least value that is neither `seen` nor that of a split of one of `totals`.
    fn mex(
        &mut self,
        values: &[u32],
        totals: impl Iterator<Item = usize> + Clone,
        seen: &mut [bool],
    ) -> usize {
        for m in totals.clone() {
            for &a in self.rare.iter().take_while(|&&a| (a as usize) < m) {
                seen[(values[a as usize] ^ values[m - a as usize]) as usize] = true;
            }
        }
        let read = |batch: usize, seen: &mut [bool]| {
            totals
                .clone()
                .for_each(|m| mark_splits(values, m, batch..batch + BATCH, 0, seen));
        };
        let (last, row) = (values.len() / 2, values.len() % self.period * seen.len());
        // Every split whose smaller heap is below `unread` has been read.
        let (mut mex, mut unread) = (0, 1);
        loop {
            mex += seen[mex..].iter().take_while(|&&seen| seen).count();
            if unread > last || !totals.clone().any(|m| self.is_rare(mex, m)) {
                return mex;
            }
            let place = (row + mex) % self.lucky.len();
            read(self.lucky[place] as usize, seen);
            while !seen[mex] && unread <= last {
                read(unread, seen);
                self.lucky[place] = unread as u32;
                unread += BATCH;
            }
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
