//! Marks, which say what is known of a move, and the rule of the game.

use std::fmt;

use crate::claim::Question;

/// A digit: the move is legal and leads to that value. `x`: it is illegal. `?`: nothing is said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(u8);

/// How each mark is written.
const SIGNS: &str = "0123456789x?";

impl Mark {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const ILLEGAL: Self = Self(10);
    pub const UNKNOWN: Self = Self(11);

    pub fn parse(sign: char) -> Option<Self> {
        SIGNS.find(sign).map(|index| Self(index as u8))
    }

    pub fn value(self) -> Option<u32> {
        (self.0 < Self::ILLEGAL.0).then_some(self.0.into())
    }

    pub fn follows_from(self, known: Self) -> bool {
        self == Self::UNKNOWN || self == known
    }

    /// Stores `marks` two to a byte.
    pub fn pack(marks: &[Self]) -> Vec<u8> {
        let (pairs, odd) = marks.as_chunks();
        let pairs = pairs.iter().map(|[a, b]| a.0 + 16 * b.0);
        pairs.chain(odd.iter().map(|a| a.0)).collect()
    }

    /// The two marks that `pack` stored in a byte.
    pub fn unpack(byte: u8) -> [Self; 2] {
        [Self(byte % 16), Self(byte / 16)]
    }

    /// The set of this mark alone, as a bit.
    pub fn bit(self) -> usize {
        1 << self.0
    }

    pub fn set(marks: impl IntoIterator<Item = Self>) -> usize {
        marks.into_iter().fold(0, |set, mark| set | mark.bit())
    }
}

impl From<bool> for Mark {
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}`", char::from(SIGNS.as_bytes()[usize::from(self.0)]))
    }
}

impl Question {
    /// The mark of a position from the marks of its moves, of which there are at most nine.
    pub(crate) fn rule(self, moves: impl IntoIterator<Item = Mark>) -> Mark {
        self.rule_on(Mark::set(moves))
    }

    /// The rule for every set of marks, which is faster to look up than to apply.
    pub(crate) fn table(self) -> Vec<Mark> {
        (0..1 << SIGNS.len()).map(|set| self.rule_on(set)).collect()
    }

    fn rule_on(self, moves: usize) -> Mark {
        let options = moves & !Mark::ILLEGAL.bit();
        let has = |mark: Mark| options & mark.bit() != 0;
        match self {
            Self::Normal | Self::Misere if has(Mark::ZERO) => Mark::ONE,
            _ if has(Mark::UNKNOWN) => Mark::UNKNOWN,
            Self::Normal => Mark::ZERO,
            Self::Misere => Mark::from(options == 0),
            Self::Grundy => Mark(options.trailing_ones() as u8),
        }
    }
}
