//! The points of a long table, in plain integers.
//!
//! The hypothesis, the subject and the claim are compiled for all points that have the same first
//! few parameters, and lists of the same lengths in the rest. Wherever a term meets anything but
//! a plain integer, or the answer for the game is not at hand, the point is left to the evaluator.

use std::iter::zip;
use std::sync::Arc;

use modnim_solver::{Answer, Batch, Outcome, Position, Question, Ruleset};

use super::Evaluator;
use super::games::question;
use crate::builtin::Function;
use crate::compile::{Compiler, Context, Meaning, Term};
use crate::datum::Datum;
use crate::limits::WORK;
use crate::oracle::Oracle;
use crate::program::Program;
use crate::rules::RuleName;
use crate::syntax::{Expr, Node};
use crate::value::Value;

/// The most parts of expressions that are looked at.
const EFFORT: usize = 1 << 12;
/// The most work for a part that is evaluated beforehand. It may lie in a branch that no point takes.
const WORK_AHEAD: u64 = 1 << 14;
/// The most leading parameters whose values are compiled in.
const MOST_FIXED: usize = 8;

/// What is evaluated at each point of a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tabled<'a> {
    /// The points at which it is false are left out.
    pub hypothesis: Option<&'a Expr>,
    /// The game, and whether its Grundy value is asked for.
    pub game: Option<(&'a Expr, bool)>,
    /// The value.
    pub value: Option<&'a Expr>,
    /// The claim.
    pub claim: Option<&'a Expr>,
}

/// A quick way through the points that are like a given one. It may lead through none of them.
#[derive(Debug)]
pub struct Shortcut {
    /// The values of the first parameters.
    fixed: Vec<Datum>,
    /// For each of the others, its length if it is a list.
    shape: Vec<Option<usize>>,
    terms: Option<Terms>,
}

/// The slots hold the numbers of the parameters, and last the answer for the game.
#[derive(Debug)]
struct Terms {
    slots: usize,
    hypothesis: Term,
    subject: Subject,
    claim: Term,
}

#[derive(Debug)]
enum Subject {
    Nothing,
    Number(Term),
    Condition(Term),
    /// The coordinates, and one position of their kind.
    Game(Vec<Term>, Position, Question),
}

/// The point from which the known parameters take their values.
struct Sample<'s> {
    program: &'s Program,
    oracle: &'s dyn Oracle,
    point: &'s [Datum],
}

impl Sample<'_> {
    fn evaluator(&self) -> Evaluator<'_> {
        let mut evaluator = Evaluator::new(self.program, self.oracle);
        evaluator.at(self.point).work = WORK - WORK_AHEAD;
        evaluator
    }

    fn terms(&self, tabled: Tabled, fixed: usize) -> Option<Terms> {
        let mut compiler = Compiler::new(self.program, self, EFFORT);
        let (known, others) = self.point.split_at(fixed);
        let known = known.iter().map(|datum| Meaning::Known(datum.0.clone()));
        let others = others.iter().map(|datum| compiler.unknown(length(datum)));
        compiler.parameters = known.chain(others).collect();
        let condition = |compiler: &mut Compiler, expr: Option<&Expr>| {
            let condition = expr.map_or(Some(Term::TRUE), |expr| compiler.condition(expr))?;
            Some(compiler.after_the_eager(condition))
        };

        let hypothesis = condition(&mut compiler, tabled.hypothesis)?;
        let answer = compiler.slot();
        let subject = match (tabled.game, tabled.value) {
            (Some((game, is_grundy)), _) => {
                let subject = self.game(&mut compiler, game, is_grundy)?;
                compiler.answer = Some((answer, is_grundy));
                subject
            }
            (None, Some(value)) => {
                let value = compiler.meaning(value)?;
                (value.number().map(Subject::Number))
                    .or(value.condition().map(Subject::Condition))?
            }
            (None, None) => Subject::Nothing,
        };
        Some(Terms {
            claim: condition(&mut compiler, tabled.claim)?,
            slots: compiler.slots,
            hypothesis,
            subject,
        })
    }

    fn game(&self, compiler: &mut Compiler, game: &Expr, is_grundy: bool) -> Option<Subject> {
        let mut position = game;
        if let Node::Definition(index, arguments) = &game.node
            && arguments.is_empty()
        {
            position = self.program.definitions[*index].body.as_ref()?;
        }
        if let Node::Call(Function::Misere, of) = &position.node {
            position = &of[0];
        }
        let Meaning::Game(parts) = compiler.meaning(position)? else {
            return None;
        };
        let [part] = parts.try_into().ok()?;
        // Its settings are known, or it would not have compiled. So they are this sample's.
        let sample = self.evaluator().game(game).ok()?;
        let question = question(sample.convention, is_grundy, game.span).ok()?;
        Some(Subject::Game(
            part.coordinates,
            sample.position.clone(),
            question,
        ))
    }
}

impl Context for Sample<'_> {
    fn evaluate(&self, expr: &Expr, locals: Vec<Value>) -> Option<Value> {
        let mut evaluator = self.evaluator();
        evaluator.locals = locals;
        let value = evaluator.eval(expr).ok()?;
        evaluator.held(value, expr.span).ok()
    }

    fn ruleset(
        &self,
        _: RuleName,
        _: Vec<Datum>,
        _: &[Option<usize>],
    ) -> Option<Option<Arc<dyn Ruleset>>> {
        Some(None)
    }
}

fn length(datum: &Datum) -> Option<usize> {
    datum.items().map(|items| items.len())
}

impl Shortcut {
    /// Compiles `tabled` for the points that are like `point`, fixing as few parameters as will do.
    pub fn new(
        program: &Program,
        oracle: &dyn Oracle,
        tabled: Tabled,
        point: &[Datum],
    ) -> Shortcut {
        let sample = Sample {
            program,
            oracle,
            point,
        };
        let compiled = (0..point.len().min(MOST_FIXED + 1))
            .filter(|_| !oracle.is_reference())
            .find_map(|fixed| Some((fixed, sample.terms(tabled, fixed)?)));
        let (fixed, terms) = compiled.unzip();
        let (fixed, others) = point.split_at(fixed.unwrap_or(0));
        Shortcut {
            fixed: fixed.to_vec(),
            shape: others.iter().map(length).collect(),
            terms,
        }
    }

    /// Whether it was made for points like this one.
    pub fn is_for(&self, point: &[Datum]) -> bool {
        point
            .strip_prefix(&self.fixed[..])
            .is_some_and(|others| others.iter().map(length).eq(self.shape.iter().copied()))
    }

    /// Whether one like it would serve both points.
    pub fn could_join(&self, first: &[Datum], second: &[Datum]) -> bool {
        first.iter().map(length).eq(second.iter().map(length))
            && zip(first, second)
                .take(self.fixed.len())
                .all(|(a, b)| a == b)
    }

    /// A passage along it with the answers that `oracle` has now, unless it leads nowhere.
    pub fn passage<'p>(self: &Arc<Self>, oracle: &'p dyn Oracle) -> Option<Passage<'p>> {
        let terms = self.terms.as_ref()?;
        let (batch, coordinates) = match &terms.subject {
            Subject::Game(coordinates, position, question) => {
                (Some(oracle.batch(position, *question)?), coordinates.len())
            }
            _ => (None, 0),
        };
        Some(Passage {
            shortcut: Arc::clone(self),
            batch,
            slots: vec![0; terms.slots],
            coordinates: vec![0; coordinates],
        })
    }
}

/// Takes one point after another along a [`Shortcut`].
pub struct Passage<'p> {
    shortcut: Arc<Shortcut>,
    batch: Option<&'p Batch>,
    slots: Vec<i64>,
    coordinates: Vec<u64>,
}

impl Passage<'_> {
    /// Moves to `point`, and says whether it meets the hypothesis. Here and below, `None` leaves
    /// the point to the evaluator.
    #[inline]
    pub fn enter(&mut self, point: &[Datum]) -> Option<bool> {
        let Shortcut {
            fixed,
            shape,
            terms,
        } = &*self.shortcut;
        let (first, others) = point.split_at_checked(fixed.len())?;
        let is_same = |(a, b): (&Datum, &Datum)| match (&a.0, &b.0) {
            (Value::Integer(a), Value::Integer(b)) => a == b,
            _ => a == b,
        };
        if others.len() != shape.len() || !zip(first, fixed).all(is_same) {
            return None;
        }
        let mut slots = self.slots.iter_mut();
        for (datum, length) in zip(others, shape) {
            let numbers = match (&datum.0, *length) {
                (Value::List(items), Some(length)) if items.len() == length => items,
                (number, None) => std::slice::from_ref(number),
                _ => return None,
            };
            for (number, slot) in zip(numbers, &mut slots) {
                let &Value::Integer(number) = number else {
                    return None;
                };
                *slot = number;
            }
        }
        Some(terms.as_ref()?.hypothesis.value(&self.slots)? != 0)
    }

    /// The answer for the game at the point.
    #[inline]
    pub fn answer(&mut self) -> Option<Answer> {
        let Subject::Game(terms, ..) = &self.shortcut.terms.as_ref()?.subject else {
            return None;
        };
        for (coordinate, term) in zip(&mut self.coordinates, terms) {
            *coordinate = term.value(&self.slots)?.try_into().ok()?;
        }
        let answer = self.batch?.get_at(&self.coordinates)?;
        *self.slots.last_mut()? = match answer {
            Answer::Grundy(value) => value.into(),
            _ => (answer.outcome() == Outcome::N).into(),
        };
        Some(answer)
    }

    /// A position of the same ruleset as the game.
    pub fn sample(&self) -> Option<&Position> {
        match &self.shortcut.terms.as_ref()?.subject {
            Subject::Game(_, position, _) => Some(position),
            _ => None,
        }
    }

    /// The value at the point.
    #[inline]
    pub fn value(&self) -> Option<Datum> {
        Some(match &self.shortcut.terms.as_ref()?.subject {
            Subject::Number(term) => term.value(&self.slots)?.into(),
            Subject::Condition(term) => (term.value(&self.slots)? != 0).into(),
            _ => return None,
        })
    }

    /// Whether the claim is true at the point. Take the [`answer`](Self::answer) first, if there
    /// is a game.
    #[inline]
    pub fn holds(&self) -> Option<bool> {
        Some(self.shortcut.terms.as_ref()?.claim.value(&self.slots)? != 0)
    }
}

#[cfg(test)]
mod tests;
