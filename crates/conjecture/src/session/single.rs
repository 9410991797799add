//! Questions about one game, as the command line puts them.

use modnim_language::{Game, Halt, Move};
use modnim_solver::{Answer, Convention, Outcome, Question, Undecided};

use super::Session;
use crate::conjecture::{Conjecture, Rules};
use crate::diagnostic::Diagnostic;
use crate::statement::Statement;

/// What is known of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Its outcome, or its Grundy value if that was asked for.
    pub answer: Result<Answer, Undecided>,
    /// The moves to P-positions, in increasing order.
    pub winning_moves: Result<Vec<Move>, Undecided>,
    /// Where the rules led past a limit, if they did.
    trouble: Option<String>,
}

impl Solution {
    /// Why the answer or the winning moves are missing, if one is.
    pub fn why_undecided(&self) -> Option<String> {
        let why = self.winning_moves.as_ref().err()?;
        Some(self.trouble.clone().unwrap_or_else(|| why.to_string()))
    }
}

/// A statement that has only a game, with the ranges given.
fn only(
    rules: &Rules,
    game: &str,
    ranges: Vec<(String, String)>,
) -> Result<Conjecture, Diagnostic> {
    rules.conjecture(Statement {
        game: Some(game.to_owned()),
        ranges,
        ..Statement::default()
    })
}

impl Session {
    /// The game that an expression without parameters stands for. The inner error is a limit that
    /// was reached on the way.
    pub fn game(&self, expression: &str) -> Result<Result<Game, Undecided>, Diagnostic> {
        let conjecture = only(&self.rules, expression, Vec::new())?;
        if !conjecture.parameters().is_empty() {
            return Err(Diagnostic::new("`±` makes this two games").with_hint("write `+` or `-`"));
        }
        self.game_at(&conjecture, &[])
    }

    /// Solves one game.
    pub fn solve(&mut self, game: &Game, grundy: bool) -> Result<Solution, Diagnostic> {
        let convention = game.convention();
        if grundy && convention == Convention::Misere {
            return Err(Diagnostic::new("a misère game has no Grundy value")
                .with_hint("leave out `--grundy`"));
        }
        let question = if grundy {
            Question::Grundy
        } else {
            Question::Outcome(convention)
        };
        let solution = self.solution(game, question);
        // In play the next question is about an option, and finds its work done.
        match solution
            .as_ref()
            .is_ok_and(|found| found.winning_moves.is_ok())
        {
            true => self.scheduler.trim(),
            false => self.scheduler.end_table(),
        }
        solution
    }

    fn solution(&mut self, game: &Game, question: Question) -> Result<Solution, Diagnostic> {
        let position = std::slice::from_ref(game.position());
        let answer = self.scheduler.answers(position, question)?.swap_remove(0);
        let winning = match &answer {
            Ok(answer) if answer.outcome() == Outcome::N => self.scheduler.winning_options(game)?,
            Ok(_) => Ok(Vec::new()),
            Err(halt) => Err(halt.clone()),
        };
        let trouble = match &winning {
            Err(Halt::Unproved(error)) => Some(match self.rules.diagnose(error).line() {
                Some(line) => format!("{}, by line {line} of the rules", error.message),
                None => error.message.clone(),
            }),
            _ => None,
        };
        Ok(Solution {
            answer: self.undecided(answer)?,
            winning_moves: self
                .undecided(winning)?
                .map(|options| game.moves_to(options)),
            trouble,
        })
    }

    /// Tells a limit from a fault in the rules.
    pub(super) fn undecided<T>(
        &self,
        result: Result<T, Halt>,
    ) -> Result<Result<T, Undecided>, Diagnostic> {
        match result {
            Ok(found) => Ok(Ok(found)),
            Err(Halt::Error(error)) => Err(self.rules.diagnose(&error)),
            Err(Halt::Undecided(why)) => Ok(Err(why)),
            Err(_) => Ok(Err(Undecided::TooLarge("the rules lead past a limit"))),
        }
    }
}
