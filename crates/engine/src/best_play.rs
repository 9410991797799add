//! The answer for one game, and its winning moves.

use modnim_language::{Game, Halt, Oracle};
use modnim_solver::{Answer, Method, Outcome, Position, Question};

use crate::keeper::Failure;
use crate::scheduler::Scheduler;

impl Scheduler {
    /// Answers `question` for each of `positions`.
    pub fn answers(
        &mut self,
        positions: &[Position],
        question: Question,
    ) -> Result<Vec<Result<Answer, Halt>>, Failure> {
        loop {
            let asker = self.asker();
            let answer = |(index, position): (usize, _)| {
                if index % 1024 == 1023 {
                    asker.budget().check()?;
                }
                asker.answer(position, question)
            };
            let answers = Vec::from_iter(positions.iter().enumerate().map(answer));
            let needs = asker.take_needs();
            if needs.is_empty() {
                return Ok(answers);
            }
            self.solve(needs)?;
        }
    }

    /// The options of `game` that are P-positions.
    pub fn winning_options(&mut self, game: &Game) -> Result<Result<Vec<Position>, Halt>, Failure> {
        let (convention, budget) = (game.convention(), &self.options().budget);
        if self.solvers.method() == Method::Fastest
            && let Some(found) = game.position().winning_options(convention, budget)
        {
            return Ok(found.map_err(Halt::from));
        }
        let options = match game.position().options(self.solvers.method(), budget) {
            Ok(options) => options,
            Err(stop) => return Ok(Err(stop.into())),
        };
        let answers = self.answers(&options, Question::Outcome(convention))?;
        let winning = options
            .into_iter()
            .zip(answers)
            .filter_map(|(option, answer)| {
                let winning =
                    answer.map(|answer| (answer.outcome() == Outcome::P).then_some(option));
                winning.transpose()
            });
        Ok(winning.collect())
    }
}
