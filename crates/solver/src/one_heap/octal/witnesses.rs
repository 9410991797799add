//! Finding an option with a given value.
//!
//! A small part that served one heap serves many others, most of all if the value that its partner needs is a frequent
//! one. So those parts are kept, and each is tried on many neighbouring heaps at once.

use std::ops::Range;

use super::mask::Mask;
use crate::one_heap::vector::Instructions;

/// The neighbouring heaps that are confirmed together.
pub(super) const LANES: usize = 64;

/// The pairs that are compared before looking at the result.
const STRIDE: usize = 128;

/// The most witnesses that are kept for one value.
const KEPT: usize = 512;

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

impl Known<'_> {
    /// The least value below `bound` that is neither in `seen` nor that of a pair left by heap `n`; or else `bound`.
    pub fn first_without_pair(
        &self,
        n: usize,
        seen: &[u64],
        bound: usize,
        with: Instructions,
    ) -> usize {
        with.run(
            #[inline(always)]
            || {
                for (place, &(mut word)) in seen.iter().enumerate() {
                    while word != u64::MAX {
                        let value = 64 * place + word.trailing_ones() as usize;
                        if value >= bound || self.pair(n, value as u16).is_none() {
                            return value.min(bound);
                        }
                        word |= word + 1;
                    }
                }
                bound
            },
        )
    }

    /// Reads the pairs that heap `n` can leave, until one has this value.
    #[inline(always)]
    fn pair(&self, n: usize, value: u16) -> Option<Witness> {
        for from in (1..=n / 2).step_by(STRIDE) {
            for &taken in self.leave_two {
                let total = n.saturating_sub(taken);
                let is_hit = |&part: &usize| self.values[part] ^ self.values[total - part] == value;
                // A stride may run past the middle, where the pairs come again.
                let mut parts = from..(from + STRIDE).min(total);
                if parts.len() == STRIDE {
                    let small = &self.values[from..][..STRIDE];
                    let large = &self.values[total + 1 - parts.end..][..STRIDE];
                    let misses = small
                        .iter()
                        .zip(large.iter().rev())
                        .map(|(a, b)| a ^ b ^ value);
                    if misses.fold(u16::MAX, u16::min) != 0 {
                        continue;
                    }
                }
                if let Some(part) = parts.find(is_hit) {
                    return Some(Witness {
                        back: (taken + part) as u32,
                        partner: self.values[total - part],
                    });
                }
            }
        }
        None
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
            None => self.pair(n, value),
        }
    }
}

/// For each value, the witnesses that have served, with the likeliest first.
#[derive(Debug, Default)]
pub(super) struct Witnesses(Vec<Vec<Witness>>);

impl Witnesses {
    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|list| size_of_val(list) + size_of_val(&list[..]))
            .sum()
    }

    /// The first of `heaps` that has no option with some rare value below its own. They come in whole [`LANES`].
    pub fn first_failure(
        &mut self,
        known: &Known,
        heaps: Range<usize>,
        with: Instructions,
    ) -> Option<usize> {
        self.0.resize(64 * known.mask.words(), Vec::new());
        with.run(
            #[inline(always)]
            || {
                for first in heaps.step_by(LANES) {
                    let lanes = self.confirmed_lanes(known, first);
                    if lanes < LANES {
                        return Some(first + lanes);
                    }
                }
                None
            },
        )
    }

    /// How many heaps in a row, from `first`, have all their witnesses.
    #[inline(always)]
    fn confirmed_lanes(&mut self, known: &Known, first: usize) -> usize {
        let own = &known.values[first..][..LANES];
        let mut confirmed = LANES;
        for value in 0..own.iter().copied().fold(0, u16::max) {
            let is_rare = [first, first + 1].map(|heap| !known.mask.is_common(heap, value.into()));
            if is_rare == [false; 2] {
                continue;
            }
            // A lane is zero once it needs nothing more.
            let mut open = [0u16; LANES];
            for lane in 0..LANES {
                open[lane] = u16::from(is_rare[lane % 2] & (own[lane] > value));
            }
            let list = &mut self.0[usize::from(value)];
            for some in list.chunks(8) {
                for &witness in some {
                    close(&mut open, known.values, first, witness);
                }
                if open.iter().fold(0, |any, lane| any | lane) == 0 {
                    break;
                }
            }
            if open.iter().fold(0, |any, lane| any | lane) == 0 {
                continue;
            }
            let mut open = open;
            for lane in 0..confirmed {
                if open[lane] == 0 {
                    continue;
                }
                let Some(witness) = known.option(first + lane, value) else {
                    confirmed = lane;
                    break;
                };
                close(&mut open, known.values, first, witness);
                let frequency = |witness: &Witness| known.mask.frequency(witness.partner);
                list.truncate(KEPT - 1);
                list.insert(
                    list.partition_point(|kept| frequency(kept) > frequency(&witness)),
                    witness,
                );
            }
        }
        confirmed
    }
}

/// Closes the lanes, of the heaps from `first`, that `witness` serves.
#[inline(always)]
fn close(open: &mut [u16; LANES], values: &[u16], first: usize, witness: Witness) {
    if first > witness.back as usize {
        let partners = &values[first - witness.back as usize..][..LANES];
        for lane in 0..LANES {
            open[lane] = open[lane].min(partners[lane] ^ witness.partner);
        }
    }
}
