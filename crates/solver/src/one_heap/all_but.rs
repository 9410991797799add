//! All-but games.
//!
//! Every smaller heap is an option, except one for each excluded amount. So a value is missing from the options
//! only if no heap has it yet, or all that have it are excluded, and counting the heaps of each value tells which.

use super::Amounts;

/// The excluded heaps that one call reads.
const WORK_IN_A_CALL: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct AllBut {
    excluded: Vec<usize>,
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
        let end = len.min(values.len() + WORK_IN_A_CALL.div_ceil(self.excluded.len() + 1));
        let counts = &mut self.counts;
        let mut legal = 0;
        for n in values.len()..end {
            for &value in &values[self.counted..] {
                if value as usize >= counts.len() {
                    counts.resize(value as usize + 1, 0);
                }
                counts[value as usize] += 1;
            }
            self.counted = n;
            while self.excluded.get(legal).is_some_and(|&s| s <= n) {
                legal += 1;
            }
            let barred = self.excluded[..legal].iter().map(|s| values[n - s]);
            let value = if misere {
                let losing = barred.filter(|&value| value == 0).count() as u32;
                u32::from(legal == n || counts[0] > losing)
            } else {
                // A value is the least that its options lack, so none below the largest is unused.
                let mut least = counts.len() as u32;
                for value in barred.clone() {
                    let count = &mut counts[value as usize];
                    *count -= 1;
                    least = least.min(if *count == 0 { value } else { u32::MAX });
                }
                barred.for_each(|value| counts[value as usize] += 1);
                least
            };
            values.push(value);
        }
    }
}
