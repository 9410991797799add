//! Evaluation at all the points t = first + stride·u, u ≥ 0, at once.
//!
//! Numbers are then linear in u, and only three things can make a decision depend on u:
//!
//! - A comparison is decided at u = 0, and lowers the *horizon* to the u at which it changes.
//! - Rounding, and so every remainder, needs a slope that is an integer. If it is not, the piece
//!   has to be *split* into residue classes in which it is.
//! - A game takes its value from a theorem. Before the theorem's start that lowers the horizon to
//!   1. From the start on, the piece is split until its stride is a multiple of the period.
//!
//! Anything else that meets a varying number is refused. So an evaluation that ends has taken the
//! same path, and has the same truth value, for every u below the horizon.

use std::sync::Arc;

use modnim_checker::{Linear, Subject};
use modnim_solver::{Answer, Convention, Outcome, Question};
use num_integer::Integer;

use super::arithmetic::overflow;
use super::games::no_board;
use super::{Evaluated, Evaluator};
use crate::error::{Error, Span};
use crate::game::Family;
use crate::number::{Number, Rational};
use crate::oracle::{Halt, Proved};
use crate::syntax::Expr;
use crate::value::Value;

#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// The least value of the parameter in the whole claim.
    pub(super) lowest: i64,
    pub(super) first: i64,
    pub(super) stride: i64,
    /// The least u at which a decision so far may change.
    pub(super) horizon: Option<i128>,
    /// With [`Halt::Pending`]: into how many classes the piece has to be split.
    pub(super) split: i128,
    /// The theorems that were used.
    pub(super) theorems: Vec<Proved>,
}

impl Piece {
    pub(super) fn new(lowest: i64, first: i64, stride: i64) -> Piece {
        Piece {
            lowest,
            first,
            stride,
            horizon: None,
            split: 1,
            theorems: Vec::new(),
        }
    }

    pub(super) fn parameter(&self) -> Value {
        let (slope, offset) = (
            i128::from(self.stride).into(),
            i128::from(self.first).into(),
        );
        Value::Linear(Arc::new(Number { slope, offset }))
    }

    fn end_before(&mut self, u: i128) {
        self.horizon = Some(self.horizon.map_or(u, |horizon| horizon.min(u)));
    }
}

#[cold]
pub(super) fn not_periodic(span: Span) -> Halt {
    let error = Error::new(span, "this is not eventually periodic by its form");
    Halt::Unproved(error.hint("a proof can follow sums, constant multiples, comparisons, finite sets and constant moduli of the parameter"))
}

#[cold]
pub(super) fn no_method(span: Span, scope: &str) -> Halt {
    let error = Error::new(span, format!("proofs cover only {scope}"));
    Halt::Unproved(error.hint("without `prove`, the claim is checked over its range"))
}

/// The variable of a theorem, x = at + stride·u.
struct Variable {
    at: i64,
    stride: i64,
    /// Its least value in the whole claim.
    lowest: i64,
}

impl Variable {
    /// The parameter itself if the families are integral in it, or else its quotient by the stride.
    fn for_families(families: &[&Family], piece: &Piece) -> Variable {
        let mut terms = families
            .iter()
            .flat_map(|family| family.steps.iter().chain([&family.size]));
        if terms.all(|term| term.slope % piece.stride == 0) {
            return Variable {
                at: piece.first,
                stride: piece.stride,
                lowest: piece.lowest,
            };
        }
        let at = piece.first.div_euclid(piece.stride);
        let below = piece.first.abs_diff(piece.lowest) / piece.stride.cast_unsigned();
        Variable {
            at,
            stride: 1,
            lowest: at.saturating_sub_unsigned(below),
        }
    }

    fn rewrite(&self, family: &Family) -> Option<modnim_checker::Family> {
        let term = |term: &Linear| {
            let slope = term.slope / self.stride;
            let offset = i128::from(term.offset) - i128::from(slope) * i128::from(self.at);
            Some(Linear {
                slope,
                offset: offset.try_into().ok()?,
            })
        };
        Some(modnim_checker::Family {
            steps: family.steps.iter().map(term).collect::<Option<_>>()?,
            size: term(&family.size)?,
        })
    }
}

/// The least x ≥ `lowest` from which a growing board has a vertex.
pub(super) fn least_valid(size: Linear, lowest: i64) -> i64 {
    if size.slope <= 0 {
        return lowest;
    }
    let least = Integer::div_ceil(&(1 - i128::from(size.offset)), &size.slope.into());
    i64::try_from(least).unwrap_or(i64::MAX).max(lowest)
}

pub(super) fn subject(family: modnim_checker::Family, question: Question) -> Subject {
    match question {
        Question::Outcome(Convention::Normal) => Subject::Outcome(family),
        Question::Outcome(Convention::Misere) => Subject::MisereOutcome(family),
        Question::Grundy => Subject::Grundy(family),
    }
}

impl<'a> Evaluator<'a> {
    fn piece(&mut self) -> &mut Piece {
        self.piece
            .as_mut()
            .expect("only a piece has numbers that vary")
    }

    fn split<T>(&mut self, classes: i128) -> Evaluated<T> {
        self.piece().split = classes;
        Err(Halt::Pending)
    }

    /// Lowers the horizon to where `difference`, which varies, changes its sign.
    pub(super) fn note_crossing(&mut self, difference: Number, span: Span) -> Evaluated<()> {
        difference.value().ok_or_else(|| overflow(span))?;
        let root = -difference.offset / difference.slope;
        if root >= Rational::ZERO {
            self.piece().end_before(root.ceil().to_integer().max(1));
        }
        Ok(())
    }

    pub(super) fn floor(&mut self, number: Number) -> Evaluated<Number> {
        if !number.slope.is_integer() {
            return self.split(*number.slope.denom());
        }
        Ok(Number {
            offset: number.offset.floor(),
            ..number
        })
    }

    pub(super) fn family(&mut self, steps: &'a [Expr], size: &'a Expr) -> Evaluated {
        let linear = |evaluator: &mut Self, value: &Value, span: Span| {
            let number = evaluator.integral((value, span))?;
            // A value's parts fit in 64 bits.
            let (slope, offset) = (
                number.slope.to_integer() as i64,
                number.offset.to_integer() as i64,
            );
            Ok::<_, Halt>(Linear { slope, offset })
        };
        let mut all = Vec::new();
        for step in steps {
            self.for_each_number(step, |evaluator, value| {
                all.push(linear(evaluator, value, step.span)?);
                Ok(())
            })?;
        }
        let value = self.eval(size)?;
        Ok(Value::Family(Arc::new(Family {
            steps: all,
            size: linear(self, &value, size.span)?,
            convention: Convention::Normal,
        })))
    }

    /// `family` in terms of the parameter, on a piece whose stride is 1.
    pub(super) fn in_the_parameter(
        &mut self,
        family: &Family,
        span: Span,
    ) -> Evaluated<modnim_checker::Family> {
        let variable = Variable::for_families(&[family], self.piece());
        variable.rewrite(family).ok_or_else(|| overflow(span))
    }

    pub(super) fn answer_throughout(
        &mut self,
        family: &Family,
        question: Question,
        span: Span,
    ) -> Evaluated<Answer> {
        let value = self.value_throughout([family], |[family]| subject(family, question), span)?;
        Ok(match (question, value) {
            (Question::Grundy, _) => Answer::Grundy(value),
            (Question::Outcome(_), 0) => Answer::Outcome(Outcome::P),
            (Question::Outcome(_), _) => Answer::Outcome(Outcome::N),
        })
    }

    pub(super) fn same_throughout(
        &mut self,
        left: &Family,
        right: &Family,
        span: Span,
    ) -> Evaluated<bool> {
        let value = self.value_throughout([left, right], |[g, h]| Subject::Same(g, h), span)?;
        Ok(value == 1 && left.convention == right.convention)
    }

    fn value_throughout<const K: usize>(
        &mut self,
        families: [&Family; K],
        subject: impl Fn([modnim_checker::Family; K]) -> Subject,
        span: Span,
    ) -> Evaluated<u32> {
        if let Some(family) = families.iter().find(|family| family.size.offset < 1) {
            return Err(no_board(span, family.size.offset));
        }
        let variable = Variable::for_families(&families, self.piece());
        let rewritten: Option<Vec<_>> = families
            .iter()
            .map(|family| variable.rewrite(family))
            .collect();
        let rewritten: [_; K] = rewritten
            .and_then(|all| all.try_into().ok())
            .ok_or_else(|| overflow(span))?;
        let from = rewritten.iter().fold(variable.lowest, |from, family| {
            least_valid(family.size, from)
        });
        let subject = subject(rewritten);

        let unproved = |why: String| {
            let hint = "without `prove`, the claim is checked over its range";
            Halt::Unproved(Error::new(span, why).hint(hint))
        };
        let proved = self.oracle.theorem(&subject, from)?.map_err(unproved)?;
        let theorem = &proved.theorem;
        if *theorem.subject() != subject {
            return Err(unproved("the certificate proves another statement".into()));
        }
        let period = i128::from(theorem.period());
        if variable.at < theorem.start() {
            self.piece().end_before(1);
        } else if let classes @ 2.. = period / period.gcd(&variable.stride.into()) {
            return self.split(classes);
        }
        let Some(value) = theorem.value(variable.at) else {
            return Err(unproved(
                proved
                    .gap
                    .unwrap_or_else(|| "the certificate leaves this case open".into()),
            ));
        };
        self.piece().theorems.push(proved);
        Ok(value)
    }
}
