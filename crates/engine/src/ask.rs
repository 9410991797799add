//! The evaluator's view of a run.

use std::cell::RefCell;
use std::sync::Arc;

use modnim_checker::Subject;
use modnim_checker::claim::{Claim, Rule, Sequence};
use modnim_language::{Census, Decision, Halt, Oracle, Proved, Repeats};
use modnim_solver::{
    Answer, Batch, Budget, Convention, Method, Outcome, PPositions, Position, Question, Undecided,
};

use crate::known::{Found, Known, Need, Needs};
use crate::proofs::Proofs;
use crate::solvers::Solvers;

/// Answers from what is known, and notes the rest.
pub struct Asker<'s> {
    solvers: &'s Solvers,
    known: &'s Known,
    needs: RefCell<Needs>,
    /// The same, but solving what is missing on the spot. It has no such twin itself.
    immediate: Option<Box<Asker<'s>>>,
}

impl<'s> Asker<'s> {
    pub(crate) fn new(solvers: &'s Solvers, known: &'s Known) -> Self {
        let asker = |immediate| Asker {
            solvers,
            known,
            needs: RefCell::default(),
            immediate,
        };
        asker(Some(Box::new(asker(None))))
    }

    /// How many things it has noted.
    pub fn count_needs(&self) -> usize {
        self.needs.borrow().0.len()
    }

    /// What it has noted, for [`Scheduler::solve`](crate::Scheduler::solve).
    pub fn take_needs(&self) -> Needs {
        self.needs.take()
    }

    /// The provers and the checker.
    pub fn proofs(&self) -> &Proofs {
        &self.solvers.automata.proofs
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
        self.needs.borrow_mut().0.insert(need);
        Err(Halt::Pending)
    }

    /// In normal play a sum's Grundy value is the nim-sum of its parts'.
    fn add_up(&self, parts: &[Position], question: Question) -> Result<Answer, Halt> {
        // Asking for all parts before giving up gets them solved together.
        let answers = Vec::from_iter(parts.iter().map(|part| self.answer(part, Question::Grundy)));
        let mut sum = 0;
        for answer in answers {
            sum ^= answer?.grundy().expect("a Grundy value was asked for");
        }
        Ok(match (question, sum) {
            (Question::Grundy, _) => Answer::Grundy(sum),
            (Question::Outcome(_), 0) => Answer::Outcome(Outcome::P),
            (Question::Outcome(_), _) => Answer::Outcome(Outcome::N),
        })
    }
}

impl Oracle for Asker<'_> {
    fn budget(&self) -> &Budget {
        &self.solvers.options.budget
    }

    fn answer(&self, position: &Position, question: Question) -> Result<Answer, Halt> {
        let position = if self.is_reference() {
            position.clone()
        } else if position.parts().len() > 1 && question != Question::Outcome(Convention::Misere) {
            return self.add_up(position.parts(), question);
        } else if let Some(batch) = self.batch(position, question)
            && let Some(answer) = batch.get(position)
        {
            return Ok(answer);
        } else {
            position.canonical(self.budget())?
        };
        match self.find(Need::Answer(position, question))? {
            Found::Answer(answer) => Ok(answer),
            _ => unreachable!("an answer was asked for"),
        }
    }

    fn batch(&self, position: &Position, question: Question) -> Option<&Batch> {
        let is_tabled = position.in_a_table().is_some() && !self.solvers.stores(position);
        is_tabled.then(|| self.known.batch(position, question))?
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
        self.solvers.method() == Method::Reference
    }

    fn theorem(&self, subject: &Subject, from: i64) -> Result<Result<Proved, String>, Undecided> {
        let theorem = self.proofs().theorem(subject, from, self.budget())?;
        Ok(theorem.map(|(proved, _)| proved))
    }

    fn decide(
        &self,
        claim: &Claim,
        method: modnim_language::Method,
    ) -> Result<Decision, Undecided> {
        self.proofs().decide(claim, method, self.budget())
    }

    fn repeats(&self, of: &Sequence, rules: &[Rule]) -> Result<Result<Repeats, String>, Undecided> {
        self.proofs().repeats(of, rules, self.budget())
    }
}
