//! The P-positions of a region: one [`Walk`], and one number kept for each line.

use std::iter::zip;
use std::num::NonZeroU64;

use super::ranks::Ranks;
use super::resources::Block;
use super::walk::{MAX_CAP, Mark, Walk};
use super::{HeapRules, Heaps};
use crate::{Budget, Convention, Undecided};

const NO_P_POSITION: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Outcomes {
    /// No line of the region that is outside this corner holds a P-position.
    corner: Heaps,
    lines: Ranks,
    /// The last heap of each line's P-position.
    lasts: Block<u32>,
}

impl Outcomes {
    /// Solves the positions under `corner`, which has two or more heaps in non-decreasing order.
    pub fn new(
        rules: &HeapRules,
        corner: &[u64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let (line, top) = (&corner[..corner.len() - 1], corner[corner.len() - 1]);
        let cut_at = |most: u64| -> Heaps { line.iter().map(|&heap| heap.min(most)).collect() };
        let mut most = line[line.len() - 1];
        if let HeapRules::Modular(m) = rules
            && m.get() <= most
        {
            // The bound is at least m - 1. If even that is too large, say so before seeking it.
            Ranks::new(&cut_at(m.get() - 1), budget)?;
            most = second_heap_bound(*m, most, convention, budget)?;
        }
        Outcomes::sieve(rules, cut_at(most), top, convention, budget)
    }

    /// Solves the lines under `corner`, for last heaps up to `top`.
    fn sieve(
        rules: &HeapRules,
        corner: Heaps,
        top: u64,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let lines = Ranks::new(&corner, budget)?;
        let count = lines.count(corner.len());
        // The walk's memory grows with the cap, and P-positions seldom lie far up a line. So
        // start low, and start again with a higher cap only if some line is left open.
        let mut cap = top.min(2 * corner[corner.len() - 1] + 63);
        'again: loop {
            let mut lasts = Block::with_capacity(count, budget)?;
            let mut walk = Walk::new(rules, &corner, &lines, cap, budget)?;
            let mut line = Heaps::from_elem(0, corner.len());
            for rank in 0..count {
                // Misère play differs only in that the empty position is N.
                let from = match (rank, convention) {
                    (0, Convention::Misere) => 1,
                    _ => line[line.len() - 1],
                };
                lasts.push(match walk.visit(&line, from, &[])? {
                    Mark::At(last) => last as u32,
                    Mark::NotUpToCap if cap < top => {
                        if cap == MAX_CAP {
                            return Err(Undecided::TooLarge(
                                "the sieve would have to pass heaps of 2^30 tokens",
                            ));
                        }
                        cap = top.min(2 * cap).min(MAX_CAP);
                        continue 'again;
                    }
                    Mark::Nowhere | Mark::NotUpToCap => NO_P_POSITION,
                })?;
                lines.advance(&mut line);
            }
            drop(walk);
            return Ok(Outcomes {
                corner,
                lines,
                lasts,
            });
        }
    }

    /// Whether a position of the region, in non-decreasing order, is P.
    #[inline]
    pub fn is_p(&self, heaps: &[u64]) -> bool {
        zip(heaps, &self.corner).all(|(heap, top)| heap <= top) && {
            let last = self.lasts[self.lines.rank(heaps)];
            last != NO_P_POSITION && u64::from(last) == heaps[heaps.len() - 1]
        }
    }

    /// The non-decreasing P-positions of the region, in the order of their lines.
    pub fn p_positions(&self) -> impl Iterator<Item = Heaps> {
        let mut line = Heaps::from_elem(0, self.corner.len());
        self.lasts.iter().filter_map(move |&last| {
            let position = (last != NO_P_POSITION)
                .then(|| line.iter().copied().chain([last.into()]).collect());
            self.lines.advance(&mut line);
            position
        })
    }
}

/// A bound on the second largest heap of any P-position of m-Modular Nim, on any number of
/// heaps, or `enough` if that is less.
///
/// Suppose that the two-heap P-positions with both heaps at most h have sums in every class mod
/// m. Empty heaps change nothing, so a position with two heaps above h can move to the one in its
/// own class, and is N. Such an h exists: the P-positions of one class are pairwise incomparable,
/// so there are finitely many, and a position far above them all has only that way to win.
fn second_heap_bound(
    m: NonZeroU64,
    enough: u64,
    convention: Convention,
    budget: &Budget,
) -> Result<u64, Undecided> {
    let mut side = m.get();
    while side < enough {
        let square = Outcomes::sieve(
            &HeapRules::Modular(m),
            [side][..].into(),
            side,
            convention,
            budget,
        )?;
        let mut least = Block::filled(m.get() as usize, 1, u64::MAX, budget)?;
        for heaps in square.p_positions() {
            let least = &mut least[((heaps[0] + heaps[1]) % m) as usize];
            *least = heaps[1].min(*least);
        }
        if let Some(&bound) = least.iter().max().filter(|&&bound| bound <= side) {
            return Ok(bound);
        }
        side *= 2;
    }
    Ok(enough)
}
