//! Which move to try first. No order can change an answer.

/// A way to choose the first move to try.
#[derive(Clone, Copy)]
pub(super) struct Habit {
    reply: Reply,
    /// The number of the step to try at the root.
    opening: usize,
    /// Whether a step that won after the first one failed takes its place.
    learns: bool,
    is_main: bool,
}

impl Habit {
    /// When it has to share a thread, it takes one turn in this many rounds. With more than two
    /// steps the habits seldom differ by much, so the main one has nearly every turn.
    pub fn rounds(self, steps: usize) -> u64 {
        match (self.is_main, steps) {
            (true, _) => 1,
            (false, ..=2) => 4,
            (false, _) => 32,
        }
    }
}

#[derive(Clone, Copy)]
enum Reply {
    /// The step after the one the opponent just played. With two steps this is the diamond reply.
    Vary,
    /// Always the least step.
    Least,
}

/// The first is best on the whole, but each of the others is far faster on some boards.
pub(super) const HABITS: [Habit; 3] = [
    Habit {
        reply: Reply::Vary,
        opening: 0,
        learns: true,
        is_main: true,
    },
    Habit {
        reply: Reply::Least,
        opening: 0,
        learns: true,
        is_main: false,
    },
    Habit {
        reply: Reply::Vary,
        opening: 1,
        learns: false,
        is_main: false,
    },
];

/// Last steps are told apart modulo this, which keeps the order small when there are many.
const LAST_STEPS: usize = 8;

/// The player to move, the token's vertex and the opponent's last step.
#[derive(Clone, Copy)]
pub(super) struct Situation(usize);

/// The step to try first in each situation.
pub(super) struct Order {
    first: Vec<u16>,
    learns: bool,
}

impl Order {
    pub fn new(habit: Habit, n: usize, steps: usize) -> Self {
        let number = |step: usize| (step % steps.max(1)) as u16;
        let replies: [u16; LAST_STEPS] = std::array::from_fn(|last| match habit.reply {
            Reply::Vary => number(last + 1),
            Reply::Least => 0,
        });
        let mut first = replies.repeat(2 * n + 1);
        first[0] = number(habit.opening);
        Order {
            first,
            learns: habit.learns,
        }
    }

    /// Positions that no step led to, such as the root, share one situation.
    pub fn situation(depth: usize, token: usize, last: Option<u16>) -> Situation {
        let row = 1 + 2 * token + depth % 2;
        Situation(last.map_or(0, |last| row * LAST_STEPS + usize::from(last) % LAST_STEPS))
    }

    pub fn first(&self, situation: Situation) -> usize {
        self.first[situation.0].into()
    }

    pub fn learn(&mut self, situation: Situation, step: u16) {
        if self.learns {
            self.first[situation.0] = step;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first[..])
    }
}
