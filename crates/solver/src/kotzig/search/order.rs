//! Which move to try first. No order can change an answer.

/// The first move to try where nothing has been learned.
#[derive(Clone, Copy, Debug)]
pub(super) enum Habit {
    /// The step after the one the opponent just played. With two steps this is the diamond reply.
    Vary,
    /// The step the opponent just played.
    Repeat,
    /// Always the step with this number.
    Always(usize),
}

/// The step that last won in each situation: the player, the vertex and the opponent's last step.
pub(super) struct Order {
    first: Vec<u16>,
    /// Last steps are told apart modulo this.
    kinds: usize,
}

impl Order {
    pub fn new(habit: Habit, n: usize, steps: usize) -> Self {
        let kinds = steps.clamp(1, 16);
        let first = |last: usize| match habit {
            Habit::Vary => (last + 1) % steps.max(1),
            Habit::Repeat => last,
            Habit::Always(step) => step % steps.max(1),
        };
        let row: Vec<u16> = (0..kinds).map(|last| first(last) as u16).collect();
        Order {
            first: row.repeat(2 * n),
            kinds,
        }
    }

    pub fn situation(&self, depth: usize, token: usize, last: usize) -> usize {
        (2 * token + depth % 2) * self.kinds + last % 16
    }

    pub fn first(&self, situation: usize) -> usize {
        self.first[situation].into()
    }

    pub fn learn(&mut self, situation: usize, step: u16) {
        self.first[situation] = step;
    }
}
