//! The definitions, by brute force, to hold accepted theorems against.

use std::collections::{BTreeSet, HashMap};

use modnim_checker::{Family, Linear, Subject, Theorem};
use num_integer::gcd;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Play {
    Normal,
    Misere,
    Grundy,
}

/// Γ(steps; n), with the steps as residues.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Game {
    steps: Vec<i128>,
    /// The steps again, without 0 and repeats.
    moves: Vec<i128>,
    n: i128,
}

impl Game {
    fn new(family: &Family, t: i64) -> Self {
        let at = |form: &Linear| i128::from(form.slope) * i128::from(t) + i128::from(form.offset);
        let n = at(&family.size);
        assert!(n >= 1, "a theorem speaks of {n} cells");
        let steps: Vec<i128> = family
            .steps
            .iter()
            .map(|step| at(step).rem_euclid(n))
            .collect();
        let moves = BTreeSet::from_iter(steps.iter().copied().filter(|&s| s != 0));
        Self {
            steps,
            moves: Vec::from_iter(moves),
            n,
        }
    }

    fn option(&self, play: Play, visited: u32, token: i128, step: i128) -> Option<u32> {
        let cell = (token + step) as u32 % self.n as u32;
        (visited & 1 << cell == 0).then(|| self.value(play, visited | 1 << cell, cell.into()))
    }

    fn value(&self, play: Play, visited: u32, token: i128) -> u32 {
        let mut options = self
            .moves
            .iter()
            .filter_map(|&s| self.option(play, visited, token, s))
            .peekable();
        match play {
            Play::Misere if options.peek().is_none() => 1,
            Play::Normal | Play::Misere => options.any(|value| value == 0).into(),
            Play::Grundy => {
                let options: Vec<u32> = options.collect();
                (0..).find(|value| !options.contains(value)).unwrap()
            }
        }
    }

    /// The size and the non-zero steps after dividing by their greatest common divisor.
    fn divided(&self) -> (i128, BTreeSet<i128>) {
        let divisor = self.moves.iter().copied().fold(self.n, gcd);
        (
            self.n / divisor,
            self.moves.iter().map(|s| s / divisor).collect(),
        )
    }

    fn is_same(&self, other: &Self) -> bool {
        let ((n, steps), other) = (self.divided(), other.divided());
        let times = |unit| steps.iter().map(|s| s * unit % n).collect();
        (1..=n).any(|unit| gcd(unit, n) == 1 && (n, times(unit)) == other)
    }
}

/// The value of the start, and after each first move.
type Solution = (u32, Vec<Option<u32>>);

#[derive(Default)]
pub struct Oracle {
    solved: HashMap<(Play, Game), Solution>,
}

impl Oracle {
    /// Panics if the theorem is false of a small game. Returns how many values it confirmed.
    pub fn confirm(&mut self, theorem: &Theorem) -> usize {
        let mut confirmed = 0;
        for t in (theorem.from()..=i64::MAX).take(60) {
            let Some((value, openings)) = self.solve(theorem.subject(), t) else {
                continue;
            };
            if let Some(claimed) = theorem.value(t) {
                assert_eq!(claimed, value, "false at {t}: {theorem}");
                confirmed += 1;
            }
            for (index, &value) in openings.iter().enumerate() {
                let claimed = theorem.opening(t, index);
                assert!(
                    claimed.is_none() || claimed == value,
                    "move {index} at {t}: {theorem}"
                );
            }
        }
        confirmed
    }

    /// The true value and openings at `t`, if the game is small enough.
    pub fn solve(&mut self, subject: &Subject, t: i64) -> Option<Solution> {
        let (play, game) = match subject {
            Subject::Outcome(family) => (Play::Normal, Game::new(family, t)),
            Subject::MisereOutcome(family) => (Play::Misere, Game::new(family, t)),
            Subject::Grundy(family) => (Play::Grundy, Game::new(family, t)),
            Subject::Same(g, h) => {
                let (g, h) = (Game::new(g, t), Game::new(h, t));
                return (g.n <= 1000).then(|| (g.is_same(&h).into(), Vec::new()));
            }
            _ => unreachable!("a subject that the oracle does not know"),
        };
        // The automata take over at 17 cells.
        let largest = match game.moves.len() {
            0..=2 => 26,
            3 => 20,
            _ => 10,
        };
        (game.n <= largest).then(|| {
            let solved = self.solved.entry((play, game.clone())).or_insert_with(|| {
                let openings = game.steps.iter().map(|&step| game.option(play, 1, 0, step));
                (game.value(play, 1, 0), openings.collect())
            });
            solved.clone()
        })
    }
}
