//! What a rule sees.

use std::cell::{Cell, OnceCell, RefCell};

/// The game so far, as the rule sees it when it is to move.
///
/// Moves that lead to the starting position count in [`last`](View::last),
/// [`history`](View::history) and [`travelled`](View::travelled), but not in [`turn`](View::turn).
pub struct View<'a> {
    turn: u64,
    spot: Spot,
    visited: &'a [bool],
    recall: &'a dyn Fn() -> Vec<i64>,
    history: OnceCell<Vec<i64>>,
    cells_read: RefCell<Vec<usize>>,
    sum_read: Cell<bool>,
}

/// Where the token is and how it got there, short of the whole history.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub token: usize,
    pub travelled: i128,
    pub last: Option<i64>,
}

impl Spot {
    pub fn after(self, step: i64, size: usize) -> Spot {
        Spot {
            token: target(self.token, step, size),
            travelled: self.travelled + i128::from(step),
            last: Some(step),
        }
    }
}

/// The vertex `step` on from `vertex`.
pub(super) fn target(vertex: usize, step: i64, size: usize) -> usize {
    (vertex + step.rem_euclid(size as i64) as usize) % size
}

impl<'a> View<'a> {
    pub(super) fn new(
        moves: usize,
        spot: Spot,
        visited: &'a [bool],
        recall: &'a dyn Fn() -> Vec<i64>,
    ) -> Self {
        View {
            turn: turn(moves),
            spot,
            visited,
            recall,
            history: OnceCell::new(),
            cells_read: RefCell::default(),
            sum_read: Cell::new(false),
        }
    }

    /// The number of this move among the player's own, from 1.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// The opponent's last step, as written, if there is one.
    pub fn last(&self) -> Option<i64> {
        self.spot.last
    }

    /// The steps of both players so far, as written.
    ///
    /// A rule that calls this can tell any two games apart, so it is checked one game at a time.
    pub fn history(&self) -> &[i64] {
        self.history.get_or_init(self.recall)
    }

    /// The vertex that the token is on.
    pub fn at(&self) -> u64 {
        self.spot.token as u64
    }

    /// The sum of the steps so far, as written.
    pub fn travelled(&self) -> i128 {
        self.sum_read.set(true);
        self.spot.travelled
    }

    /// Whether the vertex `step` on from the token is unvisited. Any integer will do.
    pub fn is_free(&self, step: i64) -> bool {
        let cell = target(self.spot.token, step, self.visited.len());
        let mut read = self.cells_read.borrow_mut();
        if !read.contains(&cell) {
            read.push(cell);
        }
        !self.visited[cell]
    }

    /// Whether the rule asked for [`travelled`](View::travelled).
    pub(super) fn has_read_the_sum(&self) -> bool {
        self.sum_read.get()
    }

    /// The cells that the rule asked about, or `None` if it read the history.
    pub(super) fn into_cells_read(self) -> Option<Vec<usize>> {
        let read_history = self.history.get().is_some();
        (!read_history).then(|| self.cells_read.into_inner())
    }
}

/// The turn of the player who is to move after `moves` moves.
pub(super) fn turn(moves: usize) -> u64 {
    moves as u64 / 2 + 1
}
