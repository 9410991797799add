//! Oracles that solve little or nothing.

use std::sync::Arc;

use modnim_checker::{Family, Linear, Subject};
use modnim_solver::{
    Answer, Budget, Convention, Outcome, PPositions, Position, Question, Undecided,
};

use crate::oracle::{Census, Halt, Oracle, Proved};

const NOT_SOLVED: Undecided = Undecided::TooLarge("no game is solved here");
/// The most positions below one that is solved to explain a counterexample.
const NEAR: u64 = 20_000;
/// The most cells that are searched for that, with up to two steps and with more. A theorem on the
/// steps of one small board could take minutes.
const SEARCHED: [u64; 2] = [80, 24];

/// Solves no game, and so decides only what is plain arithmetic.
#[derive(Clone, Copy)]
pub struct NoGames<'b>(pub &'b Budget);

/// Solves only small games, and answers for a large one of Kotzig's Nim by a theorem. A
/// counterexample may lie too far out for any solver.
pub(super) struct Nearby<'o>(pub(super) &'o dyn Oracle);

impl Oracle for NoGames<'_> {
    fn budget(&self) -> &Budget {
        self.0
    }

    fn answer(&self, _: &Position, _: Question) -> Result<Answer, Halt> {
        Err(NOT_SOLVED.into())
    }

    fn p_positions(&self, _: Census) -> Result<Arc<PPositions>, Halt> {
        Err(NOT_SOLVED.into())
    }

    fn p_count(&self, _: Census) -> Result<u64, Halt> {
        Err(NOT_SOLVED.into())
    }

    fn immediate(&self) -> &dyn Oracle {
        self
    }

    fn is_reference(&self) -> bool {
        true
    }

    fn theorem(&self, _: &Subject, _: i64) -> Result<Result<Proved, String>, Undecided> {
        Err(NOT_SOLVED)
    }
}

impl Oracle for Nearby<'_> {
    fn budget(&self) -> &Budget {
        self.0.budget()
    }

    fn answer(&self, position: &Position, question: Question) -> Result<Answer, Halt> {
        let Position::Kotzig(game) = position else {
            let size = |part: &Position| {
                let heaps = part.in_a_table()?.1.to_vec().into_iter();
                Some(heaps.fold(1u64, |size, heap| {
                    size.saturating_mul(heap.saturating_add(1))
                }))
            };
            return match position
                .parts()
                .iter()
                .all(|it| size(it).is_some_and(|it| it <= NEAR))
            {
                true => self.0.immediate().answer(position, question),
                false => Err(NOT_SOLVED.into()),
            };
        };
        if game.size() <= SEARCHED[usize::from(game.steps().len() > 2)] && !self.is_reference() {
            return self.0.immediate().answer(position, question);
        }
        let constant = |offset: u64| Linear {
            slope: 0,
            offset: offset.cast_signed(),
        };
        let family = Family {
            steps: game.steps().iter().copied().map(constant).collect(),
            size: constant(game.size()),
        };
        let start = match question {
            Question::Outcome(Convention::Normal) => Subject::Outcome(family),
            Question::Outcome(Convention::Misere) => Subject::MisereOutcome(family),
            Question::Grundy => Subject::Grundy(family),
        };
        let subject = match game.path() {
            [] => start,
            [step] if let Ok(index) = game.steps().binary_search(step) => {
                Subject::After(start.into(), index)
            }
            _ => return Err(NOT_SOLVED.into()),
        };
        let proved = self.0.theorem(&subject, 0)?.ok();
        Ok(
            match (
                question,
                proved
                    .and_then(|it| it.theorem.value(0))
                    .ok_or(NOT_SOLVED)?,
            ) {
                (Question::Grundy, value) => Answer::Grundy(value),
                (_, 0) => Answer::Outcome(Outcome::P),
                _ => Answer::Outcome(Outcome::N),
            },
        )
    }

    fn p_positions(&self, _: Census) -> Result<Arc<PPositions>, Halt> {
        Err(NOT_SOLVED.into())
    }

    fn p_count(&self, _: Census) -> Result<u64, Halt> {
        Err(NOT_SOLVED.into())
    }

    fn immediate(&self) -> &dyn Oracle {
        self
    }

    fn is_reference(&self) -> bool {
        self.0.is_reference()
    }

    fn theorem(&self, subject: &Subject, from: i64) -> Result<Result<Proved, String>, Undecided> {
        self.0.theorem(subject, from)
    }
}
