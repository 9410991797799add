//! The rules of one game: fixed steps, and a question.

use crate::claim::Question;

/// The least size that is left to the automata. Smaller cycles are solved from the definition.
pub const FIRST_LARGE: i64 = 17;

pub struct Rules {
    pub question: Question,
    /// Non-zero and increasing.
    pub steps: Vec<i64>,
    /// A: the largest positive step, or 0.
    pub ahead: usize,
    /// B: the size of the most negative step, or 0.
    pub behind: usize,
}

impl Rules {
    /// Whether the steps are −1 and A alone.
    pub fn steps_back(&self) -> bool {
        matches!(self.steps[..], [-1, _])
    }
}
