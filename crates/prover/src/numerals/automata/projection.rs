//! Quantifiers, by the subset construction.

use super::simulation::Simulation;
use super::{DEAD, Set, Sets, Stop, Track};

impl Sets<'_> {
    /// The tuples that are in `set` for some numbers on the tracks `hidden`.
    pub fn exists(self, set: &Set, hidden: &[Track]) -> Result<Set, Stop> {
        let count = set.tracks.len();
        let kept: Vec<usize> = (0..count)
            .filter(|&l| !hidden.contains(&set.tracks[l]))
            .collect();
        if kept.len() == count {
            return Ok(set.clone());
        } else if kept.is_empty() {
            return self.truth(!set.is_empty());
        }
        // Most projections are small. Comparing all pairs of states pays only for the others.
        let pairs: usize = set
            .table
            .layers
            .iter()
            .map(|layer| layer.len().pow(2))
            .sum();
        let patience = (pairs / 32 + 64 * set.size()) as u64;
        match self
            .work
            .attempt(patience, || self.subsets(set, &kept, None))?
        {
            Some(done) => Ok(done),
            None => self.subsets(set, &kept, Some(&Simulation::new(self, set, &kept)?)),
        }
    }

    /// The subset construction. The layers `kept` are read, and the others guessed.
    fn subsets(
        self,
        set: &Set,
        kept: &[usize],
        simulation: Option<&Simulation>,
    ) -> Result<Set, Stop> {
        let (count, radix) = (set.tracks.len(), self.system.radix());
        let tracks: Vec<Track> = kept.iter().map(|&layer| set.tracks[layer]).collect();
        let widest = set.table.layers.iter().map(Vec::len).max().unwrap_or(0);
        let mut seen = vec![false; widest / radix];
        let mut advance =
            |layer, digits: std::ops::Range<usize>, from: &[u32], to: &mut Vec<u32>| {
                to.clear();
                seen[DEAD as usize] = true;
                for &state in from {
                    for digit in digits.clone() {
                        let next = set.next(layer, state, digit);
                        if !std::mem::replace(&mut seen[next as usize], true) {
                            to.push(next);
                        }
                    }
                }
                for &state in to.iter() {
                    seen[state as usize] = false;
                }
            };
        let (mut ready, mut spare) = (Vec::new(), Vec::new());
        let mut step = |index: usize, state: &[u32], digit: usize, next: &mut Vec<u32>| {
            if digit == 0 {
                ready.clear();
                ready.extend_from_slice(state);
                for layer in index.checked_sub(1).map_or(0, |last| kept[last] + 1)..kept[index] {
                    advance(layer, 0..radix, &ready, &mut spare);
                    std::mem::swap(&mut ready, &mut spare);
                }
            }
            advance(kept[index], digit..digit + 1, &ready, next);
            if index + 1 == kept.len() {
                for layer in kept[index] + 1..count {
                    advance(layer, 0..radix, next, &mut spare);
                    std::mem::swap(next, &mut spare);
                }
            }
            next.sort_unstable();
        };
        // The hidden numbers may be longer than the others, so start after any leading zeros.
        // Zeros on every track keep the start, so the sets only grow.
        let mut start: Vec<u32> = (!set.is_empty()).then_some(1).into_iter().collect();
        loop {
            let (mut state, mut next) = (start.clone(), Vec::new());
            for index in 0..kept.len() {
                step(index, &state, 0, &mut next);
                std::mem::swap(&mut state, &mut next);
            }
            self.work.spend(count * state.len())?;
            if std::mem::replace(&mut start, state).len() == start.len() {
                break;
            }
        }
        let pruned = |index: usize, state: &[u32], digit, next: &mut Vec<u32>| {
            step(index, state, digit, next);
            if let Some(simulation) = simulation {
                simulation.prune(
                    if index + 1 == kept.len() {
                        0
                    } else {
                        kept[index] + 1
                    },
                    next,
                );
            }
        };
        let accepts = |states: &[u32]| states.iter().any(|&state| set.accepts(state));
        self.unfold(tracks, &start, pruned, accepts)
    }
}

#[cfg(test)]
mod tests {
    use modnim_solver::Budget;

    use super::super::{Relation, System, Work};
    use super::*;

    #[test]
    fn dropping_covered_states_changes_no_projection() -> Result<(), Stop> {
        let budget = Budget::default();
        let work = &Work::new(&budget, u64::MAX);
        let mut seed = 1u64;
        let mut small = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            (seed >> 40) as i64 % 7 - 3
        };
        let (mut widest, mut saved) = (0, 0);
        for system in [System::Base(2), System::Base(3), System::Fibonacci].repeat(8) {
            let sets = Sets { system, work };
            let mut set = sets.truth(true)?;
            for relation in [
                Relation::NotNegative,
                Relation::NotNegative,
                Relation::MultipleOf(2),
            ] {
                let terms = [(0, small()), (1, small()), (2, small())];
                set = sets.and(&set, &sets.linear(&terms, small(), relation)?)?;
            }
            widest = widest.max(set.states());
            for kept in [&[0, 1][..], &[0, 2], &[1, 2], &[1]] {
                let (simulation, start) = (Simulation::new(sets, &set, kept)?, work.spent());
                let pruned = sets.subsets(&set, kept, Some(&simulation))?;
                let cost = work.spent() - start;
                if let Some(plain) = work.attempt(300_000, || sets.subsets(&set, kept, None))? {
                    assert_eq!(pruned, plain);
                    saved += usize::from(2 * cost < work.spent() - start);
                }
            }
        }
        assert!(
            widest > 128 && saved > 20,
            "{widest} states; {saved} times cheaper"
        );
        Ok(())
    }
}
