//! For a caller that decides, as it goes, what to ask next and how long to wait for it.

use std::sync::Arc;
use std::time::Duration;

use modnim_checker::Theorem;
use modnim_language::{Datum, Evaluator, Game, Halt, Oracle};
use modnim_solver::{Budget, Undecided};

use super::Session;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;

impl Session {
    /// Does `work`, and leaves undecided whatever is not done after `time`. The session goes on.
    pub fn within<T>(&mut self, time: Duration, work: impl FnOnce(&mut Session) -> T) -> T {
        let shorter = self.scheduler.options().budget.within(time);
        let whole = self.scheduler.replace_budget(shorter);
        let result = work(self);
        self.scheduler.replace_budget(whole);
        result
    }

    /// The limits of the session, for work that the caller does itself.
    pub fn budget(&self) -> &Budget {
        &self.scheduler.options().budget
    }

    /// The game of `conjecture` at one of its points. The inner error is a limit that was reached.
    pub fn game_at(
        &self,
        conjecture: &Conjecture,
        point: &[Datum],
    ) -> Result<Result<Game, Undecided>, Diagnostic> {
        let Subject::Game(expr) = &conjecture.subject else {
            return Err(Diagnostic::new("this is no game").with_hint("write one like `Γ(2, 3; n)`"));
        };
        let asker = self.scheduler.asker();
        match Evaluator::new(&conjecture.program, asker.immediate())
            .at(point)
            .game(expr)
        {
            Ok(game) => Ok(Ok(Game::clone(&game))),
            Err(Halt::Error(error)) => Err(conjecture.diagnose(&error, point)),
            Err(halt) => self.undecided(Err(halt)),
        }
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
