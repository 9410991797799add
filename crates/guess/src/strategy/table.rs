//! Whether some table, from the answers to a few features to a step, wins on the arena's boards.
//!
//! Which forks a table must get right depends on its other entries. So the games are played out as the
//! entries are settled: a fork that comes up rules out the steps that lose there, and an entry with
//! one step left lets its games go on. When none can, an entry is guessed. A contradiction goes back
//! to the latest guess that had a part in it.

use modnim_solver::Undecided;

use super::arena::{Arena, Fork, Steps};

/// A set of guesses, by their depth.
type Guesses = u128;
/// The most entries of a table, so that each guess has a bit.
pub(super) const MOST_ENTRIES: usize = Guesses::BITS as usize;
/// The work after which one set of features is given up.
const PATIENCE: u64 = 2_000_000;

/// The answers that some game gives, each with the place of the step to play there.
pub(super) type Table = Vec<(Vec<u8>, usize)>;

/// The steps that an entry may still have, and the guesses that ruled the others out.
type Entry = (Steps, Guesses);

struct Met {
    fork: usize,
    entry: usize,
    /// The guesses that lead to it.
    because: Guesses,
}

struct Search<'s, 'a> {
    arena: &'s mut Arena<'a>,
    features: &'s [usize],
    /// The step that is guessed first.
    favourite: usize,
    met: Vec<Met>,
    is_met: &'s mut Vec<bool>,
    deadline: u64,
}

/// An entry whose step is illegal stands for the first legal one.
fn played(fork: &Fork, index: usize) -> usize {
    match fork.legal >> index & 1 {
        1 => index,
        _ => fork.legal.trailing_zeros() as usize,
    }
}

/// A table over the features at these places, for a game with so many `steps`. `scratch` is all false.
pub(super) fn find(
    arena: &mut Arena,
    features: &[usize],
    steps: usize,
    favourite: usize,
    scratch: &mut Vec<bool>,
) -> Result<Option<Table>, Undecided> {
    let size = features
        .iter()
        .map(|&it| arena.features[it].arity())
        .product();
    let mut search = Search {
        deadline: arena.work + PATIENCE,
        arena,
        features,
        favourite,
        met: Vec::new(),
        is_met: scratch,
    };
    for root in search.arena.roots.clone() {
        search.meet(root, 0);
    }
    let open = ((1u16 << steps) - 1) as Steps;
    let entries = search.settle(vec![(open, 0); size], 0, 0);
    let table = entries.map(|entries| {
        let entries = entries.ok()?;
        let row = |entry: usize| {
            let met = search.met.iter().find(|met| met.entry == entry)?;
            let answers = &search.arena.forks[met.fork].answers;
            let answers = features.iter().map(|&it| answers[it]).collect();
            Some((answers, entries[entry].0.trailing_zeros() as usize))
        };
        Some((0..size).filter_map(row).collect())
    });
    search.forget(0);
    table
}

impl Search<'_, '_> {
    fn meet(&mut self, fork: usize, because: Guesses) {
        self.is_met.resize(self.arena.forks.len(), false);
        if !std::mem::replace(&mut self.is_met[fork], true) {
            let answers = &self.arena.forks[fork].answers;
            let entry = self.features.iter().fold(0, |entry, &it| {
                entry * self.arena.features[it].arity() + usize::from(answers[it])
            });
            self.arena.work += 1;
            self.met.push(Met {
                fork,
                entry,
                because,
            });
        }
    }

    fn forget(&mut self, kept: usize) {
        self.met
            .drain(kept..)
            .for_each(|met| self.is_met[met.fork] = false);
    }

    /// Plays on from those of the forks at `places` that have `entry`, which is down to one step.
    fn play(
        &mut self,
        places: std::ops::Range<usize>,
        entry: usize,
        settled: Entry,
    ) -> Result<(), Undecided> {
        self.arena.work += places.len() as u64 / 16;
        for place in places {
            let Met {
                fork,
                entry: own,
                because,
            } = self.met[place];
            if own == entry {
                let index = played(&self.arena.forks[fork], settled.0.trailing_zeros() as usize);
                for at in 0..self.arena.next(fork, index)?.len() {
                    let next = self.arena.next(fork, index)?[at];
                    self.meet(next, because | settled.1);
                }
            }
        }
        Ok(())
    }

    /// Completes `entries`, which suit the first `done` forks, or gives the guesses that prevent it.
    fn settle(
        &mut self,
        mut entries: Vec<Entry>,
        mut done: usize,
        depth: u32,
    ) -> Result<Result<Vec<Entry>, Guesses>, Undecided> {
        while let Some(&Met {
            fork,
            entry,
            because,
        }) = self.met.get(done)
        {
            if self.arena.work > self.deadline {
                return Ok(Err(0));
            }
            let (fork, (before, blame)) = (&self.arena.forks[fork], entries[entry]);
            let wins = |index: &usize| {
                before >> index & 1 == 1 && fork.winning >> played(fork, *index) & 1 == 1
            };
            let places = 0..(Steps::BITS - before.leading_zeros()) as usize;
            let left: Steps = places.filter(wins).map(|index| 1 << index).sum();
            if left == 0 {
                return Ok(Err(blame | because));
            } else if left != before {
                entries[entry] = (left, blame | because);
            }
            done += 1;
            if left.is_power_of_two() {
                let first = if left == before { done - 1 } else { 0 };
                self.play(first..done, entry, entries[entry])?;
            }
        }
        let mut needed = self.met.iter().map(|met| met.entry);
        let Some(entry) = needed.find(|&entry| !entries[entry].0.is_power_of_two()) else {
            return Ok(Ok(entries));
        };
        let ((open, mut blame), guess) = (entries[entry], 1 << depth);
        let others = (0..Steps::BITS as usize).filter(|&index| index != self.favourite);
        let order = Vec::from_iter([self.favourite].into_iter().chain(others));
        for index in order.into_iter().filter(|index| open >> index & 1 == 1) {
            entries[entry] = (1 << index, guess);
            self.play(0..done, entry, entries[entry])?;
            match self.settle(entries.clone(), done, depth + 1)? {
                Err(guesses) if guesses & guess != 0 => blame |= guesses & !guess,
                result => return Ok(result),
            }
            self.forget(done);
        }
        Ok(Err(blame))
    }
}
