//! What the evaluator needs from the solvers, and why it may stop short of a value.

use std::num::NonZeroU64;
use std::sync::Arc;

use modnim_checker::claim::{Claim, Rule, Sequence};
use modnim_checker::{Checker, Subject};
use modnim_solver::{
    Answer, Batch, Budget, Convention, Fault, PPositions, Position, Question, Stop, Undecided,
};

use crate::error::{Error, Span};
pub use crate::lower::decision::Proved;
use crate::lower::decision::{Decision, Method, Repeats, by_periods};

/// Why an expression has no value yet, or none at all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Halt {
    /// The expression is at fault.
    Error(Box<Error>),
    /// The oracle has noted a question. Evaluate again when it has the answer.
    Pending,
    /// A limit was reached.
    Undecided(Undecided),
    /// This part is out of reach: of a proof, or of the solver for a rule.
    Unproved(Box<Error>),
}

impl From<Box<Error>> for Halt {
    fn from(error: Box<Error>) -> Self {
        Halt::Error(error)
    }
}

impl From<Undecided> for Halt {
    fn from(why: Undecided) -> Self {
        Halt::Undecided(why)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        let error = |fault: &Fault| {
            let place = fault.place.clone();
            let span = place.map_or(Span::NOWHERE, |(source, bytes)| Span {
                source,
                start: bytes.start,
                end: bytes.end,
            });
            let mut error = Error::new(span, &fault.message);
            error.hint.clone_from(&fault.hint);
            error
        };
        match stop {
            Stop::Undecided(why) => Halt::Undecided(why),
            Stop::OutOfReach(fault) => Halt::Unproved(error(&fault)),
            Stop::Error(fault) => Halt::Error(error(&fault)),
        }
    }
}

impl Halt {
    /// The same, at `span` if it has no place of its own.
    pub(crate) fn or_at(mut self, span: Span) -> Halt {
        if let Halt::Error(error) | Halt::Unproved(error) = &mut self
            && error.span == Span::NOWHERE
        {
            error.span = span;
        }
        self
    }
}

/// Names the list of all P-positions of m-Modular Nim on some number of heaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Census {
    /// The number of heaps.
    pub heaps: usize,
    /// The modulus.
    pub m: NonZeroU64,
    /// Normal or misère play.
    pub convention: Convention,
}

/// Answers the evaluator's questions about games.
pub trait Oracle {
    /// The limits that evaluation itself has to keep.
    fn budget(&self) -> &Budget;

    /// An outcome or a Grundy value.
    fn answer(&self, position: &Position, question: Question) -> Result<Answer, Halt>;

    /// Where the answers are at hand for positions of the kind of this one, if anywhere.
    fn batch(&self, _position: &Position, _question: Question) -> Option<&Batch> {
        None
    }

    /// A complete list of P-positions.
    fn p_positions(&self, census: Census) -> Result<Arc<PPositions>, Halt>;

    /// The number of ordered P-positions.
    fn p_count(&self, census: Census) -> Result<u64, Halt>;

    /// An oracle that never says [`Halt::Pending`], for work that is too long to start again.
    fn immediate(&self) -> &dyn Oracle;

    /// Whether strategies are to be played out one game at a time, straight from the definition.
    fn is_reference(&self) -> bool;

    /// A theorem on `subject` for every parameter from `from` up, or why there is none.
    fn theorem(&self, subject: &Subject, from: i64) -> Result<Result<Proved, String>, Undecided>;

    /// What the checker says of `claim`, given evidence of that kind. By default the only evidence
    /// is what [`theorem`](Self::theorem) gives.
    fn decide(&self, claim: &Claim, method: Method) -> Result<Decision, Undecided> {
        if method != Method::Periods {
            return Ok(Decision::Unsuited("it needs automata over numerals".into()));
        }
        let theorem = &mut |subject: &Subject, from| self.theorem(subject, from);
        by_periods(
            claim,
            Vec::new(),
            &Checker::default(),
            self.budget(),
            theorem,
        )
    }

    /// How `sequence` repeats, if the checker has confirmed that it does for ever, or else why not.
    fn repeats(&self, _: &Sequence, _: &[Rule]) -> Result<Result<Repeats, String>, Undecided> {
        Ok(Err("no period can be proved here".into()))
    }
}
