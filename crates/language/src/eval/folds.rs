//! Quantifiers, sums and their kin.

use std::ops::ControlFlow;

use num_integer::Integer;

use super::arithmetic::{Operand, integer, overflow};
use super::lists::too_long;
use super::{Evaluated, Evaluator, mismatch, too_much_work};
use crate::builtin::Fold;
use crate::error::{Error, Span};
use crate::limits::{LIST, WORK, descend};
use crate::oracle::Halt;
use crate::sequence::Sequence;
use crate::syntax::{Expr, Operator};
use crate::value::Value;

/// How many games one fold may ask for before they are solved.
pub(super) const MOST_PENDING: usize = 1 << 15;

/// A fold in progress.
struct Tally {
    fold: Fold,
    span: Span,
    /// `None` until the first term, for a fold that has no value over nothing.
    so_far: Option<Value>,
    /// For `mex`: the terms that are not negative.
    excluded: Vec<usize>,
    /// The terms that wait for a game.
    pending: usize,
}

impl Tally {
    fn new(fold: Fold, span: Span) -> Tally {
        let so_far = match fold {
            Fold::All | Fold::Any => Some(Value::Truth(fold == Fold::All)),
            Fold::Count | Fold::Sum | Fold::Xor | Fold::BitOr => Some(Value::Integer(0)),
            Fold::Min | Fold::Max | Fold::Gcd | Fold::Lcm | Fold::BitAnd | Fold::Mex => None,
        };
        Tally {
            fold,
            span,
            so_far,
            excluded: Vec::new(),
            pending: 0,
        }
    }

    /// Whether every term is needed, whatever the earlier ones were.
    fn needs_every_term(&self) -> bool {
        !matches!(self.fold, Fold::All | Fold::Any)
    }

    fn refuse_endless(&self, terms: &Sequence) -> Evaluated<()> {
        if self.needs_every_term() && terms.len() > WORK.into() {
            return Err(too_much_work(self.span));
        }
        Ok(())
    }

    fn result(self) -> Evaluated {
        match (self.so_far, self.fold) {
            (Some(value), _) => Ok(value),
            (None, Fold::Gcd) => Ok(Value::Integer(0)),
            (None, Fold::Lcm) => Ok(Value::Integer(1)),
            (None, Fold::Mex) => Ok(Value::Integer(mex(&self.excluded) as i64)),
            (None, Fold::BitAnd) => {
                let error = Error::new(self.span, "an empty list has no `bitand`");
                Err(error.hint("guard it with `if` or `where`").into())
            }
            (None, _) => {
                let error = Error::new(self.span, "an empty list has no least or greatest item");
                Err(error.hint("guard it with `if` or `where`").into())
            }
        }
    }
}

/// The least natural number that is not among `terms`.
fn mex(terms: &[usize]) -> usize {
    let mut is_excluded = vec![false; terms.len()];
    for &term in terms.iter().filter(|&&term| term < terms.len()) {
        is_excluded[term] = true;
    }
    is_excluded.iter().take_while(|&&is| is).count()
}

/// The sum or nim-sum of plain integers, which claims about heaps take at millions of points.
fn quick_total(fold: Fold, terms: &[Value]) -> Option<i64> {
    let add = |total: i64, term: &Value| match (fold, term) {
        (Fold::Sum, &Value::Integer(term)) => total.checked_add(term),
        (Fold::Xor, &Value::Integer(term @ 0..)) => Some(total ^ term),
        _ => None,
    };
    terms.iter().try_fold(0, add).filter(|_| !terms.is_empty())
}

impl<'a> Evaluator<'a> {
    /// `sum(h)`, `max(a, b)`.
    pub(super) fn fold(&mut self, fold: Fold, arguments: &'a [Expr], span: Span) -> Evaluated {
        if let [argument] = arguments
            && let Some(Value::List(terms)) = self.stored(argument)
            && let Some(total) = quick_total(fold, terms)
        {
            self.spend(terms.len() as u64, span)?;
            return Ok(Value::Integer(total));
        }
        let mut tally = Tally::new(fold, span);
        for argument in arguments {
            match self.eval(argument)? {
                Value::List(terms) => {
                    self.spend(terms.len() as u64, span)?;
                    for term in &*terms {
                        self.add(&mut tally, (term, argument.span))?;
                    }
                }
                Value::Sequence(terms) => {
                    tally.refuse_endless(&terms)?;
                    for term in terms.cursor() {
                        self.spend(1, span)?;
                        self.add(&mut tally, (&term, argument.span))?;
                    }
                }
                term => self.add(&mut tally, (&term, argument.span))?,
            }
        }
        tally.result()
    }

    /// `sum(i in 1..n: i^2)`.
    pub(super) fn quantifier(&mut self, fold: Fold, parts: &'a [Expr], span: Span) -> Evaluated {
        let mut tally = Tally::new(fold, span);
        let bound = self.locals.len();
        let ended = self.run_over(parts, &mut tally);
        self.locals.truncate(bound);
        // What a later term ran into does not count until the earlier ones are known.
        if tally.pending > 0 {
            return Err(Halt::Pending);
        }
        ended.and_then(|_| tally.result())
    }

    /// Runs the first variable over its list and the others inside it. The last part is the body.
    fn run_over(&mut self, parts: &'a [Expr], tally: &mut Tally) -> Evaluated<ControlFlow<()>> {
        let (list, inner) = (&parts[0], &parts[1..]);
        let items = self.sequence_of(list)?;
        tally.refuse_endless(&items)?;
        self.see_list(list, items.len() == 0);
        for item in items.cursor() {
            self.spend(1, tally.span)?;
            self.locals.push(item);
            let flow = match inner {
                [body] => self.next_term(body, tally)?,
                _ => descend(|| self.run_over(inner, tally))?,
            };
            self.locals.pop();
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn next_term(&mut self, body: &'a Expr, tally: &mut Tally) -> Evaluated<ControlFlow<()>> {
        let ends = match self.eval(body) {
            // Going on finds more games that will be needed, so that they are solved together.
            Err(Halt::Pending) if tally.needs_every_term() => {
                tally.pending += 1;
                tally.pending == MOST_PENDING
            }
            term => {
                self.add(tally, (&term?, body.span))?;
                matches!(tally.so_far, Some(Value::Truth(truth)) if truth == (tally.fold == Fold::Any))
            }
        };
        Ok(if ends {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    #[inline]
    fn add(&mut self, tally: &mut Tally, term: Operand) -> Evaluated<()> {
        let span = tally.span;
        let truth = || match term.0 {
            Value::Truth(truth) => Ok(*truth),
            other => Err(mismatch(term.1, "a condition", other)),
        };
        // Where there is nothing so far, the fold gives a term back when it meets it twice.
        let so_far = (tally.so_far.as_ref().unwrap_or(term.0), term.1);
        tally.so_far = Some(match tally.fold {
            Fold::All | Fold::Any => Value::Truth(truth()?),
            Fold::Count => Value::Integer(integer(so_far)? + i64::from(truth()?)),
            Fold::Sum => self.apply(Operator::Plus, so_far, term, span)?,
            Fold::Xor => self.apply(Operator::Xor, so_far, term, span)?,
            Fold::Mex => {
                if tally.excluded.len() == LIST {
                    return Err(too_long(span));
                }
                tally.excluded.extend(usize::try_from(integer(term)?));
                return Ok(());
            }
            Fold::BitAnd | Fold::BitOr => {
                let (a, b) = (integer(so_far)?, integer(term)?);
                if b < 0 {
                    let error = Error::new(term.1, format!("the negative number {b} has no bits"));
                    return Err(error.hint("leave the point out with `where`").into());
                }
                Value::Integer(if tally.fold == Fold::BitAnd {
                    a & b
                } else {
                    a | b
                })
            }
            Fold::Min | Fold::Max => {
                let is_less = self.order(term, so_far)?.is_lt();
                if is_less == (tally.fold == Fold::Min) {
                    term.0
                } else {
                    so_far.0
                }
                .clone()
            }
            Fold::Gcd | Fold::Lcm => {
                let (a, b) = (integer(so_far)?, integer(term)?);
                let result = match tally.fold {
                    Fold::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).into(),
                    _ => i128::from(a).lcm(&b.into()),
                };
                Value::Integer(result.try_into().map_err(|_| overflow(span))?)
            }
        });
        Ok(())
    }
}
