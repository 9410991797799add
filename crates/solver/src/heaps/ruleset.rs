//! The heap games as a ruleset. They are answered by the region: one sieve, which is built again,
//! larger, when a position lies outside it.

use std::fmt;
use std::iter::zip;

use super::game::options;
use super::{HeapRules, Sieve};
use crate::ruleset::{Options, Ruleset, Table, write_numbers};
use crate::stop::Stop;
use crate::{Answer, Budget, Question, Undecided};

impl HeapRules {
    /// A number that tells most rules apart.
    pub(crate) fn class(&self) -> u64 {
        match self {
            HeapRules::Nim => 0,
            HeapRules::Modular(m) => m.get(),
            HeapRules::Extended(totals) => {
                (1..=64).fold(0, |bits, t| bits << 1 | u64::from(totals.contains(t)))
            }
        }
    }
}

impl Ruleset for HeapRules {
    fn options(&self, at: &[u64], into: &mut Options, _: &Budget) -> Result<(), Stop> {
        options(self, at).try_for_each(|heaps| into.push([&heaps[..]]))
    }

    fn write(&self, at: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            HeapRules::Nim => f.write_str("nim(")?,
            HeapRules::Modular(m) => write!(f, "modular_nim({m}; ")?,
            HeapRules::Extended(_) => {
                let allowed = self.totals(at.iter().sum()).map(|total| total.to_string());
                let allowed = Vec::from_iter(allowed).join(",");
                write!(f, "extended_nim(t: t in {{{allowed}}}; ")?;
            }
        }
        write_numbers(at, f)?;
        f.write_str(")")
    }

    fn table(&self, _: usize, question: Question) -> Option<Box<dyn Table>> {
        Some(Box::new(Region {
            rules: self.clone(),
            question,
            sieve: None,
        }))
    }
}

struct Region {
    rules: HeapRules,
    question: Question,
    /// With its corner.
    sieve: Option<(Sieve, Vec<u64>)>,
}

impl Table for Region {
    fn get(&self, at: &[u64]) -> Option<Answer> {
        self.sieve.as_ref()?.0.answer(at)
    }

    fn solve(&mut self, positions: &[&[u64]], budget: &Budget) -> Vec<Result<Answer, Stop>> {
        let mut corner = corner(positions);
        let outgrown = self.sieve.take().map(|(_, corner)| corner);
        if let Some(old) = &outgrown {
            // Growing the region by a constant factor keeps the number of sieves logarithmic.
            let growing = zip(&corner, old).filter(|(new, old)| new > old).count() as u64;
            for (new, &old) in zip(&mut corner, old) {
                *new = match *new > old {
                    true => old.saturating_add(old / growing).max(*new),
                    false => old,
                };
            }
            corner.sort_unstable();
        }
        match Sieve::new(&self.rules, &corner, self.question, budget) {
            Ok(sieve) => read(&self.sieve.insert((sieve, corner)).0, positions),
            Err(why) if positions.len() == 1 && outgrown.is_none() => vec![Err(why.into())],
            Err(_) => self.in_parts(positions, budget),
        }
    }
}

impl Region {
    /// One position that is too large must not take the others with it.
    fn in_parts(&self, positions: &[&[u64]], budget: &Budget) -> Vec<Result<Answer, Stop>> {
        let sieve: Result<_, Undecided> = (budget.check())
            .and_then(|()| Sieve::new(&self.rules, &corner(positions), self.question, budget));
        match sieve {
            Ok(sieve) => read(&sieve, positions),
            Err(why) if positions.len() == 1 || budget.check().is_err() => {
                vec![Err(why.into()); positions.len()]
            }
            Err(_) => (positions.chunks(positions.len().div_ceil(2)))
                .flat_map(|half| self.in_parts(half, budget))
                .collect(),
        }
    }
}

fn read(sieve: &Sieve, positions: &[&[u64]]) -> Vec<Result<Answer, Stop>> {
    let answer = |at: &&[u64]| Ok(sieve.answer(at).expect("a sieve covers its corner"));
    positions.iter().map(answer).collect()
}

/// The least sorted heaps that are at least the sorted heaps of every position.
fn corner(positions: &[&[u64]]) -> Vec<u64> {
    let mut corner = vec![0; positions[0].len()];
    let mut sorted = corner.clone();
    for heaps in positions {
        sorted.copy_from_slice(heaps);
        sorted.sort_unstable();
        zip(&mut corner, &sorted).for_each(|(most, &heap)| *most = heap.max(*most));
    }
    corner
}
