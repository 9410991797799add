//! One fixed set of steps, on a cycle of any size.

use super::automaton::MAX_SPAN;
use super::format::{self, GameLine, Proof};
use super::mark::Mark;
use super::periodic::Periodic;
use super::rules::{FIRST_LARGE, Rules};
use super::{laps, words};
use crate::claim::Question;
use crate::error::{Result, require};
use crate::limits::Budget;

/// With no more steps than this, a Grundy value is one digit.
const MAX_STEPS: usize = 9;

/// True marks for the first moves of Γ(steps; n), for every n ≥ 1.
#[derive(Debug)]
pub struct Game {
    pub question: Question,
    pub steps: Vec<i64>,
    /// For each n below `FIRST_LARGE`, a mark for each step.
    small: Vec<Vec<Mark>>,
    /// For each step, a mark for each n from `FIRST_LARGE` on.
    pub large: Vec<Periodic>,
}

impl Game {
    pub fn check(line: &str, mut budget: Budget) -> Result<Self> {
        let GameLine {
            question,
            steps,
            proof,
        } = format::read_game(line, &mut budget)?;
        require!(
            steps.len() <= MAX_STEPS && !steps.contains(&0) && steps.is_sorted_by(|a, b| a < b),
            Malformed,
            "`steps` must be at most {MAX_STEPS} non-zero integers in increasing order"
        );
        let ahead = steps.last().map_or(0, |&s| s.max(0)).unsigned_abs();
        let behind = steps.first().map_or(0, |&s| s.min(0)).unsigned_abs();
        require!(
            matches!(proof, Proof::None) || ahead + behind <= MAX_SPAN as u64,
            Malformed,
            "the steps of a proof may span at most {MAX_SPAN} cells"
        );
        let rules = Rules {
            question,
            steps,
            ahead: ahead as usize,
            behind: behind as usize,
        };
        let large = match proof {
            Proof::None => {
                vec![Periodic::new(FIRST_LARGE, vec![Mark::UNKNOWN], 1); rules.steps.len()]
            }
            Proof::Words(automaton) => words::check(&rules, &automaton, budget)?,
            Proof::Laps(laps) => laps::check(&rules, &laps, budget)?,
        };
        let small = (1..FIRST_LARGE)
            .map(|n| solve(&rules, n, budget))
            .collect::<Result<_>>()?;
        Ok(Self {
            question,
            steps: rules.steps,
            small,
            large,
        })
    }

    /// A bound on the size of the game from `line`, together with a copy of the line.
    pub fn most_bytes(line: &str) -> usize {
        4096 + 6 * line.len()
    }

    /// The mark of the first move `steps[index]` on `n >= 1` cells.
    pub fn first_move(&self, n: i128, index: usize) -> Mark {
        if n < FIRST_LARGE.into() {
            self.small[n as usize - 1][index]
        } else {
            self.large[index].at(n)
        }
    }

    /// The mark of the start on `n >= 1` cells.
    pub fn start(&self, n: i128) -> Mark {
        self.question
            .rule((0..self.steps.len()).map(|index| self.first_move(n, index)))
    }
}

/// The marks of the first moves on `n` cells, from the definition.
fn solve(rules: &Rules, n: i64, mut budget: Budget) -> Result<Vec<Mark>> {
    let positions = (n as usize) << n;
    budget.take(positions)?;
    let mut cycle = Cycle {
        rules,
        n,
        memo: vec![Mark::UNKNOWN; positions],
    };
    Ok(rules
        .steps
        .iter()
        .map(|&step| cycle.play(1, 0, step))
        .collect())
}

struct Cycle<'a> {
    rules: &'a Rules,
    n: i64,
    memo: Vec<Mark>,
}

impl Cycle<'_> {
    /// The mark of a step from the cell `token`. Bit i of `visited` stands for cell i.
    fn play(&mut self, visited: usize, token: i64, step: i64) -> Mark {
        let token = (token + step.rem_euclid(self.n)) % self.n;
        if visited >> token & 1 == 1 {
            return Mark::ILLEGAL;
        }
        let visited = visited + (1 << token);
        let position = visited * self.n as usize + token as usize;
        if self.memo[position] == Mark::UNKNOWN {
            let rules = self.rules;
            let moves = rules
                .steps
                .iter()
                .map(|&step| self.play(visited, token, step));
            self.memo[position] = rules.question.rule(moves);
        }
        self.memo[position]
    }
}
