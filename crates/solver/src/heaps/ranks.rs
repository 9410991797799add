//! Numbers the non-decreasing tuples under a corner, without gaps.
//!
//! The order is colexicographic: by the last entry, then by the one before. A tuple therefore
//! comes after every tuple that it exceeds entry by entry, and its rank is a sum of one table
//! entry for each of its places. This is the combinatorial number system, cut off at the corner.

use std::iter::zip;

use super::resources::Block;
use crate::{Budget, Undecided};

const MAX_ENTRY: u64 = 1 << 24;

/// The non-decreasing tuples that are at most a non-decreasing corner, place by place.
#[derive(Debug)]
pub(super) struct Ranks {
    /// `before[i][v]` counts the tuples on places `0..=i` that end below `v`.
    before: Vec<Block<u32>>,
}

impl Ranks {
    pub fn new(corner: &[u64], budget: &Budget) -> Result<Self, Undecided> {
        if corner.iter().any(|&top| top > MAX_ENTRY) {
            return Err(Undecided::TooLarge(
                "the sieve would have to pass heaps of 2^24 tokens",
            ));
        }
        let mut before: Vec<Block<u32>> = Vec::new();
        for &top in corner {
            let mut counts = Block::with_capacity(top as usize + 2, budget)?;
            let mut count = 0u32;
            counts.push(count)?;
            for v in 0..=top as usize {
                let ending_in_v = before.last().map_or(1, |c| c[(v + 1).min(c.len() - 1)]);
                count = count.checked_add(ending_in_v).ok_or(Undecided::TooLarge(
                    "the sieve would need 2^32 entries or more",
                ))?;
                counts.push(count)?;
            }
            before.push(counts);
        }
        Ok(Ranks { before })
    }

    /// The length of the tuples.
    pub fn places(&self) -> usize {
        self.before.len()
    }

    /// The number of tuples on the first `places` places.
    pub fn count(&self, places: usize) -> usize {
        let counts = self.before[..places].last();
        counts.map_or(1, |counts| counts[counts.len() - 1] as usize)
    }

    /// The rank of a tuple among those of its length, which may be less than the corner's.
    #[inline]
    pub fn rank<'a>(&self, tuple: impl IntoIterator<Item = &'a u64>) -> usize {
        zip(&self.before, tuple)
            .map(|(counts, &v)| counts[v as usize] as usize)
            .sum()
    }

    /// How far the rank falls when the entry `v` at `place` becomes `v - 1`.
    #[inline]
    pub fn step(&self, place: usize, v: u64) -> usize {
        let counts = &self.before[place];
        (counts[v as usize] - counts[v as usize - 1]) as usize
    }

    /// Turns a tuple into the next one, and the last into the first.
    #[inline]
    pub fn advance(&self, tuple: &mut [u64]) {
        for (place, counts) in self.before.iter().enumerate() {
            let top = counts.len() as u64 - 2;
            if tuple[place] < tuple.get(place + 1).map_or(top, |&next| next.min(top)) {
                tuple[place] += 1;
                return;
            }
            tuple[place] = 0;
        }
    }
}
