//! How a rule fared.

use std::fmt;

use crate::{Convention, Kotzig, Undecided};

/// One of the two players. The first is the one to move in the position that was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The player who moves first.
    First,
    /// The other player.
    Second,
}

impl Side {
    /// Who is to move after `moves` moves.
    pub fn to_move(moves: usize) -> Side {
        [Side::First, Side::Second][moves % 2]
    }

    /// The other side.
    #[must_use]
    pub fn opponent(self) -> Side {
        match self {
            Side::First => Side::Second,
            Side::Second => Side::First,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Side::First => "first",
            Side::Second => "second",
        })
    }
}

/// The result of playing a rule against every defence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It wins every game.
    Wins(Victory),
    /// It loses at least one.
    Loses(Refutation),
}

/// How much of a win is the rule's own work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Victory {
    /// Who followed the rule.
    pub side: Side,
    /// Whether the rule chose a step itself in any game.
    pub chose_a_step: bool,
    /// What it left to perfect play, if anything.
    pub handover: Option<Handover>,
}

/// When a rule says [`Best`](super::Choice::Best), over all defences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handover {
    /// The earliest turn, counting the player's own moves from 1.
    pub earliest_turn: u64,
    /// The latest turn.
    pub latest_turn: u64,
    /// The number of unvisited vertices at the earliest turn.
    pub free_cells: u64,
    /// Whether every game is handed over, so that the rule finishes none itself.
    pub always: bool,
}

/// A game that the rule loses.
///
/// It is one in which the rule is soonest left without a move, plays an illegal step, or hands over
/// a lost position. Among those it is the least when read from its last move backwards, with steps
/// in the order in which they are written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refutation {
    /// The position in which the game starts.
    pub start: Kotzig,
    /// What happens to the player who cannot move.
    pub convention: Convention,
    /// Who followed the rule.
    pub side: Side,
    /// The moves of both players, as written. All are legal.
    pub steps: Vec<i64>,
    /// The illegal step that the rule chose after them. Without one, no move is left.
    pub illegal_step: Option<i64>,
    /// The index in `steps` from which both sides play perfectly, if the rule handed over.
    pub handed_over_at: Option<usize>,
    /// The first move that threw the win away; `None` if the start was already lost.
    pub mistake: Option<Mistake>,
}

/// A move that turned a won position into a lost one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its index in [`Refutation::steps`]. One past the end stands for the illegal step.
    pub index: usize,
    /// The first step, in the written order, that would have won.
    pub winning_step: i64,
}

/// Why a trial has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop<E> {
    /// A limit was reached.
    #[error(transparent)]
    Undecided(#[from] Undecided),
    /// The rule returned this error after these steps, and loses no game sooner.
    #[error("the rule fails after the steps {1:?}: {0}")]
    Rule(E, Vec<i64>),
}
