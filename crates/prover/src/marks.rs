//! What an automaton may say of a move, and the rule of the game in those terms.

use modnim_solver::{Convention, Question};

/// [`UNKNOWN`], [`ILLEGAL`] or a [`value`]; or several of these packed side by side, first lowest.
pub type Marks = u16;

/// No claim: `?` in a certificate. It is zero, so packed marks that claim nothing are zero too.
pub const UNKNOWN: Marks = 0;
/// The cell is visited: `x` in a certificate.
pub const ILLEGAL: Marks = 1;

/// The mark of a position whose value is known: 0 for P and 1 for N, or the Grundy value.
pub const fn value(value: u16) -> Marks {
    value + 2
}

/// The bits that one mark takes.
pub fn bits(question: Question) -> usize {
    match question {
        Question::Outcome(_) => 2,
        Question::Grundy => 3,
    }
}

/// Mark number `index`, from 0, of packed marks.
pub fn unpack(marks: Marks, index: usize, bits: usize) -> Marks {
    (marks >> (index * bits)) & ((1 << bits) - 1)
}

/// The mark of a position, given the marks of its moves.
pub fn rule(question: Question, moves: impl IntoIterator<Item = Marks>) -> Marks {
    let seen = moves.into_iter().fold(0u32, |seen, mark| seen | 1 << mark);
    let unknown = seen & 1 << UNKNOWN != 0;
    let values = seen >> value(0);
    match question {
        Question::Outcome(_) if values & 1 != 0 => value(1),
        _ if unknown => UNKNOWN,
        Question::Outcome(Convention::Misere) if values == 0 => value(1),
        _ => value(values.trailing_ones() as u16),
    }
}

/// The first `count` of some packed marks, as a certificate spells them.
pub fn spell(marks: Marks, count: usize, bits: usize) -> String {
    let letter = |index| char::from(b"?x012345"[usize::from(unpack(marks, index, bits))]);
    (0..count).map(letter).collect()
}
