//! All-but games.
//!
//! Every smaller heap is an option, except one for each excluded amount. So a value is missing from the options
//! only if no heap has it yet, or all that have it are excluded, and counting the heaps of each value tells which.
//! No value below the largest is unused, since each is the least that some options lack.

use super::Amounts;

/// The excluded heaps that one call reads.
const WORK_IN_A_CALL: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct AllBut {
    pub excluded: Vec<usize>,
    /// How many of the first `counted` heaps have each value.
    counts: Vec<u32>,
    counted: usize,
}

impl AllBut {
    pub fn new(set: &Amounts) -> Self {
        AllBut {
            excluded: set.as_slice().iter().map(|&s| s as usize).collect(),
            counts: Vec::new(),
            counted: 0,
        }
    }

    /// The most that it keeps for `len` heaps.
    pub fn bytes(len: usize) -> usize {
        len.saturating_mul(size_of::<u32>())
    }

    /// Adds values, at least one and up to `len` in all.
    pub fn advance(&mut self, values: &mut Vec<u32>, len: usize, misere: bool) {
        let counts = &mut self.counts;
        values[self.counted..]
            .iter()
            .for_each(|&value| count(counts, value));
        let n = values.len();
        let (excluded, later) = self
            .excluded
            .split_at(self.excluded.partition_point(|&s| s <= n));
        let end = len.min(n + WORK_IN_A_CALL.div_ceil(excluded.len() + 1));
        let end = later.first().map_or(end, |&s| end.min(s));
        match *excluded {
            _ if misere => fill(values, counts, end, |values, counts| {
                outcome(values, counts, excluded)
            }),
            [a] => fill(values, counts, end, |values, counts| {
                by_comparing(values, counts, [a])
            }),
            [a, b] => fill(values, counts, end, |values, counts| {
                by_comparing(values, counts, [a, b])
            }),
            [a, b, c] => fill(values, counts, end, |values, counts| {
                by_comparing(values, counts, [a, b, c])
            }),
            _ => fill(values, counts, end, |values, counts| {
                by_counting(values, counts, excluded)
            }),
        }
        self.counted = end;
    }
}

fn fill(
    values: &mut Vec<u32>,
    counts: &mut Vec<u32>,
    end: usize,
    next: impl Fn(&[u32], &mut [u32]) -> u32,
) {
    for _ in values.len()..end {
        let value = next(values, counts);
        count(counts, value);
        values.push(value);
    }
}

#[inline(always)]
fn count(counts: &mut Vec<u32>, value: u32) {
    while counts.len() <= value as usize {
        counts.push(0);
    }
    counts[value as usize] += 1;
}

/// The misère outcome of the next heap.
fn outcome(values: &[u32], counts: &[u32], excluded: &[usize]) -> u32 {
    let n = values.len();
    let losing = excluded.iter().filter(|&s| values[n - s] == 0).count();
    u32::from(excluded.len() == n || counts[0] as usize > losing)
}

/// The Grundy value of the next heap.
fn by_counting(values: &[u32], counts: &mut [u32], excluded: &[usize]) -> u32 {
    let barred = excluded.iter().map(|s| values[values.len() - s]);
    let mut least = counts.len() as u32;
    for value in barred.clone() {
        let count = &mut counts[value as usize];
        *count -= 1;
        least = least.min(if *count == 0 { value } else { u32::MAX });
    }
    barred.for_each(|value| counts[value as usize] += 1);
    least
}

/// The same, and quicker for a few amounts because it writes nothing.
#[inline(always)]
fn by_comparing<const K: usize>(values: &[u32], counts: &[u32], excluded: [usize; K]) -> u32 {
    let mut barred = [0; K];
    for i in 0..K {
        barred[i] = values[values.len() - excluded[i]];
    }
    let mut least = counts.len() as u32;
    for value in barred {
        let times = barred.iter().filter(|&&other| other == value).count();
        if counts[value as usize] as usize == times {
            least = least.min(value);
        }
    }
    least
}
