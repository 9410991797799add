//! The way from a conjecture to its statement in mathematics.

use modnim_language::Typesetter;

use super::Conjecture;

impl Conjecture {
    /// What sets its texts as mathematics.
    pub fn typesetter(&self) -> Typesetter<'_> {
        let statement = self.statement();
        let subject = statement.game.as_deref().or(statement.value.as_deref());
        Typesetter::new(&self.program, subject)
    }
}
