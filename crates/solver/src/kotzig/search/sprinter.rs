//! A search without zones, for three or four steps on at most 64 cells.
//!
//! With unrelated steps a proof depends on nearly the whole board, and its zone saves less than it costs. Here a
//! board is a word, turned so that the token is on bit 0. All [dead ends](super::dead_ends) are deleted at once, and
//! a table keeps whole boards.

mod cycle;
mod dash;

use std::any::Any;

use super::turns::{Loan, Need, Search};
use crate::{Budget, Outcome, Reservation, Undecided};
use cycle::{Board, Cycle, Reduced};
use dash::{Dash, Options};

const NODES_IN_A_TURN: u64 = 1 << 14;

/// The search of one position with `K` steps.
pub(super) struct Sprinter<const K: usize, const MISERE: bool> {
    dash: Dash<K, MISERE>,
    /// The nodes from the root that have options left to search.
    path: Vec<Frame>,
    /// What to do next.
    step: Step,
    nodes_in_a_turn: u64,
    /// A board with fewer free cells is searched in one go.
    large: u32,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
enum Step {
    Search(Board),
    /// Tell the deepest node of the path whether its option is won by the player who moves in it.
    Report(bool),
}

struct Frame {
    board: Board,
    options: Options,
    /// A byte for each option still to be refuted, from the lowest: its number plus one. The first is under way.
    queue: u32,
    /// A bit for each option that is lent.
    lent: u32,
    entered: u64,
}

impl Frame {
    fn waiting(&self) -> impl Iterator<Item = usize> + use<> {
        let bytes = self.queue.to_le_bytes().into_iter();
        bytes.map_while(|byte| usize::from(byte).checked_sub(1))
    }
}

impl<const K: usize, const MISERE: bool> Sprinter<K, MISERE> {
    const BYTES: usize = Dash::<K, MISERE>::BYTES + size_of::<[Frame; 64]>();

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
        Ok(Sprinter {
            dash: Dash::new(cycle),
            path: Vec::new(),
            step: match cycle.start(free, token as u32) {
                Reduced::Won => Step::Report(true),
                Reduced::Lost => Step::Report(false),
                Reduced::Open(board) => Step::Search(board),
            },
            nodes_in_a_turn: NODES_IN_A_TURN,
            large: if K == 3 { 27 } else { 22 },
            _memory,
        })
    }

    /// Goes on for a turn. Says whether the player to move at the root wins, once that is known.
    #[inline(always)]
    fn resume(&mut self) -> Option<bool> {
        let Sprinter { dash, path, .. } = self;
        let limit = dash.searched + self.nodes_in_a_turn;
        loop {
            // Whether the player to move wins, in the deepest node of the path.
            let wins = match self.step {
                Step::Search(_) if dash.searched >= limit => return None,
                Step::Search(board) if board.free.count_ones() < self.large => {
                    self.step = Step::Report(dash.wins(board));
                    continue;
                }
                Step::Search(board) => {
                    let mut options = Options::default();
                    let open = dash.open(board, &mut options);
                    path.push(Frame {
                        board,
                        options,
                        queue: match open.unwrap_or(0) {
                            count @ (0 | 1) => count as u32,
                            2 => dash.order::<2>(board, &options),
                            3 => dash.order::<3>(board, &options),
                            _ => dash.order::<K>(board, &options),
                        },
                        lent: 0,
                        entered: dash.searched,
                    });
                    open.is_none()
                }
                Step::Report(opponent_wins) => {
                    let Some(frame) = path.last_mut() else {
                        return Some(opponent_wins);
                    };
                    frame.queue >>= 8;
                    !opponent_wins
                }
            };
            let frame = path.last().expect("the step was at a node of the path");
            self.step = match frame.waiting().next() {
                Some(option) if !wins => Step::Search(frame.options[option]),
                _ => {
                    dash.record(frame.board, wins);
                    path.pop();
                    Step::Report(wins)
                }
            };
        }
    }

    fn frame(&self, loan: Loan) -> Option<&Frame> {
        (self.path.get(loan.depth)).filter(|frame| frame.entered == loan.entered)
    }
}

impl<const K: usize, const MISERE: bool> Search for Sprinter<K, MISERE> {
    fn take_turn(&mut self) -> Result<Option<Outcome>, Undecided> {
        let wins = self.dash.instructions.run(
            #[inline(always)]
            || self.resume(),
        );
        Ok(wins.map(|wins| if wins { Outcome::N } else { Outcome::P }))
    }

    fn offer(&self) -> Option<Loan> {
        let frames = self.path.iter().enumerate();
        let mut old = frames
            .take_while(|(_, frame)| frame.entered + self.nodes_in_a_turn <= self.dash.searched);
        old.find_map(|(depth, frame)| {
            let mut later = frame.waiting().skip(1);
            let option = later.find(|option| frame.lent >> option & 1 == 0)?;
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
            dash: self.dash.clone(),
            path: Vec::new(),
            step: Step::Search(self.path[loan.depth].options[loan.option]),
            _memory,
            ..*self
        }))
    }

    fn need(&self, loan: Loan) -> Need {
        match (self.frame(loan))
            .and_then(|frame| frame.waiting().position(|option| option == loan.option))
        {
            Some(0) => Need::Now,
            Some(_) => Need::Perhaps,
            None => Need::Never,
        }
    }

    fn settle(&mut self, loan: Loan, borrower: Box<dyn Any>) {
        let Some(Step::Report(opponent_wins)) = (borrower.downcast_ref::<Self>())
            .filter(|borrower| borrower.path.is_empty())
            .map(|borrower| borrower.step)
        else {
            unreachable!("a borrower is a search of the same kind, and has finished");
        };
        match self.need(loan) {
            Need::Never => {}
            Need::Perhaps if opponent_wins => {
                let frame = &mut self.path[loan.depth];
                let others = Vec::from_iter(frame.waiting().filter(|&other| other != loan.option));
                frame.queue = others
                    .iter()
                    .rev()
                    .fold(0, |queue, &option| queue << 8 | (option as u32 + 1));
            }
            // A win that waits to be reported stands.
            _ if loan.depth + 1 == self.path.len() && matches!(self.step, Step::Report(false)) => {}
            _ => {
                self.path.truncate(loan.depth + 1);
                self.step = Step::Report(opponent_wins);
            }
        }
    }
}

#[cfg(test)]
mod tests;
