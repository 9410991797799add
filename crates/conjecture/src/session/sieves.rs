//! Heap games are answered by the region: one sieve for each ruleset, number of heaps and question.

use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use modnim_solver::{Answer, Budget, HeapGame, HeapRules, Question, Sieve, Undecided};

pub(super) type Kind = (HeapRules, usize, Question);

pub(super) fn kind(game: &HeapGame, question: Question) -> Kind {
    (game.rules().clone(), game.heaps().len(), question)
}

#[derive(Default)]
pub(super) struct Sieves(HashMap<Kind, Region>);

pub(super) struct Region {
    sieve: Sieve,
    corner: Vec<u64>,
    /// Whether the present batch has used it.
    used: AtomicBool,
}

/// What became of some positions of one kind.
pub(super) enum Sifted {
    Region(Box<Region>),
    Answers(Vec<Result<Answer, Undecided>>),
}

impl Sieves {
    pub(super) fn answer(&self, game: &HeapGame, question: Question) -> Option<Answer> {
        let region = self.0.get(&kind(game, question))?;
        // Writing every time would make the threads fight over the cache line.
        if !region.used.load(Relaxed) {
            region.used.store(true, Relaxed);
        }
        region.sieve.answer(game.heaps())
    }

    pub(super) fn drop_idle(&mut self) {
        self.0
            .retain(|_, region| std::mem::take(region.used.get_mut()));
    }

    /// Drops the sieve of a kind that has been outgrown, and gives its corner.
    pub(super) fn outgrow(&mut self, kind: &Kind) -> Option<Vec<u64>> {
        self.0.remove(kind).map(|region| region.corner)
    }

    pub(super) fn keep(&mut self, kind: Kind, region: Region) {
        self.0.insert(kind, region);
    }
}

/// Answers `games`, by a sieve that is worth keeping if `is_short` finds memory enough for that.
pub(super) fn sift(
    kind: &Kind,
    games: &[HeapGame],
    outgrown: Option<&[u64]>,
    budget: &Budget,
    is_short: impl Fn() -> bool,
) -> Sifted {
    let mut corner = corner(games);
    if let Some(old) = outgrown {
        // Growing the region by a constant factor keeps the number of sieves logarithmic.
        let growing = zip(&corner, old).filter(|(new, old)| new > old).count() as u64;
        for (new, &old) in zip(&mut corner, old) {
            *new = if *new > old {
                old.saturating_add(old / growing).max(*new)
            } else {
                old
            };
        }
        corner.sort_unstable();
    }
    match Sieve::new(&kind.0, &corner, kind.2, budget) {
        Ok(sieve) if is_short() => Sifted::Answers(read(&sieve, games)),
        Ok(sieve) => Sifted::Region(Box::new(Region {
            sieve,
            corner,
            used: true.into(),
        })),
        Err(why) if games.len() == 1 && outgrown.is_none() => Sifted::Answers(vec![Err(why)]),
        Err(_) => Sifted::Answers(in_parts(kind, games, budget)),
    }
}

/// One position that is too large must not take the others with it.
fn in_parts(kind: &Kind, games: &[HeapGame], budget: &Budget) -> Vec<Result<Answer, Undecided>> {
    let sieve = budget
        .check()
        .and_then(|()| Sieve::new(&kind.0, &corner(games), kind.2, budget));
    match sieve {
        Ok(sieve) => read(&sieve, games),
        Err(why) if games.len() == 1 || budget.check().is_err() => vec![Err(why); games.len()],
        Err(_) => {
            let halves = games.chunks(games.len().div_ceil(2));
            halves
                .flat_map(|half| in_parts(kind, half, budget))
                .collect()
        }
    }
}

fn read(sieve: &Sieve, games: &[HeapGame]) -> Vec<Result<Answer, Undecided>> {
    let answer = |game: &HeapGame| {
        sieve
            .answer(game.heaps())
            .expect("a sieve covers its corner")
    };
    games.iter().map(answer).map(Ok).collect()
}

/// The least sorted heaps that are at least the sorted heaps of every game.
fn corner(games: &[HeapGame]) -> Vec<u64> {
    let mut corner = vec![0; games[0].heaps().len()];
    let mut sorted = corner.clone();
    for game in games {
        sorted.copy_from_slice(game.heaps());
        sorted.sort_unstable();
        zip(&mut corner, &sorted).for_each(|(most, &heap)| *most = heap.max(*most));
    }
    corner
}
