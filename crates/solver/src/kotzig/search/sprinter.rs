//! A search without zones, for three or four steps on at most 64 cells.
//!
//! With unrelated steps a proof depends on nearly the whole board, and its zone saves less than it costs. Here a
//! board is a word, turned so that the token is on bit 0. All [dead ends](super::dead_ends) are deleted at once, in
//! all the options side by side, and a table keeps whole boards.

use std::any::Any;

use super::turns::{Loan, Need, Search};
use crate::vector::Instructions;
use crate::{Budget, Outcome, Reservation, Undecided};

/// The most steps: one for each word of a vector.
const LANES: usize = 4;
type Lanes = [u64; LANES];

const TABLE_BITS: u32 = 15;
const NODES_IN_A_TURN: u64 = 1 << 14;

/// Bit i is the cell i after the token, and bit 0 is clear. Normal play leaves `unvisited` empty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Board {
    free: u64,
    unvisited: u64,
}

/// The search of one position with `K` steps.
pub(super) struct Sprinter<const K: usize, const MISERE: bool> {
    cycle: Cycle<K>,
    /// Whole boards, so no hit is false. Bit 0 of the first word says that the player to move wins, and misère
    /// play has a second word.
    table: Vec<u64>,
    /// The nodes from the root that have options left to search, up to `depth`.
    path: Box<[Frame; 64]>,
    depth: usize,
    /// What to do next.
    step: Step,
    searched: u64,
    nodes_in_a_turn: u64,
    instructions: Instructions,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
enum Step {
    Search(Board),
    /// Tell the deepest node of the path whether its option is won by the player who moves in it.
    Report(bool),
}

#[derive(Clone, Copy, Default)]
struct Frame {
    board: Board,
    free: Lanes,
    unvisited: Lanes,
    /// A byte for each option still to be refuted, from the lowest: its lane plus one. The first is under way.
    queue: u32,
    /// A bit for each lane that is lent.
    lent: u32,
    entered: u64,
}

impl Frame {
    fn option(&self, lane: usize) -> Board {
        Board {
            free: self.free[lane % LANES],
            unvisited: self.unvisited[lane % LANES],
        }
    }

    fn first(&self) -> Board {
        self.option((self.queue as usize).wrapping_sub(1))
    }

    fn lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let bytes = self.queue.to_le_bytes().into_iter();
        bytes.map_while(|byte| usize::from(byte).checked_sub(1))
    }
}

/// The steps, and sets of cells as the token sees them.
#[derive(Clone, Copy)]
struct Cycle<const K: usize> {
    n: u64,
    steps: [u64; K],
    /// The step of each lane, and the one that undoes it. A spare lane has the step 0, which is never legal.
    lanes: Lanes,
    backs: Lanes,
    all: u64,
    successors: u64,
    /// Two moves away, and not one.
    second: u64,
    predecessors: u64,
}

impl<const K: usize> Cycle<K> {
    fn new(steps: [u64; K], n: u64) -> Self {
        let mut cycle = Cycle {
            n,
            steps,
            lanes: each(|i| steps.get(i).map_or(0, |&step| step)),
            backs: each(|i| steps.get(i).map_or(0, |&step| n - step)),
            all: u64::MAX >> (64 - n),
            successors: 0,
            second: 0,
            predecessors: 0,
        };
        cycle.successors = cycle.after([1; LANES])[0] & cycle.all;
        cycle.second = cycle.after([cycle.successors; LANES])[0] & cycle.all & !cycle.successors;
        cycle.predecessors = cycle.before([1; LANES])[0] & cycle.all;
        cycle
    }

    /// The cells that have a successor in each set, and stray bits from n up.
    #[inline(always)]
    fn before(&self, sets: Lanes) -> Lanes {
        let mut cells = [0; LANES];
        for step in self.steps {
            cells = each(|i| cells[i] | sets[i] >> step | sets[i] << (self.n - step));
        }
        cells
    }

    /// The successors of each set, and stray bits from n up.
    #[inline(always)]
    fn after(&self, sets: Lanes) -> Lanes {
        let mut cells = [0; LANES];
        for step in self.steps {
            cells = each(|i| cells[i] | sets[i] << step | sets[i] >> (self.n - step));
        }
        cells
    }

    /// How long an option with these free cells is put off. One with few replies and few cells is quick to settle,
    /// and dead ends come sooner while the cells that led to the token are free.
    #[inline(always)]
    fn delay(&self, free: u64) -> u32 {
        let count = |cells: u64| (free & cells).count_ones();
        64 + 8 * count(self.successors) + 2 * count(u64::MAX)
            - count(self.second)
            - 3 * count(self.predecessors)
    }
}

#[inline(always)]
fn each(lane: impl Fn(usize) -> u64) -> Lanes {
    [lane(0), lane(1), lane(2), lane(3)]
}

/// All ones if `condition` holds.
#[inline(always)]
fn when(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

impl<const K: usize, const MISERE: bool> Sprinter<K, MISERE> {
    const WORDS: usize = 1 + MISERE as usize;
    const BYTES: usize = (Self::WORDS << TABLE_BITS) * size_of::<u64>() + size_of::<[Frame; 64]>();

    /// `free` has a bit for each free vertex, and the `steps` lie between 0 and `n`.
    pub fn new(
        steps: [u64; K],
        n: u64,
        free: u64,
        token: u64,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let _memory = budget.reserve(Self::BYTES)?;
        let cycle = Cycle::new(steps, n);
        let free = (free >> token | free.unbounded_shl((n - token) as u32)) & cycle.all;
        let unvisited = free & when(MISERE);
        Ok(Sprinter {
            cycle,
            table: vec![u64::MAX; Self::WORDS << TABLE_BITS],
            path: Box::new([Frame::default(); 64]),
            depth: 0,
            step: match MISERE && free & cycle.successors == 0 {
                true => Step::Report(true),
                false => Step::Search(Board { free, unvisited }),
            },
            searched: 0,
            nodes_in_a_turn: NODES_IN_A_TURN,
            instructions: Instructions::best(),
            _memory,
        })
    }

    #[inline(always)]
    fn place(board: Board) -> usize {
        let mixed = board.free.wrapping_add(board.unvisited.rotate_left(17));
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TABLE_BITS)) as usize * Self::WORDS
    }

    /// Goes on for a turn. Says whether the player to move at the root wins, once that is known.
    #[inline(always)]
    fn resume(&mut self) -> Option<bool> {
        let (cycle, path) = (self.cycle, &mut *self.path);
        let table = &mut self.table[..Self::WORDS << TABLE_BITS];
        let (mut depth, mut step, mut searched) = (self.depth, self.step, self.searched);
        let limit = searched + self.nodes_in_a_turn;
        let mut result = None;
        loop {
            // Whether the player to move wins, in the deepest node of the path.
            let wins = match step {
                Step::Search(_) if searched == limit => break,
                Step::Search(board) => {
                    searched += 1;
                    let frame = &mut path[depth % 64];
                    depth += 1;
                    (frame.board, frame.lent, frame.entered) = (board, 0, searched);
                    Self::open(&cycle, table, frame)
                }
                Step::Report(wins) if depth == 0 => {
                    result = Some(wins);
                    break;
                }
                Step::Report(opponent_wins) => {
                    path[(depth - 1) % 64].queue >>= 8;
                    !opponent_wins
                }
            };
            let frame = &path[(depth - 1) % 64];
            if wins || frame.queue == 0 {
                let place = Self::place(frame.board);
                table[place] = frame.board.free | u64::from(wins);
                if MISERE {
                    table[place + 1] = frame.board.unvisited;
                }
                depth -= 1;
                step = Step::Report(wins);
            } else {
                step = Step::Search(frame.first());
            }
        }
        (self.depth, self.step, self.searched) = (depth, step, searched);
        result
    }

    /// Fills in the options of `frame` that need a search, and says whether another one wins at once.
    #[inline(always)]
    fn open(cycle: &Cycle<K>, table: &[u64], frame: &mut Frame) -> bool {
        let (board, targets) = (frame.board, cycle.successors);
        let Cycle {
            lanes: steps,
            backs,
            ..
        } = cycle;
        let turned =
            |cells: u64| each(|i| (cells >> steps[i] | cells << backs[i]) & cycle.all & !1);
        let mut playable = each(|i| (board.free >> steps[i] & 1).wrapping_neg());
        let (mut free, unvisited) = (turned(board.free), turned(board.unvisited));
        let mut has_move = [u64::MAX; LANES];
        if MISERE {
            has_move = cycle.before(unvisited);
            playable = each(|i| playable[i] & when(has_move[i] & 1 != 0));
        }
        loop {
            free = each(|i| free[i] & playable[i]);
            let alive = cycle.before(free);
            let dead = each(|i| free[i] & !alive[i]);
            if dead[0] | dead[1] | dead[2] | dead[3] == 0 {
                break;
            }
            let winning = each(|i| dead[i] & has_move[i]);
            playable = each(|i| playable[i] & when(winning[i] & targets == 0));
            let losing = cycle.before(winning);
            free = each(|i| free[i] & alive[i] & !losing[i]);
        }
        let stuck = each(|i| playable[i] & when(free[i] & targets == 0));
        if stuck[0] | stuck[1] | stuck[2] | stuck[3] != 0 {
            return true;
        }
        // No move leads to a cell without a free predecessor, and forgetting it makes boards recur.
        let reached = cycle.after(free);
        frame.free = each(|i| free[i] & (reached[i] | targets));
        frame.unvisited = each(|i| unvisited[i] & (reached[i] | targets) & when(MISERE));

        let mut order = [u32::MAX; LANES];
        for (lane, rank) in order.iter_mut().enumerate().take(K) {
            let option = frame.option(lane);
            let place = Self::place(option);
            let known = (table[place] & !1 == option.free)
                & (!MISERE || table[place + Self::WORDS - 1] == option.unvisited);
            *rank =
                cycle.delay(option.free) << 8 | (lane as u32 + 1) | when(option.free == 0) as u32;
            // A branch, so that the search runs on while the table is read.
            if known {
                std::hint::cold_path();
                if table[place] & 1 == 0 {
                    return true;
                }
                *rank = u32::MAX;
            }
        }
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            if b < K {
                (order[a], order[b]) = (order[a].min(order[b]), order[a].max(order[b]));
            }
        }
        let byte = |rank: u32| (rank & when(rank != u32::MAX) as u32) as u8;
        frame.queue = u32::from_le_bytes([
            byte(order[0]),
            byte(order[1]),
            byte(order[2]),
            byte(order[3]),
        ]);
        false
    }

    fn frame(&self, loan: Loan) -> Option<&Frame> {
        (self.path[..self.depth].get(loan.depth)).filter(|frame| frame.entered == loan.entered)
    }
}

impl<const K: usize, const MISERE: bool> Search for Sprinter<K, MISERE> {
    fn take_turn(&mut self) -> Result<Option<Outcome>, Undecided> {
        let wins = self.instructions.run(
            #[inline(always)]
            || self.resume(),
        );
        Ok(wins.map(|wins| if wins { Outcome::N } else { Outcome::P }))
    }

    fn offer(&self) -> Option<Loan> {
        let frames = self.path[..self.depth].iter().enumerate();
        let mut old =
            frames.take_while(|(_, frame)| frame.entered + self.nodes_in_a_turn <= self.searched);
        old.find_map(|(depth, frame)| {
            let option = frame
                .lanes()
                .skip(1)
                .find(|lane| frame.lent >> lane & 1 == 0)?;
            let entered = frame.entered;
            Some(Loan {
                depth,
                entered,
                option,
            })
        })
    }

    fn lend(&mut self, loan: Loan, budget: &Budget) -> Result<Box<dyn Search>, Undecided> {
        let _memory = budget.reserve(Self::BYTES)?;
        self.path[loan.depth].lent |= 1 << loan.option;
        Ok(Box::new(Sprinter::<K, MISERE> {
            table: self.table.clone(),
            path: self.path.clone(),
            depth: 0,
            step: Step::Search(self.path[loan.depth].option(loan.option)),
            _memory,
            ..*self
        }))
    }

    fn need(&self, loan: Loan) -> Need {
        match (self.frame(loan))
            .and_then(|frame| frame.lanes().position(|lane| lane == loan.option))
        {
            Some(0) => Need::Now,
            Some(_) => Need::Perhaps,
            None => Need::Never,
        }
    }

    fn settle(&mut self, loan: Loan, borrower: Box<dyn Any>) {
        let Some(&Sprinter {
            step: Step::Report(opponent_wins),
            depth: 0,
            ..
        }) = borrower.downcast_ref::<Self>()
        else {
            unreachable!("a borrower is a search of the same kind, and has finished");
        };
        match self.need(loan) {
            Need::Never => {}
            Need::Perhaps if opponent_wins => {
                let frame = &mut self.path[loan.depth];
                let others = Vec::from_iter(frame.lanes().filter(|&lane| lane != loan.option));
                frame.queue = others
                    .iter()
                    .rev()
                    .fold(0, |queue, &lane| queue << 8 | (lane as u32 + 1));
            }
            // A win that waits to be reported stands.
            _ if loan.depth + 1 == self.depth && matches!(self.step, Step::Report(false)) => {}
            _ => (self.depth, self.step) = (loan.depth + 1, Step::Report(opponent_wins)),
        }
    }
}

#[cfg(test)]
mod tests;
