//! Operators and functions on numbers, and comparisons.

use std::cmp::Ordering;

use num_integer::Integer;
use num_rational::Ratio;

use super::{Evaluated, Evaluator, mismatch, roots};
use crate::builtin::Function;
use crate::error::{Error, Span};
use crate::oracle::Halt;
use crate::syntax::{Expr, Operator, Relation};
use crate::value::Value;

/// Wide enough for one operation on two fractions of 64-bit integers.
type Rational = Ratio<i128>;

/// A value and the place of the expression that gave it.
pub(super) type Operand<'v> = (&'v Value, Span);

#[cold]
pub(super) fn overflow(span: Span) -> Halt {
    let error = Error::new(span, "this number overflows");
    error
        .hint("integers, numerators and denominators run up to 2^63 - 1, about 9.2·10^18")
        .into()
}

#[cold]
pub(super) fn division_by_zero(span: Span) -> Halt {
    let error = Error::new(span, "division by zero");
    error
        .hint("leave the point out with `where`, or guard it with `if`")
        .into()
}

fn number((value, span): Operand) -> Evaluated<Rational> {
    match *value {
        Value::Integer(integer) => Ok(i128::from(integer).into()),
        Value::Fraction(above, below) => Ok(Ratio::new_raw(above.into(), below.into())),
        _ => Err(mismatch(span, "a number", value)),
    }
}

/// The value, unless a part of it needs more than 64 bits.
fn narrowed(number: Rational, span: Span) -> Evaluated {
    let (above, below) = number.into_raw();
    match (above.try_into(), below.try_into()) {
        (Ok(integer), Ok(1)) => Ok(Value::Integer(integer)),
        (Ok(above), Ok(below)) => Ok(Value::Fraction(above, below)),
        _ => Err(overflow(span)),
    }
}

#[inline]
pub(super) fn integer((value, span): Operand) -> Evaluated<i64> {
    match value {
        Value::Integer(integer) => Ok(*integer),
        _ => Err(mismatch(span, "an integer", value)),
    }
}

fn is_irrational(left: Operand, right: Operand) -> bool {
    matches!((left.0, right.0), (Value::Surd(_), _) | (_, Value::Surd(_)))
}

fn power(base: Operand, exponent: Operand, span: Span) -> Evaluated<Rational> {
    if let Value::Fraction(..) = exponent.0 {
        let message = format!("expected an integer, found {}", exponent.0.kind());
        let hint = "write a square root as `sqrt(x)`, or leave the point out with `where`";
        return Err(Error::new(exponent.1, message).hint(hint).into());
    }
    let (number, exponent) = (number(base)?, integer(exponent)?);
    let raised = |base: i128| match base {
        -1..=1 if exponent != 0 => Some(if exponent.is_odd() { base } else { base.abs() }),
        _ => base.checked_pow(exponent.unsigned_abs().try_into().ok()?),
    };
    let (above, below) = number.into_raw();
    let fits = |part: i128| raised(part).filter(|&part| i64::try_from(part).is_ok());
    let (above, below) = fits(above).zip(fits(below)).ok_or_else(|| overflow(span))?;
    match exponent {
        0.. => Ok(Rational::new(above, below)),
        _ if above == 0 => Err(division_by_zero(span)),
        _ => Ok(Rational::new(below, above)),
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn integer(&mut self, expr: &'a Expr) -> Evaluated<i64> {
        match self.stored(expr) {
            Some(value) => integer((value, expr.span)),
            None => integer((&self.eval(expr)?, expr.span)),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        [left, right]: &'a [Expr; 2],
        span: Span,
    ) -> Evaluated {
        let (a, b) = (self.eval(left)?, self.eval(right)?);
        self.apply(operator, (&a, left.span), (&b, right.span), span)
    }

    #[inline]
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Evaluated {
        if let (&Value::Integer(a), &Value::Integer(b)) = (left.0, right.0) {
            let quick = match operator {
                Operator::Plus => a.checked_add(b),
                Operator::Minus => a.checked_sub(b),
                Operator::Times => a.checked_mul(b),
                Operator::Div if b > 0 => Some(a.div_euclid(b)),
                Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
                Operator::Xor if a >= 0 && b >= 0 => Some(a ^ b),
                Operator::Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
                _ => None,
            };
            if let Some(integer) = quick {
                return Ok(Value::Integer(integer));
            }
        }
        self.apply_exactly(operator, left, right, span)
    }

    fn apply_exactly(
        &mut self,
        operator: Operator,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Evaluated {
        if is_irrational(left, right) {
            return roots::apply(operator, left, right, span);
        }
        let is_game = |(value, _): Operand| matches!(value, Value::Game(_));
        if operator == Operator::Plus && (is_game(left) || is_game(right)) {
            return self.sum_of_games([left, right], span);
        }
        let (a, b) = (number(left)?, number(right)?);
        let result = match operator {
            Operator::Plus => a + b,
            Operator::Minus => a - b,
            Operator::Times => a * b,
            Operator::Power => power(left, right, span)?,
            Operator::Xor => {
                let negative = if integer(left)? < 0 { left.1 } else { right.1 };
                integer(right)?;
                let error = Error::new(negative, "a nim-sum needs numbers that are not negative");
                return Err(error.hint("leave the point out with `where`").into());
            }
            _ if b == Rational::ZERO => return Err(division_by_zero(span)),
            Operator::Over => a / b,
            Operator::Div | Operator::Mod => {
                let (a, b) = (i128::from(integer(left)?), i128::from(integer(right)?));
                let (quotient, remainder) = a.div_mod_floor(&b);
                Rational::from(if operator == Operator::Div {
                    quotient
                } else {
                    remainder
                })
            }
        };
        narrowed(result, span)
    }

    pub(super) fn is_integer(&mut self, operand: Operand) -> Evaluated<bool> {
        Ok(!matches!(operand.0, Value::Surd(_)) && number(operand)?.is_integer())
    }

    pub(super) fn absolute(&mut self, operand: Operand, span: Span) -> Evaluated {
        let zero = (&Value::Integer(0), span);
        match self.order(operand, zero)? {
            Ordering::Less => self.apply(Operator::Minus, zero, operand, span),
            _ => Ok(operand.0.clone()),
        }
    }

    pub(super) fn numeric(
        &mut self,
        function: Function,
        argument: &'a Expr,
        span: Span,
    ) -> Evaluated {
        let value = self.eval(argument)?;
        let operand = (&value, argument.span);
        let result = match function {
            Function::Floor | Function::Ceil if matches!(value, Value::Integer(_)) => {
                return Ok(value);
            }
            Function::Floor | Function::Ceil if let Value::Surd(surd) = &value => {
                return roots::rounded(surd, function == Function::Ceil, span);
            }
            Function::Floor => number(operand)?.floor(),
            Function::Ceil => number(operand)?.ceil(),
            Function::Abs => return self.absolute(operand, span),
            Function::Odd | Function::Even => {
                let even = self.divides((&Value::Integer(2), span), operand)?;
                return Ok(Value::Truth(even == (function == Function::Even)));
            }
            Function::V2 => match integer(operand)? {
                0 => {
                    let error = Error::new(span, "`v2(0)` has no value");
                    return Err(error
                        .hint("every power of 2 divides 0; guard it with `if` or `where`")
                        .into());
                }
                n => return Ok(Value::Integer(n.trailing_zeros().into())),
            },
            _ => {
                let natural = u64::try_from(integer(operand)?);
                return Ok(Value::Truth(natural.is_ok_and(|n| match function {
                    Function::IsSquare => n.isqrt().pow(2) == n,
                    _ => primal_check::miller_rabin(n),
                })));
            }
        };
        narrowed(result, span)
    }

    pub(super) fn residue(&mut self, number: Operand, modulus: Operand) -> Evaluated<i64> {
        let residue = self.apply(Operator::Mod, number, modulus, number.1.to(modulus.1))?;
        integer((&residue, number.1))
    }

    pub(super) fn divides(&mut self, divisor: Operand, number: Operand) -> Evaluated<bool> {
        Ok(self.residue(number, divisor)? == 0)
    }

    pub(super) fn congruence(&mut self, parts: &'a [Expr]) -> Evaluated<bool> {
        let (first, last) = (&parts[0], &parts[parts.len() - 1]);
        let (number, modulus) = (self.eval(first)?, self.eval(last)?);
        let wanted = self.residue((&number, first.span), (&modulus, last.span))?;
        let mut found = false;
        for part in &parts[1..parts.len() - 1] {
            self.for_each_number(part, |evaluator, residue| {
                found |= evaluator.residue((residue, part.span), (&modulus, last.span))? == wanted;
                Ok(())
            })?;
        }
        Ok(found)
    }

    pub(super) fn chain(
        &mut self,
        relations: &[Relation],
        operands: &'a [Expr],
    ) -> Evaluated<bool> {
        let mut left = self.eval(&operands[0])?;
        for (relation, pair) in relations.iter().zip(operands.windows(2)) {
            let right = self.eval(&pair[1])?;
            let (a, b) = ((&left, pair[0].span), (&right, pair[1].span));
            let holds = match relation {
                Relation::Equal => self.compare(a, b)?.is_eq(),
                Relation::Unequal => self.compare(a, b)?.is_ne(),
                Relation::Less => self.order(a, b)?.is_lt(),
                Relation::AtMost => self.order(a, b)?.is_le(),
                Relation::Greater => self.order(a, b)?.is_gt(),
                Relation::AtLeast => self.order(a, b)?.is_ge(),
            };
            if !holds {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    /// The order of two numbers.
    #[inline]
    pub(super) fn order(&mut self, left: Operand, right: Operand) -> Evaluated<Ordering> {
        if let (Value::Integer(a), Value::Integer(b)) = (left.0, right.0) {
            return Ok(a.cmp(b));
        }
        if is_irrational(left, right) {
            return roots::order(left, right);
        }
        Ok(number(left)?.cmp(&number(right)?))
    }

    /// The order of two numbers, two conditions or two lists.
    pub(super) fn compare(&mut self, left: Operand, right: Operand) -> Evaluated<Ordering> {
        match (left.0, right.0) {
            (Value::Truth(a), Value::Truth(b)) => Ok(a.cmp(b)),
            (Value::Truth(_), other) => Err(mismatch(right.1, "a condition", other)),
            (Value::List(_) | Value::Sequence(_), _) => {
                let mut others = self.sequence(right)?.cursor();
                for item in self.sequence(left)?.cursor() {
                    self.spend(1, left.1)?;
                    let order = match others.next() {
                        Some(other) => self.compare((&item, left.1), (&other, right.1))?,
                        None => Ordering::Greater,
                    };
                    if order.is_ne() {
                        return Ok(order);
                    }
                }
                Ok(others.next().map_or(Ordering::Equal, |_| Ordering::Less))
            }
            _ => self.order(left, right),
        }
    }
}
