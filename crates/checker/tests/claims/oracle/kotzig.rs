//! Kotzig's Nim and its strategies, by brute force.

use modnim_checker::claim::{Question, Strategy, View};

use super::answer;

/// The answer with the token on `at`, where `visited` has a bit for each cell.
pub fn value(next: &dyn Fn(i128) -> Vec<i128>, question: Question, at: i128, visited: u64) -> i128 {
    let mut options = std::collections::BTreeSet::new();
    for to in next(at).into_iter().filter(|to| visited >> to & 1 == 0) {
        options.insert(value(next, question, to, visited | 1 << to));
        if question != Question::Grundy && options.contains(&0) {
            break;
        }
    }
    answer(question, &options)
}

/// A game so far.
#[derive(Clone, Default)]
pub struct Play {
    size: i128,
    history: Vec<i128>,
    visited: u64,
}

impl Play {
    pub fn start(size: i128) -> Self {
        Self {
            size,
            history: Vec::new(),
            visited: 1,
        }
    }

    fn target(&self, step: i128) -> i128 {
        (self.history.iter().sum::<i128>() + step).rem_euclid(self.size)
    }

    pub fn is_free(&self, step: i128) -> bool {
        self.visited >> self.target(step) & 1 == 0
    }

    pub fn view(&self, view: View) -> Option<i128> {
        match view {
            View::Turn => Some(self.history.len() as i128 / 2 + 1),
            View::Last => self.history.last().copied(),
            View::Travelled => Some(self.history.iter().sum()),
            View::At => Some(self.target(0)),
            _ => unreachable!(),
        }
    }

    /// Whether the player who follows `rule` wins from here, whatever the other does.
    pub fn is_won(
        &self,
        steps: &[i128],
        strategy: &Strategy,
        rule: &mut dyn FnMut(&Self) -> Option<i128>,
    ) -> bool {
        let is_to_move = self.history.len().is_multiple_of(2) == strategy.first;
        let mut legal = Vec::from_iter(steps.iter().copied().filter(|&step| self.is_free(step)));
        if legal.is_empty() {
            return is_to_move == strategy.misere;
        }
        if is_to_move {
            let chosen = rule(self);
            legal.retain(|&step| chosen.is_some_and(|it| (it - step) % self.size == 0));
            legal.truncate(1);
        }
        let mut after = legal.iter().map(|&step| Self {
            size: self.size,
            history: [&self.history[..], &[step]].concat(),
            visited: self.visited | 1 << self.target(step),
        });
        !legal.is_empty() && after.all(|play| play.is_won(steps, strategy, rule))
    }
}
