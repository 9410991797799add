//! What is proved of one residue class t = q·u + r of the parameter. Every form here is in u.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_integer::gcd;

use super::algebra::{Family, Linear, constant, narrow, times};
use super::format;
use super::game::Game;
use super::mark::Mark;
use super::reduction::{Reduced, reduce, rename};
use super::rules::FIRST_LARGE;
use crate::claim::Question;
use crate::error::{Result, refuse, require};

/// The largest size on which two games are compared by trying every unit.
const MAX_TRIED: i128 = 10_000;

#[derive(Clone, Debug)]
pub enum Class {
    /// Nothing is claimed.
    Open,
    /// The family is a game with fixed steps.
    Game(Arc<Game>, Reduced),
    /// The two families are the same throughout.
    Renaming,
    /// Each of the two families has fixed steps.
    Fixed(Comparison),
}

impl Class {
    /// Checks `entry` for all u ≥ `least`. `question` is `None` for whether two games are the same.
    pub fn check(
        entry: &format::Class,
        question: Option<Question>,
        families: &[Family],
        least: i64,
        games: &[Arc<Game>],
    ) -> Result<Self> {
        match (entry, question, families) {
            (format::Class::Open {}, ..) => Ok(Self::Open),
            (
                format::Class::Game {
                    game: number,
                    reduction,
                },
                Some(question),
                [family],
            ) => {
                let Some(game) = games.get(*number) else {
                    refuse!(Malformed, "there is no game {number}");
                };
                let reduced = reduce(family, reduction, least)?;
                require!(
                    game.question == question,
                    Wrong,
                    "game {number} answers another question"
                );
                require!(
                    game.steps == reduced.fixed_steps(),
                    Wrong,
                    "game {number} has other steps"
                );
                Ok(Self::Game(game.clone(), reduced))
            }
            (
                &format::Class::Renaming {
                    divisors,
                    multiplier,
                    inverse,
                },
                None,
                [g, h],
            ) => {
                rename([g, h], divisors, multiplier, inverse, least)?;
                Ok(Self::Renaming)
            }
            (format::Class::Fixed { reductions: [a, b] }, None, [g, h]) => {
                let (first, second) = (reduce(g, a, least)?, reduce(h, b, least)?);
                Ok(Self::Fixed(Comparison::new(&first, &second)?))
            }
            _ => refuse!(Malformed, "this `kind` does not answer the `question`"),
        }
    }

    pub fn value(&self, u: i64) -> Mark {
        match self {
            Self::Open => Mark::UNKNOWN,
            Self::Game(game, reduced) => game.start(reduced.size.at(u)),
            Self::Renaming => Mark::ONE,
            Self::Fixed(comparison) => comparison.value(u),
        }
    }

    /// The mark of the family's step number `index` as a first move.
    pub fn opening(&self, u: i64, index: usize) -> Mark {
        let Self::Game(game, reduced) = self else {
            return Mark::UNKNOWN;
        };
        match reduced.images.get(index) {
            Some(0) => Mark::ILLEGAL,
            Some(image) if let Ok(index) = game.steps.binary_search(image) => {
                game.first_move(reduced.size.at(u), index)
            }
            _ => Mark::UNKNOWN,
        }
    }

    /// Some thresholds and some periods. From the largest threshold on, every common multiple of
    /// the periods is a period of the values, and of the marks of the first moves.
    pub fn repetition(&self) -> (Vec<i128>, Vec<usize>) {
        match self {
            Self::Game(game, Reduced { size, .. }) if size.slope != 0 => {
                let start = game.large.iter().map(|marks| marks.start()).max();
                let threshold = size.reaches(start.unwrap_or(FIRST_LARGE).into());
                (
                    vec![threshold],
                    game.large.iter().map(|marks| marks.period()).collect(),
                )
            }
            Self::Fixed(comparison) => (comparison.thresholds(), Vec::new()),
            _ => (Vec::new(), Vec::new()),
        }
    }
}

/// Γ(F; n) and Γ(G; n′), with nothing left to divide by.
#[derive(Clone, Debug)]
pub struct Comparison {
    steps: [Vec<i64>; 2],
    sizes: [Linear; 2],
    /// C = 2·max|F|·max|G|. On more cells than this, only ±1 can take F to G.
    bound: i128,
}

impl Comparison {
    fn new(first: &Reduced, second: &Reduced) -> Result<Self> {
        let steps = [first.fixed_steps(), second.fixed_steps()];
        let mut sizes = [first.size, second.size];
        let mut bound = 2;
        for (steps, size) in steps.iter().zip(&mut sizes) {
            let lengths = steps.iter().map(|step| step.unsigned_abs());
            require!(
                lengths.clone().fold(0, gcd) <= 1,
                Wrong,
                "the fixed steps have a common divisor"
            );
            bound = times(narrow(bound)?, narrow(lengths.max().unwrap_or(0).into())?);
            if steps.is_empty() {
                *size = constant(1);
            }
        }
        Ok(Self {
            steps,
            sizes,
            bound: narrow(bound)?.into(),
        })
    }

    fn value(&self, u: i64) -> Mark {
        let [f, g] = &self.steps;
        let [n, other] = self.sizes.map(|size| size.at(u));
        let residues = |steps: &[i64], unit: i128| -> BTreeSet<i128> {
            let all = steps
                .iter()
                .map(|&step| (i128::from(step) * unit).rem_euclid(n));
            all.filter(|&residue| residue != 0).collect()
        };
        let target = residues(g, 1);
        if n != other {
            Mark::ZERO
        } else if n == 1 {
            Mark::ONE
        } else if n > self.bound {
            Mark::from(f == g || f.iter().rev().map(|step| -step).eq(g.iter().copied()))
        } else if n <= MAX_TRIED {
            Mark::from((1..n).any(|unit| gcd(unit, n) == 1 && residues(f, unit) == target))
        } else {
            Mark::UNKNOWN
        }
    }

    /// From the largest of these on, the value is constant.
    fn thresholds(&self) -> Vec<i128> {
        let growing = self.sizes.iter().filter(|size| size.slope != 0);
        let large = self.bound.max(1) + 1;
        let mut thresholds: Vec<i128> = growing.map(|size| size.reaches(large)).collect();
        // Two different lines meet at most once.
        let [(a, b), (c, d)] = self
            .sizes
            .map(|n| (i128::from(n.slope), i128::from(n.offset)));
        if a != c && (d - b) % (a - c) == 0 {
            thresholds.push((d - b) / (a - c) + 1);
        }
        thresholds
    }
}
