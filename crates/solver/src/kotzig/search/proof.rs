//! Results that say which cells they depend on, and so hold for many boards at once.

use std::ops::BitOrAssign;

use super::cells::{Board, Cells};
use crate::Outcome;

/// The cells that a proof depends on. The proof holds on every board where these cells are as
/// named, whatever the others are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Zone<const W: usize, const M: usize> {
    pub free: Cells<W>,
    /// Visited or deleted.
    pub blocked: Cells<W>,
    /// Free or deleted.
    pub unvisited: Cells<M>,
    pub visited: Cells<M>,
}

impl<const W: usize, const M: usize> Zone<W, M> {
    pub const EVERY_BOARD: Self = Zone {
        free: Cells::NONE,
        blocked: Cells::NONE,
        unvisited: Cells::NONE,
        visited: Cells::NONE,
    };
    pub const NO_BOARD: Self = Zone {
        free: Cells::ALL,
        blocked: Cells::ALL,
        ..Self::EVERY_BOARD
    };

    pub fn fits(&self, board: Board<W, M>) -> bool {
        let Board { free, unvisited } = board;
        let misere = (self.unvisited - unvisited) | (self.visited & unvisited);
        ((self.free - free) | (self.blocked & free) | misere.resized()).is_empty()
    }

    /// The cells that must not have been visited.
    pub fn needed(&self) -> Cells<W> {
        self.free | self.unvisited.resized()
    }

    /// Makes sure that there is a move to one of `targets`, as there is on `board`. Only misère
    /// play asks: a player with no move at all has won.
    pub fn keep_a_move(&mut self, targets: Cells<W>, board: Board<W, M>) {
        if M > 0 && !self.needed().meets(targets) {
            self.unvisited |= (board.unvisited & targets.resized()).only_first();
        }
    }
}

impl<const W: usize, const M: usize> BitOrAssign for Zone<W, M> {
    fn bitor_assign(&mut self, other: Self) {
        self.free |= other.free;
        self.blocked |= other.blocked;
        self.unvisited |= other.unvisited;
        self.visited |= other.visited;
    }
}

/// What becomes of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Loses,
    /// Wins by the step with this number.
    WinsBy(u16),
    /// Wins by taking from the heap or, in misère play, by having no move.
    WinsInPlace,
}

impl Verdict {
    pub fn outcome(self) -> Outcome {
        match self {
            Verdict::Loses => Outcome::P,
            Verdict::WinsBy(_) | Verdict::WinsInPlace => Outcome::N,
        }
    }
}

/// A verdict for one place of the token, on all the boards that fit a zone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proof<const W: usize, const M: usize> {
    pub zone: Zone<W, M>,
    pub verdict: Verdict,
}
