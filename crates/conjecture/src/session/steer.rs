//! For a caller that decides, as it goes, what to ask next and how long to wait for it.

use std::sync::Arc;
use std::time::Duration;

use modnim_checker::Theorem;
use modnim_language::{Datum, Evaluator, Oracle};
use modnim_solver::Undecided;

use super::Session;
use crate::conjecture::{Conjecture, Subject};

impl Session {
    /// Does `work`, and leaves undecided whatever is not done after `time`. The session goes on.
    pub fn within<T>(&mut self, time: Duration, work: impl FnOnce(&mut Session) -> T) -> T {
        let shorter = self.scheduler.options().budget.within(time);
        let whole = self.scheduler.replace_budget(shorter);
        let result = work(self);
        self.scheduler.replace_budget(whole);
        result
    }

    /// The theorem on the game of `conjecture` as the parameter at `place` runs up from its value
    /// in `point`, or `None` if that is no family within the prover's reach.
    ///
    /// # Panics
    ///
    /// If `point` lacks a parameter, or there is none at `place`.
    pub fn theorem(
        &self,
        conjecture: &Conjecture,
        point: &[Datum],
        place: usize,
    ) -> Result<Option<Arc<Theorem>>, Undecided> {
        let (Subject::Game(game), Some(from)) = (&conjecture.subject, point[place].integer())
        else {
            return Ok(None);
        };
        let asker = self.scheduler.asker();
        let mut evaluator = Evaluator::new(&conjecture.program, asker.immediate());
        let Ok((subject, _)) =
            evaluator.subject(point, place, game, conjecture.has_grundy_values())
        else {
            return Ok(None);
        };
        let proved = asker.theorem(&subject, from)?;
        Ok(proved.ok().map(|proved| proved.theorem))
    }
}
