//! Boards of one word, turned so that the token is on bit 0, and the moves on them.

/// Bit i is the cell i after the token. Bit 0 is clear, no free cell is a [dead end](crate::kotzig::search::dead_ends),
/// and the token has a free successor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Board {
    pub free: u64,
    /// In misère play, the free cells with a deleted successor. Whoever enters one leaves the opponent a move.
    pub cushioned: u64,
}

/// A position once its dead ends are deleted, for the player to move.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reduced {
    Won,
    Lost,
    Open(Board),
}

/// `K` steps, and sets of cells as the token sees them.
#[derive(Clone, Copy)]
pub(super) struct Cycle<const K: usize, const MISERE: bool> {
    n: u32,
    steps: [u32; K],
    /// What undoes each step.
    backs: [u32; K],
    /// All cells but the token's.
    others: u64,
    successors: u64,
    predecessors: u64,
    /// Two moves away, and not one.
    second: u64,
    /// Two moves before the token.
    two_back: u64,
}

impl<const K: usize, const MISERE: bool> Cycle<K, MISERE> {
    pub fn new(steps: [u64; K], n: u64) -> Self {
        let mut cycle = Cycle {
            n: n as u32,
            steps: steps.map(|step| step as u32),
            backs: steps.map(|step| (n - step) as u32),
            others: u64::MAX >> (64 - n) & !1,
            successors: 0,
            predecessors: 0,
            second: 0,
            two_back: 0,
        };
        cycle.successors = cycle.after(1) & cycle.others;
        cycle.predecessors = cycle.before(1) & cycle.others;
        cycle.second = cycle.after(cycle.successors) & !cycle.successors;
        cycle.two_back = cycle.before(cycle.predecessors);
        cycle
    }

    /// The position with the token on the vertex `token`, where `free` has a bit for each free vertex.
    pub fn start(&self, free: u64, token: u32) -> Reduced {
        let free = (free >> token | free.unbounded_shl(self.n - token)) & self.others;
        match free & self.successors {
            0 if MISERE => Reduced::Won,
            0 => Reduced::Lost,
            _ => self.reduce(Board { free, cushioned: 0 }, free & !self.before(free)),
        }
    }

    /// The position after each move.
    #[inline(always)]
    pub fn options(&self, board: Board) -> impl Iterator<Item = Reduced> {
        // No later move leads to a cell without a free predecessor, and forgetting it makes boards recur.
        let free = board.free & self.after(board.free);
        let forced = self.forced(board.free) & free;
        let cushioned = board.cushioned & free;
        let mut targets = board.free & self.successors;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let step = (targets != 0).then(|| targets.trailing_zeros())?;
                targets &= targets - 1;
                let turned = |cells: u64| cells >> step | cells << (self.n - step);
                let board = Board {
                    free: turned(free) & self.others,
                    cushioned: if MISERE {
                        turned(cushioned) & self.others
                    } else {
                        0
                    },
                };
                Some(self.reduce(board, turned(forced) & self.predecessors))
            },
        )
    }

    /// Deletes the `dead` ends of `board`, which are all that it has, and those that this leaves.
    #[inline(always)]
    fn reduce(&self, board: Board, mut dead: u64) -> Reduced {
        if dead == 0 {
            return Reduced::Open(board);
        }
        let mut free = board.free;
        let mut winning = if MISERE { dead & board.cushioned } else { dead };
        while dead != 0 {
            if winning & self.successors != 0 {
                return Reduced::Won;
            }
            free &= !(dead | self.before(winning));
            if free & self.successors == 0 {
                return Reduced::Lost;
            }
            // Each of these has just had a successor deleted.
            dead = free & !self.before(free);
            winning = dead;
        }
        let deleted = board.free & !free;
        free &= self.after(free) | self.successors;
        let cushioned = if MISERE {
            (board.cushioned | self.before(deleted)) & free
        } else {
            0
        };
        Reduced::Open(Board { free, cushioned })
    }

    /// How long an option is put off. One with few replies and few cells is quick to settle, and dead ends come sooner
    /// while the cells that led to the token are free.
    #[inline(always)]
    pub fn delay(&self, Board { free, .. }: Board) -> i32 {
        let count = |cells: u64| (free & cells).count_ones() as i32;
        8 * count(self.successors) + 2 * count(free)
            - count(self.second)
            - 3 * count(self.predecessors)
    }

    /// A better guess than [`Self::delay`], and a dearer one. The weights are a logistic fit, on searched nodes with
    /// three steps, to which of two options is the cheaper to try first.
    #[inline(always)]
    pub fn careful_delay(&self, Board { free, cushioned }: Board) -> i32 {
        let forced = self.forced(free);
        let (forcing, needed) = (free & self.before(forced), free & self.after(forced));
        let full = !self.before((self.others | 1) & !free);
        let calm = free & !self.before(free & !forcing);
        let (calming, replies) = (self.before(calm), self.successors);
        // Each set of cells, with its weight in normal and in misère play.
        let weights = [
            (replies, 23, 24),
            (replies & forced, 9, 6),
            (replies & forcing, -5, -7),
            (replies & needed, -12, -6),
            (replies & self.before(needed), -5, -3),
            (replies & calm, 5, 5),
            (replies & calming, -3, -5),
            (replies & full, -3, -2),
            (self.second & calm, -2, 0),
            (self.second & calming, 3, 1),
            (self.predecessors, 0, -2),
            (self.predecessors & forcing, 0, -3),
            (self.predecessors & cushioned, 0, -2),
            (self.two_back & full, -4, -3),
            (free, 4, 3),
            (forcing, -1, -1),
            (cushioned, 0, -2),
        ];
        let mut delay = 0;
        for (cells, normal, misere) in weights {
            delay += (free & cells).count_ones() as i32 * if MISERE { misere } else { normal };
        }
        delay
    }

    /// The free cells with at most one free successor.
    #[inline(always)]
    fn forced(&self, free: u64) -> u64 {
        let (mut once, mut twice) = (0, 0);
        for i in 0..K {
            let cells = free >> self.steps[i] | free << self.backs[i];
            twice |= once & cells;
            once |= cells;
        }
        free & !twice
    }

    /// The cells with a successor among `cells`, and stray bits from n up.
    #[inline(always)]
    fn before(&self, cells: u64) -> u64 {
        (0..K).fold(0, |all, i| {
            all | cells >> self.steps[i] | cells << self.backs[i]
        })
    }

    /// The successors of `cells`, and stray bits from n up.
    #[inline(always)]
    fn after(&self, cells: u64) -> u64 {
        (0..K).fold(0, |all, i| {
            all | cells << self.steps[i] | cells >> self.backs[i]
        })
    }
}
