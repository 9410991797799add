//! Arithmetic in which `phi` or a square root takes part.

use std::cmp::Ordering;

use super::arithmetic::{Operand, division_by_zero, integer, overflow};
use super::{Evaluated, mismatch};
use crate::error::{Error, Span};
use crate::surd::Surd;
use crate::syntax::Operator;
use crate::value::Value;

fn surd(operand: Operand) -> Evaluated<Surd> {
    Surd::of(operand.0).ok_or_else(|| mismatch(operand.1, "a number", operand.0))
}

fn value(surd: Option<Surd>, span: Span) -> Evaluated {
    surd.and_then(Surd::value).ok_or_else(|| overflow(span))
}

pub(super) fn sqrt(operand: Operand, span: Span) -> Evaluated {
    let square = surd(operand)?;
    if !square.is_rational() {
        return Err(mismatch(operand.1, "an integer or a fraction", operand.0));
    }
    if square.floor().is_some_and(|floor| floor < 0) {
        let error = Error::new(span, format!("{} has no square root", operand.0.kind()));
        return Err(error.hint("guard it with `if` or `where`").into());
    }
    value(square.sqrt(), span)
}

pub(super) fn apply(operator: Operator, left: Operand, right: Operand, span: Span) -> Evaluated {
    let (a, b) = (surd(left)?, surd(right)?);
    let result = match operator {
        Operator::Div | Operator::Mod | Operator::Xor => {
            let irrational = if a.is_rational() { right } else { left };
            return Err(mismatch(irrational.1, "an integer", irrational.0));
        }
        Operator::Power => a.power(integer(right)?),
        Operator::Over if b.is_zero() => return Err(division_by_zero(span)),
        Operator::Times if a.multiplies(b) => a.times(b),
        Operator::Over if a.multiplies(b) => b.reciprocal().and_then(|b| a.times(b)),
        Operator::Plus if a.is_akin_to(b) => a.plus(b),
        Operator::Minus if a.is_akin_to(b) => a.plus(b.negated()),
        _ => {
            let error = Error::new(span, format!("{a} and {b} have different roots"));
            let hint = "a number may hold one square root; two such numbers can be compared";
            return Err(error.hint(hint).into());
        }
    };
    value(result, span)
}

pub(super) fn order(left: Operand, right: Operand) -> Evaluated<Ordering> {
    let order = surd(left)?.order(surd(right)?);
    order.ok_or_else(|| overflow(left.1.to(right.1)))
}

/// An irrational number, rounded down or up.
pub(super) fn rounded(surd: &Surd, is_up: bool, span: Span) -> Evaluated {
    let rounded = surd.floor().map(|floor| floor + i128::from(is_up));
    let rounded = rounded.and_then(|rounded| rounded.try_into().ok());
    rounded.map(Value::Integer).ok_or_else(|| overflow(span))
}
