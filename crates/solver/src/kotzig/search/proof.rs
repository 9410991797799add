//! Results that say which cells they depend on, and so hold for many boards at once.

use super::cells::Cells;
use crate::Outcome;

/// The cells that a proof depends on. The proof holds on every board where all of `free` are free
/// and none of `blocked` is, whatever the other cells are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Zone<const W: usize> {
    pub free: Cells<W>,
    pub blocked: Cells<W>,
}

impl<const W: usize> Zone<W> {
    pub const EVERY_BOARD: Self = Zone {
        free: Cells::NONE,
        blocked: Cells::NONE,
    };
    pub const NO_BOARD: Self = Zone {
        free: Cells::ALL,
        blocked: Cells::ALL,
    };

    pub fn fits(&self, free: Cells<W>) -> bool {
        ((self.free - free) | (self.blocked & free)).is_empty()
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
pub(super) struct Proof<const W: usize> {
    pub zone: Zone<W>,
    pub verdict: Verdict,
}
