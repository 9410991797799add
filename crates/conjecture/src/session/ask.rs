//! The evaluator's view of a session.

use std::cell::RefCell;
use std::sync::Arc;

use modnim_checker::Subject;
use modnim_language::{Census, Halt, Oracle, Position, Proved};
use modnim_solver::{Answer, Budget, PPositions, Question, Undecided};

use super::known::{Found, Known, Need, Needs};
use super::options::Engine;
use super::solve::Solvers;

/// Answers from what is known, and notes the rest.
pub(super) struct Asker<'s> {
    solvers: &'s Solvers,
    known: &'s Known,
    needs: RefCell<Needs>,
    /// The same, but solving what is missing on the spot. It has no such twin itself.
    immediate: Option<Box<Asker<'s>>>,
}

impl<'s> Asker<'s> {
    pub(super) fn new(solvers: &'s Solvers, known: &'s Known) -> Self {
        let asker = |immediate| Asker {
            solvers,
            known,
            needs: RefCell::default(),
            immediate,
        };
        asker(Some(Box::new(asker(None))))
    }

    pub(super) fn count_needs(&self) -> usize {
        self.needs.borrow().len()
    }

    pub(super) fn take_needs(&self) -> Needs {
        self.needs.take()
    }

    fn find(&self, need: Need) -> Result<Found, Halt> {
        if let Some(found) = self.known.found.get(&need) {
            return Ok(found.clone()?);
        }
        if let Some(answer) = self.solvers.read_off_an_automaton(&need) {
            return Ok(Found::Answer(answer));
        }
        if self.immediate.is_none() {
            return Ok(self.solvers.solve(&need)?);
        }
        self.needs.borrow_mut().insert(need);
        Err(Halt::Pending)
    }
}

impl Oracle for Asker<'_> {
    fn budget(&self) -> &Budget {
        &self.solvers.options.budget
    }

    fn answer(&self, position: &Position, question: Question) -> Result<Answer, Halt> {
        let position = match (position, self.solvers.options.engine) {
            (_, Engine::Reference) => position.clone(),
            (Position::Kotzig(game), _) => Position::Kotzig(game.canonical()),
            (Position::Heaps(game), _)
                if let Some(answer) = self.known.sieves.answer(game, question) =>
            {
                return Ok(answer);
            }
            _ => position.clone(),
        };
        match self.find(Need::Answer(position, question))? {
            Found::Answer(answer) => Ok(answer),
            _ => unreachable!("an answer was asked for"),
        }
    }

    fn p_positions(&self, census: Census) -> Result<Arc<PPositions>, Halt> {
        match self.find(Need::Positions(census))? {
            Found::Positions(positions) => Ok(positions),
            _ => unreachable!("positions were asked for"),
        }
    }

    fn p_count(&self, census: Census) -> Result<u64, Halt> {
        match self.find(Need::Count(census))? {
            Found::Count(count) => Ok(count),
            _ => unreachable!("a count was asked for"),
        }
    }

    fn immediate(&self) -> &dyn Oracle {
        self.immediate.as_deref().unwrap_or(self)
    }

    fn is_reference(&self) -> bool {
        self.solvers.options.engine == Engine::Reference
    }

    fn theorem(&self, subject: &Subject, from: i64) -> Result<Result<Proved, String>, Undecided> {
        self.solvers.theorem(subject, from)
    }
}
