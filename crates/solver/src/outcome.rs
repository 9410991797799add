//! What can be asked of an impartial game, and the answers.

use std::fmt;

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The previous player wins: the player to move loses.
    P,
    /// The next player, the one to move, wins.
    N,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::P => "P",
            Outcome::N => "N",
        })
    }
}

/// What happens to the player who cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Convention {
    /// That player loses.
    Normal,
    /// That player wins.
    Misere,
}

/// What to compute about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Question {
    /// Who wins under a convention.
    Outcome(Convention),
    /// The Grundy value, which is defined for normal play only.
    Grundy,
}

/// The answer to a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// Who wins.
    Outcome(Outcome),
    /// The least natural number that is not the Grundy value of an option.
    Grundy(u32),
}

impl Answer {
    /// Who wins. A position is P exactly when its Grundy value is 0.
    pub fn outcome(self) -> Outcome {
        match self {
            Answer::Outcome(outcome) => outcome,
            Answer::Grundy(0) => Outcome::P,
            Answer::Grundy(_) => Outcome::N,
        }
    }

    /// The Grundy value, if that was the question.
    pub fn grundy(self) -> Option<u32> {
        match self {
            Answer::Outcome(_) => None,
            Answer::Grundy(value) => Some(value),
        }
    }
}
