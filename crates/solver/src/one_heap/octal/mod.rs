//! Codes that leave at most two heaps, by rare values.
//!
//! A [`Mask`] divides the heaps into common and rare ones, so that two common heaps never add up to a value that
//! would make the heap they came from common. The few pairs with a rare part thus show the least *common* value that
//! is missing. That is the heap's value, provided that each rare value below it belongs to some option, and one
//! witness is enough for each.
//!
//! Soon after a rare heap, the witnesses are found at once. Later the next values are taken on trial and confirmed
//! together, and dropped from the first that fails. Any mask gives the right values; a good one gives them sooner.

mod marks;
mod mask;
mod witnesses;

use std::ops::Range;

use rayon::prelude::*;

use super::Code;
use crate::vector::Instructions;
use crate::{Budget, Undecided};
use marks::{Rare, TILE};
use mask::Mask;
use witnesses::{Known, LANES, Witnesses};

pub(super) const TOO_LARGE: Undecided =
    Undecided::TooLarge("a game that splits heaps has Grundy values of at most 65,535");

/// The heaps whose pairs with a distant rare part are shared among the threads at once.
const BLOCK: usize = 256;

/// Fewer distant rare heaps than this are not worth waking a thread for.
const RARE_FOR_THREADS: usize = 192;

/// With fewer than this, the witnesses are not worth it either.
const RARE_FOR_A_LOOK_AHEAD: usize = 512;

#[derive(Debug)]
pub(super) struct Octal {
    code: Code,
    leave_one: Vec<usize>,
    /// Not empty.
    leave_two: Vec<usize>,
    /// The values again, in half the room.
    short: Vec<u16>,
    mask: Mask,
    /// The number of values at which the mask is chosen again.
    mask_due: usize,
    /// In order, and without the empty heap.
    rare: Vec<Rare>,
    /// The last heap that was rare when it was computed, or that failed its trial.
    last_surprise: usize,
    witnesses: Witnesses,
    /// The pairs with a rare part that it has read.
    pub work: u64,
}

impl Octal {
    pub fn new(code: &Code) -> Self {
        let leave_two = code.amounts_leaving(2);
        Octal {
            code: code.clone(),
            leave_one: code.amounts_leaving(1),
            mask: Mask::choose(&[], &leave_two),
            leave_two,
            short: Vec::new(),
            mask_due: 0,
            rare: Vec::new(),
            last_surprise: 0,
            witnesses: Witnesses::default(),
            work: 0,
        }
    }

    /// About what it keeps for `len` heaps, with the working space of one call.
    pub fn bytes(&self, len: usize) -> usize {
        let witnesses = self.witnesses.bytes(&self.mask, len);
        let sets = (3 * BLOCK + 8 * TILE) * self.mask.words() * size_of::<u64>();
        len.saturating_mul(size_of::<u16>()) + size_of_val(&self.rare[..]) + witnesses + sets
    }

    /// Adds values, up to `len` in all, or learns that the next one needs more care.
    pub fn advance(
        &mut self,
        values: &mut Vec<u32>,
        len: usize,
        with: Instructions,
        budget: &Budget,
    ) -> Result<(), Undecided> {
        let start = values.len();
        if self.short.len() < start || start >= self.mask_due {
            self.choose_mask(values);
        }
        // Trials start beyond the heaps that can be taken whole, and grow while they succeed.
        let quiet = start.saturating_sub(self.last_surprise.max(Code::MAX_PLACES));
        let trial = (quiet / 2)
            .min(Witnesses::most_heaps(&self.mask))
            .min(len - start)
            / LANES
            * LANES;
        if trial == 0 {
            let end = len.min(start + BLOCK).min(self.mask_due);
            return self.compute(values, end, false, with, budget);
        }
        let result = self.compute(values, start + trial, true, with, budget);
        let confirmed = self.confirm(start, with);
        values.truncate(confirmed);
        self.short.truncate(confirmed);
        if confirmed < start + trial {
            self.last_surprise = confirmed;
        }
        result
    }

    fn choose_mask(&mut self, values: &[u32]) {
        let unread = &values[self.short.len()..];
        self.short.extend(unread.iter().map(|&value| value as u16));
        self.mask = Mask::choose(&self.short, &self.leave_two);
        self.mask_due = values.len() + values.len() / 3 + 32;
        let heaps = self.short.iter().enumerate().skip(1);
        let rare = heaps.filter(|&(heap, &value)| !self.mask.is_common(heap, value.into()));
        self.rare = rare.map(|(heap, &value)| Rare::new(heap, value)).collect();
    }

    /// Adds values up to `end`, or until one is too large for the mask. On trial, it takes each witness for granted.
    fn compute(
        &mut self,
        values: &mut Vec<u32>,
        end: usize,
        on_trial: bool,
        with: Instructions,
        budget: &Budget,
    ) -> Result<(), Undecided> {
        let words = self.mask.words();
        let (least, most) = (self.leave_two[0], self.leave_two[self.leave_two.len() - 1]);
        // From the total `base` on, the values of the pairs that have a rare part.
        let mut sets = Vec::new();
        let mut base = values.len().saturating_sub(most);
        let mut seen = vec![0; words];
        let mut scratch = Vec::new();
        let (mut total, last) = (base, end.saturating_sub(least));
        while values.len() < end.min(least) {
            // Too small to be split.
            seen.fill(0);
            if !self.add_value(values, &mut seen, on_trial, with)? {
                return Ok(());
            }
        }
        while total < last {
            budget.check()?;
            let stale = (total - base).saturating_sub(most - least);
            sets.drain(..stale * words);
            base += stale;
            let block = total..last.min(total + BLOCK);
            sets.resize(
                (total - base + block.len().next_multiple_of(TILE)) * words,
                0,
            );

            // Rare heaps of at least BLOCK pair with known heaps only, throughout the block.
            let distant = self.rare_from(BLOCK)..self.rare_from(total.max(BLOCK));
            let shared = distant.len() >= RARE_FOR_THREADS && rayon::current_num_threads() > 1;
            if shared {
                let (rare, short) = (&self.rare[distant.clone()], &self.short[..]);
                let tiles = sets[(total - base) * words..].par_chunks_mut(TILE * words);
                tiles.enumerate().with_min_len(2).for_each_init(
                    Vec::new,
                    |scratch, (tile, sets)| {
                        marks::tile(short, [rare, &[]], total + tile * TILE, sets, scratch, with);
                    },
                );
            }
            let (ahead, next) = (
                shared && !on_trial && distant.len() >= RARE_FOR_A_LOOK_AHEAD,
                values.len(),
            );
            let heaps = next..if ahead { block.end + least } else { next };
            let witnessed = self.look_ahead(heaps, &sets, base, with);
            for first in block.clone().step_by(TILE) {
                let near = self.rare_from(TILE);
                let far = near..self.rare_from(first.max(TILE));
                let rare = match shared {
                    true => [
                        &self.rare[near..distant.start],
                        &self.rare[distant.end..far.end],
                    ],
                    false => [&self.rare[far.clone()], &[]],
                };
                let tile = &mut sets[(first - base) * words..][..TILE * words];
                marks::tile(&self.short, rare, first, tile, &mut scratch, with);
                for total in first..block.end.min(first + TILE) {
                    let set = &mut sets[(total - base) * words..][..words];
                    marks::one(&self.short, &self.rare[..near], total, set);
                    marks::one(&self.short, &self.rare[far.end..], total, set);
                    let n = total + least;
                    if n < values.len() {
                        continue;
                    }
                    match witnessed.get((n - next) * words..(n - next + 1) * words) {
                        Some(witnessed) => seen.copy_from_slice(witnessed),
                        None => seen.fill(0),
                    }
                    self.join(n, &sets, base, &mut seen);
                    if !self.add_value(values, &mut seen, on_trial, with)? {
                        return Ok(());
                    }
                }
            }
            total = block.end;
            self.work += (block.len() * self.rare.len()) as u64;
        }
        Ok(())
    }

    /// Adds to `seen` the `sets` of the totals that heap `n` can leave. They start at the total `base`.
    #[inline(always)]
    fn join(&self, n: usize, sets: &[u64], base: usize, seen: &mut [u64]) {
        for total in self.leave_two.iter().filter_map(|&t| n.checked_sub(t)) {
            let set = &sets[(total - base) * seen.len()..][..seen.len()];
            seen.iter_mut()
                .zip(set)
                .for_each(|(seen, word)| *seen |= word);
        }
    }

    /// For each of the next `heaps`, the values in its `sets` so far, and as many of the smaller rare ones as have
    /// a witness among the known heaps. The threads share this, and leave little to find one heap at a time.
    fn look_ahead(
        &self,
        heaps: Range<usize>,
        sets: &[u64],
        base: usize,
        with: Instructions,
    ) -> Vec<u64> {
        let (known, words) = (self.known(), self.mask.words());
        let mut witnessed = vec![0; heaps.len() * words];
        if !heaps.is_empty() {
            let each = witnessed.par_chunks_mut(words).enumerate();
            each.with_min_len(TILE).for_each(|(place, seen)| {
                let n = heaps.start + place;
                self.join(n, sets, base, seen);
                let bound = self.mask.first_common_outside(n, seen);
                known.add_pairs(n, seen, bound, with);
            });
        }
        witnessed
    }

    /// The place in the list of the first rare heap of at least this size.
    fn rare_from(&self, heap: usize) -> usize {
        self.rare.partition_point(|rare| rare.heap() < heap)
    }

    /// Adds the next value, given those of its pairs with a rare part. Says whether the mask can go on.
    #[inline(always)]
    fn add_value(
        &mut self,
        values: &mut Vec<u32>,
        seen: &mut [u64],
        on_trial: bool,
        with: Instructions,
    ) -> Result<bool, Undecided> {
        let n = values.len();
        for value in self.code.unsplit(values) {
            seen[value / 64] |= 1 << (value % 64);
        }
        let mut value = self.mask.first_common_outside(n, seen);
        let beyond = 64 * seen.len();
        if on_trial && value == beyond {
            return Ok(false);
        }
        if !on_trial {
            value = self.known().add_pairs(n, seen, value, with);
        }
        let short = u16::try_from(value).map_err(|_| TOO_LARGE)?;
        values.push(short.into());
        self.short.push(short);
        if value == beyond {
            self.mask_due = 0;
        } else if !on_trial && n > 0 && !self.mask.is_common(n, value) {
            self.rare.push(Rare::new(n, short));
            self.last_surprise = n;
        }
        Ok(value < beyond)
    }

    /// The first heap from `start` on whose value is not confirmed.
    fn confirm(&mut self, start: usize, with: Instructions) -> usize {
        let end = start + (self.short.len() - start) / LANES * LANES;
        let mut witnesses = std::mem::take(&mut self.witnesses);
        let failure = witnesses.first_failure(&self.known(), start..end, with);
        self.witnesses = witnesses;
        failure.unwrap_or(end)
    }

    fn known(&self) -> Known<'_> {
        Known {
            values: &self.short,
            leave_one: &self.leave_one,
            leave_two: &self.leave_two,
            mask: &self.mask,
        }
    }
}
