//! Finding an option with a given value.
//!
//! A small part that served one heap serves many others, most of all if the value that its partner needs is a frequent
//! one. So those parts are kept, and each is tried on many neighbouring heaps at once, a bit for each.

use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::mask::Mask;
use crate::vector::Instructions;

/// The neighbouring heaps that are confirmed together.
pub(super) const LANES: usize = 64 * WORDS;
const WORDS: usize = 8;

/// The least that is worth a thread, in heaps times values.
const WORK_FOR_A_THREAD: usize = 1 << 17;

/// The pairs that are compared before looking at the result.
const STRIDE: usize = 256;

/// The most witnesses that are kept for one value.
const KEPT: usize = 4096;

/// A game and its values so far.
pub(super) struct Known<'a> {
    pub values: &'a [u16],
    pub leave_one: &'a [usize],
    pub leave_two: &'a [usize],
    pub mask: &'a Mask,
}

/// Any heap of n > `back` has an option of a certain value if the heap of n − `back` has the value `partner`.
#[derive(Clone, Copy, Debug)]
struct Witness {
    back: u32,
    partner: u16,
}

impl Witness {
    fn serves(self, heap: usize, values: &[u16]) -> bool {
        heap > self.back as usize && values[heap - self.back as usize] == self.partner
    }
}

impl Known<'_> {
    /// Adds to `seen` each value below `bound` of a pair of known heaps that heap `n` can leave. Returns the least
    /// value that is then missing, or `bound` if that is less.
    pub fn add_pairs(&self, n: usize, seen: &mut [u64], bound: usize, with: Instructions) -> usize {
        let mut missing = SmallVec::<[u16; 256]>::new();
        for (place, word) in seen.iter_mut().enumerate().take(bound.div_ceil(64)) {
            let below = u64::MAX >> (64 * (place + 1)).saturating_sub(bound);
            let mut open = !*word & below;
            *word |= below;
            while open != 0 {
                missing.push((64 * place) as u16 + open.trailing_zeros() as u16);
                open &= open - 1;
            }
        }
        let left = with.run(
            #[inline(always)]
            || self.strike_out(n, &mut missing),
        );
        for &value in &missing[..left] {
            seen[usize::from(value) / 64] &= !(1 << (value % 64));
        }
        missing[..left].first().map_or(bound, |&value| value.into())
    }

    /// Moves to the front, in order, those of `missing` that no pair has, and says how many they are.
    #[inline(always)]
    fn strike_out(&self, n: usize, missing: &mut [u16]) -> usize {
        let (mut left, mut sums) = (missing.len(), [0; STRIDE]);
        for read in (0..n / 2).step_by(STRIDE) {
            for &taken in self.leave_two {
                // A stride may run past the middle, where the pairs come again.
                let total = n.saturating_sub(taken);
                let from = (total + 1).saturating_sub(self.values.len()).max(1) + read;
                let count = total.min(self.values.len()).saturating_sub(from);
                if left == 0 {
                    return 0;
                } else if count >= STRIDE {
                    self.add_up(total, from, &mut sums);
                } else if count > 0 {
                    self.add_up(total, from, &mut sums[..count]);
                    let first = sums[0];
                    sums[count..].fill(first);
                } else {
                    continue;
                }
                // No branch depends on what is found, since none could be predicted.
                for place in 0..std::mem::take(&mut left) {
                    let value = missing[place];
                    missing[left] = value;
                    let hits = sums
                        .iter()
                        .fold(0u16, |hits, &sum| hits.wrapping_add((sum == value).into()));
                    left += usize::from(hits == 0);
                }
            }
        }
        left
    }

    /// The values of the pairs with this total whose first parts are the sizes from `from`.
    #[inline(always)]
    fn add_up(&self, total: usize, from: usize, sums: &mut [u16]) {
        let count = sums.len();
        let parts = &self.values[from..][..count];
        let partners = &self.values[total + 1 - from - count..][..count];
        for i in 0..count {
            sums[i] = parts[i] ^ partners[count - 1 - i];
        }
    }

    /// Reads the pairs that heap `n` can leave, until one has this value. Returns the amount that is taken,
    /// and some sizes among which is that of one part.
    #[inline(always)]
    fn pair(&self, n: usize, value: u16) -> Option<(usize, Range<usize>)> {
        for from in (1..=n / 2).step_by(STRIDE) {
            for &taken in self.leave_two {
                // A stride may run past the middle, where the pairs come again.
                let total = n.saturating_sub(taken);
                let parts = total.saturating_sub(from).min(STRIDE);
                let found = match parts {
                    0 => false,
                    STRIDE => self.has_pair(total, from, STRIDE, value),
                    _ => self.has_pair(total, from, parts, value),
                };
                if found {
                    return Some((taken, from..from + parts));
                }
            }
        }
        None
    }

    /// Whether a pair with this total has this value and a part among the `count` sizes from `from`.
    #[inline(always)]
    fn has_pair(&self, total: usize, from: usize, count: usize, value: u16) -> bool {
        let parts = &self.values[from..][..count];
        let partners = &self.values[total + 1 - from - count..][..count];
        let mut least = u16::MAX;
        for i in 0..count {
            least = least.min(parts[i] ^ partners[count - 1 - i] ^ value);
        }
        least == 0
    }

    /// An option of heap `n` with this value. The heap is too large to be taken whole.
    #[inline(always)]
    fn option(&self, n: usize, value: u16) -> Option<Witness> {
        match self
            .leave_one
            .iter()
            .find(|&taken| self.values[n - taken] == value)
        {
            Some(&taken) => Some(Witness {
                back: taken as u32,
                partner: value,
            }),
            None => {
                let (taken, parts) = self.pair(n, value)?;
                let mut witnesses = parts.map(|part| Witness {
                    back: (taken + part) as u32,
                    partner: value ^ self.values[part],
                });
                witnesses.find(|witness| witness.serves(n, self.values))
            }
        }
    }
}

/// For each value, the witnesses that have served, with the likeliest first.
#[derive(Debug, Default)]
pub(super) struct Witnesses(Vec<Vec<Witness>>);

impl Witnesses {
    /// The most heaps to confirm at once, which keeps the rows within a few megabytes.
    pub fn most_heaps(mask: &Mask) -> usize {
        ((1 << 19) / mask.words()).min(1 << 15)
    }

    /// The most that it takes while it confirms heaps below `len`.
    pub fn bytes(&self, mask: &Mask, len: usize) -> usize {
        let lists = self
            .0
            .iter()
            .map(|list| size_of_val(list) + size_of_val(&list[..]));
        lists.sum::<usize>() + 3 * 8 * mask.words() * len.min(Witnesses::most_heaps(mask))
    }

    /// The first of `heaps` that has no option with some rare value below its own. They come in whole [`LANES`].
    pub fn first_failure(
        &mut self,
        known: &Known,
        heaps: Range<usize>,
        with: Instructions,
    ) -> Option<usize> {
        let largest = known.values[heaps.clone()]
            .iter()
            .copied()
            .fold(0, u16::max);
        self.0.resize(self.0.len().max(largest.into()), Vec::new());
        let reach = heaps.len().max(Witnesses::most_heaps(known.mask) / 8);
        let rows = Rows::new(known, heaps.clone(), reach.min(heaps.start - 1));
        let lists = self.0[..largest.into()].par_iter_mut().enumerate();
        let failures = lists
            .with_min_len(WORK_FOR_A_THREAD.div_ceil(heaps.len().max(1)))
            .filter_map(|(value, list)| {
                with.run(
                    #[inline(always)]
                    || {
                        for first in heaps.clone().step_by(LANES) {
                            if let Some(heap) =
                                first_without(value as u16, first, list, &rows, known)
                            {
                                return Some(heap);
                            }
                        }
                        None
                    },
                )
            });
        failures.min()
    }
}

/// The first of the [`LANES`] heaps from `first` that needs a witness for `value` and has none.
#[inline(always)]
fn first_without(
    value: u16,
    first: usize,
    list: &mut Vec<Witness>,
    rows: &Rows,
    known: &Known,
) -> Option<usize> {
    let rare = |lane: usize| u64::from(!known.mask.is_common(first + lane, value.into())) << lane;
    let rare_lanes = (rare(0) | rare(1)) * (u64::MAX / 3);
    let mut open = rows.above(value, first).map(|word| word & rare_lanes);
    let mut all_in_reach = true;
    for some in list.chunks(32) {
        if open.iter().fold(0, |any, word| any | word) == 0 {
            return None;
        }
        all_in_reach &= rows.close(&mut open, first, some);
    }
    while let Some(word) = open.iter().position(|&word| word != 0) {
        let heap = first + 64 * word + open[word].trailing_zeros() as usize;
        open[word] &= open[word] - 1;
        if !all_in_reach
            && list
                .iter()
                .any(|witness| witness.serves(heap, known.values))
        {
            continue;
        }
        let Some(witness) = known.option(heap, value) else {
            return Some(heap);
        };
        all_in_reach &= rows.close(&mut open, first, &[witness]);
        let frequency = |witness: &Witness| known.mask.frequency(witness.partner);
        list.truncate(KEPT - 1);
        let place = list.partition_point(|kept| frequency(kept) > frequency(&witness));
        list.insert(place, witness);
    }
    None
}

/// The latest values as rows of bits, with a column for each heap.
struct Rows {
    /// The heap of the first column. It is not the empty one.
    base: usize,
    /// The words in a row of `equal`.
    width: usize,
    /// For each value, the heaps that have it.
    equal: Vec<u64>,
    /// The heaps to confirm.
    heaps: Range<usize>,
    /// For each value, those of them that have a larger one.
    above: Vec<u64>,
}

impl Rows {
    /// The rows for `heaps`, and for at most `reach` heaps before them.
    fn new(known: &Known, heaps: Range<usize>, reach: usize) -> Rows {
        let (before, own) = (reach / 64, heaps.len() / 64);
        let (base, width) = (heaps.start - 64 * before, before + own.max(WORDS) + 1);
        let values = &known.values[base..heaps.end];
        let count = usize::from(values.iter().copied().fold(0, u16::max)) + 1;
        let mut equal = vec![0; (count + 1) * width];
        for (column, &value) in values.iter().enumerate() {
            equal[usize::from(value) * width + column / 64] |= 1 << (column % 64);
        }
        let mut above = vec![0; count * own];
        for value in (1..count).rev() {
            let (lower, higher) = above[(value - 1) * own..].split_at_mut(own);
            let equal = &equal[value * width + before..];
            for ((lower, higher), equal) in lower.iter_mut().zip(higher).zip(equal) {
                *lower = *higher | equal;
            }
        }
        Rows {
            base,
            width,
            equal,
            heaps,
            above,
        }
    }

    #[inline(always)]
    fn above(&self, value: u16, first: usize) -> [u64; WORDS] {
        let column = usize::from(value) * self.heaps.len() + first - self.heaps.start;
        let words = &self.above[column / 64..][..WORDS];
        std::array::from_fn(|word| words[word])
    }

    /// Takes out of `open` the heaps from `first` that these witnesses serve. Says whether the rows reach far
    /// enough back for all of them.
    #[inline(always)]
    fn close(&self, open: &mut [u64; WORDS], first: usize, witnesses: &[Witness]) -> bool {
        // The last row is empty, and stands in for whatever the others lack.
        let empty = self.equal.len() - self.width;
        let mut all_in_reach = true;
        let mut served = [0; WORDS];
        for witness in witnesses {
            let (column, too_far) = (first - self.base).overflowing_sub(witness.back as usize);
            all_in_reach &= !too_far;
            let start = (usize::from(witness.partner) * self.width + column / 64).min(empty);
            let (words, shift) = (&self.equal[start..][..WORDS + 1], column % 64);
            for i in 0..WORDS {
                served[i] |= words[i] >> shift | words[i + 1] << 1 << (63 - shift);
            }
        }
        for i in 0..WORDS {
            open[i] &= !served[i];
        }
        all_in_reach
    }
}
