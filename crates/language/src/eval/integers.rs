//! Functions of integers: their digits, divisors and roots.

use super::arithmetic::{integer, overflow};
use super::{Evaluated, Evaluator};
use crate::builtin::{Function, Numbers};
use crate::error::{Error, Span};
use crate::sequence::binomial;
use crate::syntax::Expr;
use crate::value::Value;

/// The Fibonacci numbers that sum to `n`, no two of them consecutive, in increasing order.
fn zeckendorf(mut n: i64) -> Vec<i64> {
    let pairs = std::iter::successors(Some((1i64, 1i64)), |&(a, b)| Some((b, a.checked_add(b)?)));
    let mut terms: Vec<i64> = pairs.map(|(_, b)| b).take_while(|&b| b <= n).collect();
    terms.reverse();
    terms.retain(|&term| {
        let fits = term <= n;
        n -= if fits { term } else { 0 };
        fits
    });
    terms.reverse();
    terms
}

/// `n`, `n div base`, … for as long as they are not 0.
fn quotients(n: i64, base: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(n), move |n| Some(n / base)).take_while(|&n| n != 0)
}

impl<'a> Evaluator<'a> {
    /// An integer that the function `name` needs to be at least `least`.
    fn at_least(&mut self, least: i64, name: &str, expr: &'a Expr) -> Evaluated<i64> {
        let found = self.integer(expr)?;
        if found < least {
            let message = format!("`{name}` needs at least {least} here, not {found}");
            let error = Error::new(expr.span, message);
            return Err(error.hint("guard it with `if` or `where`").into());
        }
        Ok(found)
    }

    pub(super) fn of_integers(
        &mut self,
        function: Function,
        arguments: &'a [Expr],
        span: Span,
    ) -> Evaluated {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        Ok(Value::Integer(match function {
            Function::Popcount => self.at_least(0, "popcount", first)?.count_ones().into(),
            Function::Isqrt => self.at_least(0, "isqrt", first)?.isqrt(),
            Function::Log2 => self.at_least(1, "log2", first)?.ilog2().into(),
            Function::Binomial => {
                let (n, k) = (self.at_least(0, "binomial", first)?, self.integer(last)?);
                let count = u128::try_from(k).map_or(0, |k| binomial(n.unsigned_abs().into(), k));
                count.try_into().map_err(|_| overflow(span))?
            }
            Function::Valuation => {
                let (n, base) = (self.integer(first)?, self.at_least(2, "valuation", last)?);
                if n == 0 {
                    let error = Error::new(span, "0 has no valuation");
                    let hint =
                        format!("every power of {base} divides 0; guard it with `if` or `where`");
                    return Err(error.hint(hint).into());
                }
                quotients(n, base).take_while(|n| n % base == 0).count() as i64
            }
            Function::Digits => {
                let n = self.at_least(0, "digits", first)?;
                let base = self.at_least(2, "digits", last)?;
                return Ok(Value::integers(quotients(n, base).map(|n| n % base)));
            }
            Function::Zeckendorf => {
                let n = self.at_least(0, "zeckendorf", first)?;
                return Ok(Value::integers(zeckendorf(n)));
            }
            _ => unreachable!("{function:?} is no function of integers"),
        }))
    }

    /// `a | b`. Only 0 is a multiple of 0.
    pub(super) fn divisibility(
        &mut self,
        divisor: &'a Expr,
        multiple: &'a Expr,
    ) -> Evaluated<bool> {
        if let (Some(&Value::Integer(a @ 1..)), Some(&Value::Integer(b))) =
            (self.stored(divisor), self.stored(multiple))
        {
            return Ok(b % a == 0);
        }
        let (a, b) = (self.eval(divisor)?, self.eval(multiple)?);
        let (a, b) = ((&a, divisor.span), (&b, multiple.span));
        match integer(a)? {
            0 => Ok(integer(b)? == 0),
            -1 => integer(b).map(|_| true),
            _ => self.divides(a, b),
        }
    }

    /// `x ∈ ℕ`.
    pub(super) fn is_in(&mut self, set: Numbers, expr: &'a Expr) -> Evaluated<bool> {
        let value = self.eval(expr)?;
        let operand = (&value, expr.span);
        let least = match set {
            Numbers::Integers => return self.is_integer(operand),
            Numbers::Naturals => Value::Integer(0),
            Numbers::Positive => Value::Integer(1),
        };
        Ok(self.is_integer(operand)? && self.order(operand, (&least, expr.span))?.is_ge())
    }
}
