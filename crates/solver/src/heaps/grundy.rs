//! The Grundy values of a region, one value at a time.
//!
//! A position has the value g exactly when it has no smaller value and no option of value g. So
//! a [`Walk`] that skips the positions with smaller values marks those with the value g.

use super::ranks::Ranks;
use super::resources::Block;
use super::walk::{Mark, Walk};
use super::{HeapRules, Heaps};
use crate::{Budget, Undecided};

#[derive(Debug)]
pub(super) struct GrundyValues {
    positions: Ranks,
    values: Block<u32>,
}

impl GrundyValues {
    /// Solves the positions under `corner`, which has two or more heaps in non-decreasing order.
    pub fn new(rules: &HeapRules, corner: &[u64], budget: &Budget) -> Result<Self, Undecided> {
        let places = corner.len() - 1;
        let positions = Ranks::new(corner, budget)?;
        let lines = Ranks::new(&corner[..places], budget)?;
        let (count, words) = (lines.count(places), corner[places] as usize / 64 + 1);
        let mut values = Block::filled(positions.count(corner.len()), 1, 0, budget)?;
        // For each line, the last heaps that have a value, and a heap below which all have one.
        let mut valued = Block::filled(count, words, 0u64, budget)?;
        let mut valued_below = Block::filled(count, 1, 0u64, budget)?;
        let mut walk = Walk::new(rules, &corner[..places], &lines, corner[places], budget)?;
        let mut line = Heaps::from_elem(0, places);
        for value in 0.. {
            let mut occurs = false;
            for (set, from) in valued.chunks_exact_mut(words).zip(valued_below.iter_mut()) {
                *from = line[places - 1].max(*from);
                while *from <= corner[places] && set[*from as usize / 64] >> (*from % 64) & 1 == 1 {
                    *from += 1;
                }
                if let Mark::At(last) = walk.visit(&line, *from, set)? {
                    set[last as usize / 64] |= 1 << (last % 64);
                    values[positions.rank(line.iter().chain([&last]))] = value;
                    occurs = true;
                }
                lines.advance(&mut line);
            }
            // A position with a larger value would have an option with this one.
            if !occurs {
                break;
            }
            walk.clear();
        }
        Ok(GrundyValues { positions, values })
    }

    /// The value of a position of the region, in non-decreasing order.
    #[inline]
    pub fn get(&self, heaps: &[u64]) -> u32 {
        self.values[self.positions.rank(heaps)]
    }
}
