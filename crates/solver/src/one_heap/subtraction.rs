//! Subtraction games, and the codes that never split a heap.
//!
//! Heaps that are closer together than the least amount are not options of each other, so they are computed
//! side by side.

use std::ops::Range;

use super::{Amounts, Code};
use crate::vector::Instructions;

/// The heaps in one vector.
const LANES: usize = 8;

/// The options that one call reads.
const WORK_IN_A_CALL: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Subtraction {
    /// The amounts that may be taken from a larger heap, in order.
    amounts: Vec<usize>,
    /// The heaps that may be taken whole, in order, if they are not just the amounts.
    whole: Option<Vec<usize>>,
}

impl Subtraction {
    pub fn of_set(set: &Amounts) -> Self {
        Subtraction {
            amounts: set.as_slice().iter().map(|&s| s as usize).collect(),
            whole: None,
        }
    }

    pub fn of_code(code: &Code) -> Self {
        Subtraction {
            amounts: code.amounts_leaving(1),
            whole: Some(code.amounts_leaving(0)),
        }
    }

    /// A value is at most the number of options.
    pub fn largest_value(&self) -> u32 {
        self.amounts.len() as u32 + u32::from(self.whole.is_some())
    }

    /// Adds values, at least one and up to `len` in all.
    pub fn advance(&self, values: &mut Vec<u32>, len: usize, misere: bool, with: Instructions) {
        let mut n = values.len();
        let end = len.min(n + WORK_IN_A_CALL.div_ceil(self.amounts.len() + 1));
        values.resize(end, 0);
        let cap = if misere { 1 } else { u32::MAX };
        let mut seen = Vec::new();
        while n < end {
            // A code's amount must leave a token, and a set's need not.
            let spare = usize::from(self.whole.is_some());
            let legal = self.amounts.partition_point(|&s| s + spare <= n);
            let (amounts, later) = self.amounts.split_at(legal);
            let whole = self.whole.as_deref().unwrap_or_default();
            // The heaps before `stop` all have the same moves.
            let mut stop = later.first().map_or(end, |&s| end.min(s + spare));
            if whole.last().is_some_and(|&last| n <= last) {
                stop = n + 1;
            }
            let is_whole = whole.binary_search(&n).is_ok();
            if amounts.is_empty() && !is_whole {
                values[n..stop].fill(misere.into());
            } else if is_whole || self.largest_value() >= u32::BITS {
                for n in n..stop {
                    let rests = amounts.iter().map(|s| n - s).chain(is_whole.then_some(0));
                    seen.clear();
                    seen.resize(self.largest_value() as usize + 2, false);
                    rests.for_each(|rest| seen[values[rest] as usize] = true);
                    values[n] = cap.min(seen.iter().take_while(|&&seen| seen).count() as u32);
                }
            } else {
                with.run(
                    #[inline(always)]
                    || match *amounts {
                        [a] => fill(values, n..stop, &[a], cap),
                        [a, b] => fill(values, n..stop, &[a, b], cap),
                        [a, b, c] => fill(values, n..stop, &[a, b, c], cap),
                        _ => fill(values, n..stop, amounts, cap),
                    },
                );
            }
            n = stop;
        }
    }
}

/// Computes `heaps`, from each of which all the `amounts` can be taken. Every value is below 32.
#[inline(always)]
fn fill(values: &mut [u32], heaps: Range<usize>, amounts: &[usize], cap: u32) {
    let mut n = heaps.start;
    while amounts[0] >= LANES && n + LANES <= heaps.end {
        let mut seen = [0u32; LANES];
        for amount in amounts {
            let options = &values[n - amount..][..LANES];
            for lane in 0..LANES {
                seen[lane] |= 1 << (options[lane] % 32);
            }
        }
        values[n..][..LANES].copy_from_slice(&seen.map(|seen| lowest_zero(seen).min(cap)));
        n += LANES;
    }
    for n in n..heaps.end {
        let seen = (amounts.iter()).fold(0u32, |seen, s| seen | 1 << (values[n - s] % 32));
        values[n] = seen.trailing_ones().min(cap);
    }
}

/// `trailing_ones`, which vectors lack, read off the exponent of a power of two as a float.
#[inline(always)]
fn lowest_zero(bits: u32) -> u32 {
    let power = (!bits & bits.wrapping_add(1)).cast_signed() as f32;
    (power.to_bits() >> 23 & 0xFF).wrapping_sub(127)
}
