//! Winning moves, found from the P-positions: a large position has far too many options to list.

use super::outcomes::Outcomes;
use super::resources::{Block, Meter};
use super::sieve::sorted_corner;
use super::{HeapGame, Heaps};
use crate::{Budget, Convention, Reservation, Undecided};

/// Every order of a P-position can be a move, so a dozen heaps can have billions.
const MOST_MOVES: usize = 1_000_000;

pub(super) fn find(
    game: &HeapGame,
    convention: Convention,
    budget: &Budget,
) -> Result<Vec<HeapGame>, Undecided> {
    let heaps = game.heaps();
    let corner = sorted_corner(game.rules(), heaps)?;
    let outcomes = Outcomes::new(game.rules(), &corner, convention, budget)?;
    let mut smallest_first: Vec<usize> = (0..heaps.len()).collect();
    smallest_first.sort_by_key(|&i| heaps[i]);
    let mut found = Found {
        game,
        moves: Block::with_capacity(0, budget)?,
        spilled: budget.reserve(0)?,
        meter: Meter::new(budget),
    };
    for target in outcomes.p_positions() {
        found.meter.spend(heaps.len())?;
        let target = &target[target.len() - heaps.len()..];
        let taken = game.tokens() - target.iter().sum::<u64>();
        let mut left = Heaps::from_slice(heaps);
        if game.rules().allows(taken) {
            found.arrange(&mut left, &smallest_first, target)?;
            continue;
        }
        for i in (0..heaps.len()).filter(|&i| (1..=heaps[i]).contains(&taken)) {
            left[i] -= taken;
            let mut sorted = left.clone();
            sorted.sort_unstable();
            if *sorted == *target {
                found.add(&left)?;
            }
            left[i] += taken;
        }
    }
    found
        .moves
        .sort_unstable_by(|a, b| a.heaps().cmp(b.heaps()));
    Ok(found.moves.into_vec())
}

struct Found<'a> {
    game: &'a HeapGame,
    moves: Block<HeapGame>,
    /// The memory of heaps that do not fit inside their `HeapGame`.
    spilled: Reservation,
    meter: Meter<'a>,
}

impl Found<'_> {
    /// Adds each way to put the sorted `sizes` on the heaps `places` without enlarging one.
    /// Filling the smallest heap first never leads to a dead end.
    fn arrange(
        &mut self,
        left: &mut Heaps,
        places: &[usize],
        sizes: &[u64],
    ) -> Result<(), Undecided> {
        let Some((&place, places)) = places.split_first() else {
            return self.add(left);
        };
        for i in 0..sizes.partition_point(|&size| size <= self.game.heaps()[place]) {
            if i == 0 || sizes[i - 1] < sizes[i] {
                let mut rest = Heaps::from_slice(sizes);
                left[place] = rest.remove(i);
                self.arrange(left, places, &rest)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, left: &Heaps) -> Result<(), Undecided> {
        self.meter.spend(left.len())?;
        if self.moves.len() == MOST_MOVES {
            return Err(Undecided::TooLarge("more than a million winning moves"));
        }
        if left.spilled() {
            // The allocator adds about two words.
            let each = size_of::<u64>() * (left.len() + 2);
            self.spilled.resize(each * (self.moves.len() + 1))?;
        }
        self.moves.push(self.game.with_heaps(left[..].into()))
    }
}
