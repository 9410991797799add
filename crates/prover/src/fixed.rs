//! Small sets of steps that stay the same for every n, and how hard each is.

use std::time::Duration;

use modnim_solver::{Convention, Question};

use crate::Unproved;
use crate::marks::{self, Marks};

/// The largest size of a step that [`FixedSteps`] can hold.
const LARGEST: i64 = 15;
/// The most steps, and the greatest distance between two, of a game that is proved by words.
const MOST_BY_WORDS: (u32, u32) = (4, 8);

/// Which sets of steps the prover takes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// Those that it is known to settle.
    #[default]
    Known,
    /// All that its automata can hold, however long they may take.
    Any,
}

/// A question about the games Γ(steps; n) for all n, with small fixed steps that the prover
/// takes on. A set and its mirror image are the same `FixedSteps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FixedSteps {
    /// Bit `LARGEST + s` is set for each step s.
    members: u32,
    pub(crate) question: Question,
}

impl FixedSteps {
    /// The set of the non-zero `steps` or its mirror image, with the sign that gives it.
    pub(crate) fn new(
        steps: &[i64],
        question: Question,
        reach: Reach,
    ) -> Result<(Self, i64), Unproved> {
        let possible = Self::oriented(steps, question).filter(|(fixed, _)| fixed.fits());
        if let Some(found) = possible.filter(|(fixed, _)| reach == Reach::Any || fixed.is_known()) {
            return Ok(found);
        }
        let steps = as_shown(steps);
        let both_ways = steps.first().is_some_and(|&step| step < 0);
        let reach = match possible {
            Some(_) => known(question, both_ways),
            None => at_most(question, both_ways),
        };
        Err(Unproved::TooWide {
            steps,
            reach,
            needs_a_deadline: possible.is_some(),
        })
    }

    /// As [`FixedSteps::new`] for the sets that are known, without the reason.
    pub(crate) fn within_reach(steps: &[i64], question: Question) -> Option<(Self, i64)> {
        Self::oriented(steps, question).filter(|(fixed, _)| fixed.is_known())
    }

    fn oriented(steps: &[i64], question: Question) -> Option<(Self, i64)> {
        let mut members = 0u32;
        for &step in steps.iter().filter(|&&step| step != 0) {
            if !(-LARGEST..=LARGEST).contains(&step) {
                return None;
            }
            members |= 1 << (LARGEST + step);
        }
        let given = FixedSteps { members, question };
        let mirror = FixedSteps {
            members: members.reverse_bits() >> 1,
            question,
        };
        let keep = match (given.runs_in_laps(), mirror.runs_in_laps()) {
            // Word automata are smaller when the longest step goes back.
            (false, false) => (given.reach(), given.members) <= (mirror.reach(), mirror.members),
            (in_laps, _) => in_laps,
        };
        Some(if keep { (given, 1) } else { (mirror, -1) })
    }

    /// Whether the prover is known to settle the set.
    pub(crate) fn is_known(&self) -> bool {
        self.estimate().is_some()
    }

    /// Whether the prover's automata can hold the set.
    fn fits(&self) -> bool {
        let (forward, back) = self.reach();
        if self.runs_in_laps() {
            forward as usize * marks::bits(self.question) <= Marks::BITS as usize
        } else {
            self.members.count_ones() <= MOST_BY_WORDS.0 && forward + back <= MOST_BY_WORDS.1
        }
    }

    /// The steps, in increasing order.
    pub fn steps(&self) -> Vec<i64> {
        let has = |step: &i64| self.members >> (LARGEST + step) & 1 != 0;
        (-LARGEST..=LARGEST).filter(has).collect()
    }

    /// The place of `step` in [`FixedSteps::steps`].
    pub(crate) fn index(&self, step: i64) -> usize {
        (self.members & ((1 << (LARGEST + step)) - 1)).count_ones() as usize
    }

    /// How far the token can move forward, and how far back.
    fn reach(&self) -> (u32, u32) {
        let forward = (self.members >> (LARGEST + 1)).leading_zeros();
        let back = (LARGEST as u32).saturating_sub(self.members.trailing_zeros());
        (u32::BITS - forward, back)
    }

    /// Whether all steps go forward, or one does and the only other is −1.
    pub(crate) fn runs_in_laps(&self) -> bool {
        match self.reach() {
            (0, _) => false,
            (_, back) => back == 0 || (back == 1 && self.members.count_ones() == 2),
        }
    }

    /// Roughly how long [`Prover::classify`](crate::Prover::classify) takes, judged by the number
    /// of steps and their width.
    pub fn cost(&self) -> Duration {
        self.estimate().unwrap_or(Duration::MAX)
    }

    /// The table of the sets that are known. `docs/proofs.md` has the measured figures.
    fn estimate(&self) -> Option<Duration> {
        let (forward, back) = self.reach();
        let normal = self.question == Question::Outcome(Convention::Normal);
        let outcome = self.question != Question::Grundy;
        let milliseconds = match (self.members.count_ones(), forward, back) {
            (0..=2, 0..=3, 0 | 1) => 1,
            (2, 4, 0) | (3, 3, 0) => 10,
            (2, 4, 1) => 50,
            (2, 5, 0) if outcome => 200,
            (2, 5, 1) => 3_000,
            (2, 6, 0) if outcome => 10_000,
            (3, 4, 0) if normal => 20_000,
            (2, 5, 0) => 20_000,
            (2, 6, 1) if normal => 40_000,
            (2, 7, 0) if normal => match self.steps()[0] {
                3..=5 => 30_000,
                _ => 120_000,
            },
            (_, _, 0) => return None,
            (2, 2, 3) if normal => 500,
            _ if forward + back <= 3 => 10,
            _ if forward + back == 4 && outcome => 500,
            _ => return None,
        };
        Some(Duration::from_millis(milliseconds))
    }
}

/// The non-zero `steps` in increasing order, turned round if they all go back.
pub fn as_shown(steps: &[i64]) -> Vec<i64> {
    let backward = steps.iter().all(|&step| step <= 0);
    let sign = if backward { -1 } else { 1 };
    let mut steps: Vec<i64> = steps.iter().map(|s| s.saturating_mul(sign)).collect();
    steps.retain(|&step| step != 0);
    steps.sort_unstable();
    steps.dedup();
    steps
}

/// What [`FixedSteps::fits`] admits, in words.
fn at_most(question: Question, both_ways: bool) -> &'static str {
    match (question, both_ways) {
        (Question::Grundy, false) => "for Grundy values the prover can try steps up to 5",
        (_, false) => "the prover can try steps up to 8",
        (Question::Grundy, true) => {
            "for Grundy values the prover can try {1, −k} up to k = 5, and other sets of up to four steps at most 8 apart"
        }
        (_, true) => "the prover can try {1, −k} up to k = 8, and up to four steps at most 8 apart",
    }
}

/// What [`FixedSteps::estimate`] admits, in words.
fn known(question: Question, both_ways: bool) -> &'static str {
    match (question, both_ways) {
        (Question::Grundy, false) => {
            "Grundy values are proved for two steps up to 5 and for {1, 2, 3}"
        }
        (Question::Grundy, true) => {
            "Grundy values are proved for steps at most 3 apart and for {1, −k} up to k = 5"
        }
        (_, false) => {
            "outcomes are proved for two steps up to 6 and for {1, 2, 3}; in normal play also for two steps up to 7 and three up to 4"
        }
        (_, true) => {
            "outcomes are proved for steps at most 4 apart and for {1, −k} up to k = 5; in normal play also for {1, −6} and {2, −3}"
        }
    }
}
