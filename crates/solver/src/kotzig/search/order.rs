//! Which move to try first. No order can change an answer.
//!
//! A habit gives a first choice. Where another step won instead, that is remembered for the situation. A search that
//! repeats its choices reaches boards that fit its earlier zones.

use super::cells::Cells;

/// A way to choose the first move to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
    /// Answer a step with the next one: with two steps, that is the diamond reply. A situation is the token's vertex
    /// and the opponent's last step.
    Vary,
    /// The same, but a situation is the vertex and the state of the cells around it, and forcing moves do not go first.
    Local,
    /// As `Vary`, but always the least step.
    Least,
    /// As `Vary`, but it opens with the second step and learns nothing.
    Stubborn,
}

/// The player to move and what the habit looks at, hashed.
#[derive(Clone, Copy)]
pub(super) struct Situation(usize);

/// A habit, and the steps that have won after its choice failed.
#[derive(Clone)]
pub(super) struct Order {
    pub habit: Habit,
    /// For each situation, the number of a step plus one, or zero. Its length is a power of two.
    learnt: Vec<u16>,
}

impl Order {
    pub fn new(habit: Habit, n: usize) -> Self {
        let learnt = vec![0; Order::bytes(habit, n) / size_of::<u16>()];
        Order { habit, learnt }
    }

    pub fn bytes(habit: Habit, n: usize) -> usize {
        let for_a_vertex = if habit == Habit::Local { 2 * n } else { 64 };
        (for_a_vertex * n).next_power_of_two().min(1 << 17) * size_of::<u16>()
    }

    /// `around` is the free cells among the token's surroundings.
    #[inline(always)]
    pub fn situation<const W: usize>(
        &self,
        side: usize,
        token: usize,
        last: Option<u16>,
        around: Cells<W>,
    ) -> Situation {
        let place = 2 * token + side % 2;
        let number = match self.habit {
            Habit::Local => (around.hash(place as u64) >> 40) as usize,
            _ => 32 * place + last.map_or(31, usize::from),
        };
        Situation(number & (self.learnt.len() - 1))
    }

    /// The step to try first, of `steps` in all, after the opponent's `last`.
    #[inline(always)]
    pub fn first(&self, situation: Situation, last: Option<u16>, steps: usize) -> usize {
        let usual = match self.habit {
            Habit::Least => 0,
            habit => last.map_or((habit == Habit::Stubborn).into(), |last| last + 1),
        };
        let step = usize::from(self.learnt[situation.0].checked_sub(1).unwrap_or(usual));
        if step < steps { step } else { 0 }
    }

    pub fn learn(&mut self, situation: Situation, step: u16) {
        if self.habit != Habit::Stubborn {
            self.learnt[situation.0] = step + 1;
        }
    }
}
