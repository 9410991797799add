//! The complete, finite list of P-positions of m-Modular Nim.

use std::num::NonZeroU64;

use super::outcomes::Outcomes;
use super::resources::{Block, Meter};
use super::sieve::sorted_corner;
use super::{HeapGame, HeapRules, Heaps, TOO_MANY_HEAPS, reference};
use crate::{Budget, Convention, Question, Undecided};

/// Every P-position of m-Modular Nim on some number of heaps, over all heap sizes.
///
/// ```
/// use modnim_solver::{Budget, Convention, PPositions};
///
/// let list = PPositions::new(2.try_into()?, 2, Convention::Normal, &Budget::default())?;
/// assert_eq!(list.iter().collect::<Vec<_>>(), [[0, 0], [1, 2]]);
/// assert_eq!(list.ordered_count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PPositions {
    heaps: usize,
    /// The positions end to end, as they were found.
    sizes: Block<u64>,
    /// Where each position starts, in lexicographic order.
    starts: Block<usize>,
}

impl PPositions {
    /// Finds them by the sieve.
    pub fn new(
        m: NonZeroU64,
        heaps: usize,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let rules = HeapRules::Modular(m);
        let corner = sorted_corner(&rules, &cube(heaps, u64::MAX)?)?;
        let outcomes = Outcomes::new(&rules, &corner, convention, budget)?;
        PPositions::collect(heaps, outcomes.p_positions(), budget)
    }

    /// Finds them from the definition, in a cube that reaches m past the largest heap B of any
    /// P-position in it.
    ///
    /// There is none outside. A least one would have a heap above B + m. With m fewer in that
    /// heap it is N and not empty, so it has a move to a P-position. That move must lower the
    /// heap, to B at most, and taking m more makes it a move from the larger position too.
    pub fn reference(
        m: NonZeroU64,
        heaps: usize,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let (rules, question) = (HeapRules::Modular(m), Question::Outcome(convention));
        let mut side = m.get();
        loop {
            let table = reference::Table::new(&rules, &cube(heaps, side)?, question, budget)?;
            let needed = table.p_positions().flatten().max().unwrap_or(0) + m.get();
            if needed <= side {
                let sorted = table.p_positions().filter(|heaps| heaps.is_sorted());
                return PPositions::collect(heaps, sorted, budget);
            }
            side = needed;
        }
    }

    /// Keeps the last `heaps` heaps of each position: any others are padding.
    fn collect(
        heaps: usize,
        positions: impl Iterator<Item = Heaps>,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let mut sizes = Block::with_capacity(0, budget)?;
        let mut starts = Block::with_capacity(0, budget)?;
        let mut meter = Meter::new(budget);
        for position in positions {
            meter.spend(heaps)?;
            starts.push(sizes.len())?;
            for &heap in &position[position.len() - heaps..] {
                sizes.push(heap)?;
            }
        }
        starts.sort_unstable_by_key(|&start| &sizes[start..][..heaps]);
        Ok(PPositions {
            heaps,
            sizes,
            starts,
        })
    }

    /// The number of non-decreasing P-positions.
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether there is none, as in misère play with no heaps.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// The position at `index` in the order of [`iter`](Self::iter).
    pub fn get(&self, index: usize) -> Option<&[u64]> {
        self.starts.get(index).map(|&start| self.starting_at(start))
    }

    /// The non-decreasing P-positions, in lexicographic order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u64]> {
        self.starts.iter().map(|&start| self.starting_at(start))
    }

    /// The number of P-positions when the order of the heaps counts.
    pub fn ordered_count(&self) -> u128 {
        let factorial = |n: usize| (1..=n as u64).product::<u64>();
        let orders = |heaps: &[u64]| {
            let runs = heaps.chunk_by(|a, b| a == b);
            factorial(heaps.len()) / runs.map(|run| factorial(run.len())).product::<u64>()
        };
        self.iter().map(|heaps| u128::from(orders(heaps))).sum()
    }

    fn starting_at(&self, start: usize) -> &[u64] {
        &self.sizes[start..][..self.heaps]
    }
}

fn cube(heaps: usize, side: u64) -> Result<Heaps, Undecided> {
    if heaps > HeapGame::MAX_HEAPS {
        return Err(TOO_MANY_HEAPS);
    }
    Ok(Heaps::from_elem(side, heaps))
}
