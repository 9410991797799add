//! One way to go about a claim: numerals and domains, and the best answers found with them.

use std::ops::Range;

use modnim_checker::claim::{Claim, Term};

use super::arena::{Answers, Arena};
use super::automata::{Sample, Set, Stop};
use super::candidates::Reading;
use super::learner::Progress;
use super::modular;
use super::positions::Solver;

/// The steps for making a claim's candidate, and for the first sample that it is held against.
const QUICK: u64 = 20_000_000;

/// A candidate is held against about this many positions before its equation is built.
const FIRST_SAMPLE: u64 = 1024;

/// Where an answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The claim defines it.
    Claim,
    /// It is the finite list of P-positions that the sieve gives for m-Modular Nim.
    Listed,
    /// It was learned from the positions whose numbers are below this one.
    Learned(u64),
}

/// How a group of needs stands.
#[derive(Clone)]
pub struct Standing {
    pub origin: Origin,
    /// The digits of the nearest position at which its equation breaks, if there is one.
    pub broken: Option<usize>,
    pub multiples: Option<u8>,
}

#[derive(Clone)]
pub struct Plan<'a> {
    pub arena: &'a Arena<'a>,
    pub claim: &'a Claim,
    pub domains: Vec<Set>,
    pub measures: Vec<Vec<Term>>,
    pub answers: Answers,
    /// For each group that has answers.
    pub standings: Vec<Standing>,
    /// How far learning has come, for each group.
    pub progress: Vec<Progress>,
    /// The groups before this one have been tried with the claim's candidates.
    read: usize,
}

impl<'a> Plan<'a> {
    pub fn new(arena: &'a Arena<'a>, claim: &'a Claim, domains: Vec<Set>) -> Result<Self, Stop> {
        Ok(Plan {
            arena,
            claim,
            measures: arena.measures(&domains)?,
            answers: vec![None; domains.len()],
            domains,
            standings: Vec::new(),
            progress: vec![Progress::default(); arena.needs.groups.len()],
            read: 0,
        })
    }

    pub fn is_solved(&self) -> bool {
        self.has_answers()
            && self
                .standings
                .iter()
                .all(|standing| standing.broken.is_none())
    }

    pub fn has_answers(&self) -> bool {
        self.standings.len() == self.arena.needs.groups.len()
    }

    /// The equations hold for all numbers below about this one.
    pub fn reach(&self) -> u64 {
        let digits = self
            .standings
            .iter()
            .filter_map(|standing| standing.broken)
            .min();
        digits
            .and_then(|digits| self.arena.sets.system.side(digits))
            .unwrap_or(u64::MAX)
    }

    /// Looks for better answers, and spends about `effort` steps on learning each group.
    pub fn advance(&mut self, effort: u64) -> Result<(), Stop> {
        let work = self.arena.sets.work;
        for index in 0..self.arena.needs.groups.len() {
            let is_solved = |plan: &Self| {
                plan.standings
                    .get(index)
                    .is_some_and(|s| s.broken.is_none())
            };
            if !is_solved(self) && self.read <= index {
                self.read = index + 1;
                work.attempt(u64::MAX, || self.read_off(index))?;
            }
            if !is_solved(self) {
                work.attempt(u64::MAX, || self.learn(index, effort))?;
            }
            if self.standings.len() <= index {
                break;
            }
        }
        Ok(())
    }

    /// Tries the answers that need no learning.
    fn read_off(&mut self, group: usize) -> Result<(), Stop> {
        let (arena, sets) = (self.arena, self.arena.sets);
        let Range { start: need, end } = arena.needs.groups[group];
        if end > need + 1 {
            return Ok(());
        }
        let domain = self.domains[need].clone();
        if let Some(list) = sets
            .work
            .attempt(4 * QUICK, || {
                modular::listed(sets, &arena.needs.all[need], &domain)
            })?
            .flatten()
        {
            return self.offer(group, vec![list], Origin::Listed).map(drop);
        }
        let arity = arena.needs.all[need].arity().max(2) as u32;
        let fits = |&length: &usize| {
            sets.system
                .side(length)
                .and_then(|side| side.checked_pow(arity))
                <= Some(FIRST_SAMPLE)
        };
        let length = match arena.needs.all[need].is_modular() && arity < 6 {
            // The sieve lists only the P-positions, which are few.
            true => sets.system.digits(if arity < 5 { 31 } else { 7 }).len(),
            false => (2..8).take_while(fits).last().unwrap_or(1),
        };
        let (mut sample, mut tried) = (None, Vec::new());
        for reading in [
            Reading::Everywhere,
            Reading::UnderItsHypothesis,
            Reading::InEveryOrder,
        ] {
            let candidate = || arena.candidate(self.claim, reading, need, &self.answers);
            let Some(candidate) = sets.work.attempt(QUICK, candidate)?.flatten() else {
                continue;
            };
            let candidate = sets.and(&candidate, &domain)?;
            if tried.is_empty() {
                sample = sets.work.attempt(QUICK / 16, || {
                    self.samples(need..end, length)?[0].exact(sets)
                })?;
            } else if tried.contains(&candidate) {
                continue;
            }
            tried.push(candidate.clone());
            if let Some(sample) = &sample {
                let differences = sets.and(&sets.differ(sample, &candidate)?, &domain)?;
                if sets
                    .nearest(&differences)
                    .is_some_and(|digits| digits <= length)
                {
                    continue;
                }
            }
            if self.offer(group, vec![candidate], Origin::Claim)? {
                break;
            }
        }
        Ok(())
    }

    pub fn samples(&self, group: Range<usize>, length: usize) -> Result<Vec<Sample>, Stop> {
        let (arena, need) = (self.arena, &self.arena.needs.all[group.start]);
        if need.is_modular() {
            return Ok(vec![modular::sample(
                arena.sets,
                need,
                &self.domains[group.start],
                length,
            )?]);
        }
        let mut solver = Solver::new(arena, group.end, length)?;
        group
            .map(|need| solver.sample(need, &self.domains[need]))
            .collect()
    }

    /// Keeps `guess` for the group if its equation holds further out than that of the answers so
    /// far, and says whether it holds everywhere.
    pub fn offer(&mut self, group: usize, guess: Vec<Set>, origin: Origin) -> Result<bool, Stop> {
        let needs = self.arena.needs.groups[group].clone();
        self.arena.sets.work.spend(1)?;
        let mut answers = self.answers[..needs.start].to_vec();
        answers.extend(guess.into_iter().map(Some));
        answers.resize(self.answers.len(), None);
        let mut standing = Standing {
            origin,
            broken: None,
            multiples: None,
        };
        for need in needs {
            let errors = self.arena.errors(need, &answers, &self.domains[need])?;
            standing.broken = standing
                .broken
                .into_iter()
                .chain(self.arena.sets.nearest(&errors.set))
                .min();
            standing.multiples = errors.multiples;
        }
        let reach = |standing: &Standing| standing.broken.unwrap_or(usize::MAX);
        let solved = standing.broken.is_none();
        if self
            .standings
            .get(group)
            .is_none_or(|old| reach(old) < reach(&standing))
        {
            self.answers = answers;
            self.standings.truncate(group);
            self.standings.push(standing);
            self.read = self.read.min(group + 1);
            self.progress[group + 1..].fill(Progress::default());
        }
        Ok(solved)
    }
}
