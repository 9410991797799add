//! Rational numbers that vary: sums of the checker's terms, over one denominator.
//!
//! Each term comes with bounds that hold wherever it is defined. They settle most side conditions,
//! such as that a heap is not negative, before the checker sees them.

use std::rc::Rc;

use modnim_checker::claim::{Formula, Term};
use num_integer::Integer;

use super::logic::{and, constant, known, or};
use super::{Lowering, Stop};

const TOO_LARGE: Stop = Stop::Beyond("its numbers grow too fast");

/// The least and the greatest value of an integer, where they are known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Bounds {
    pub(super) low: Option<i128>,
    pub(super) high: Option<i128>,
}

impl Bounds {
    pub(super) fn from(low: i128) -> Bounds {
        let (low, high) = (Some(low), None);
        Bounds { low, high }
    }

    pub(super) fn between(low: i128, high: i128) -> Bounds {
        let (low, high) = (Some(low), Some(high));
        Bounds { low, high }
    }
}

/// What is known of a term beside its bounds.
#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    Plain,
    PowerOfTwo,
    /// The first number where the formula holds, and the second elsewhere.
    Choice(Formula, Form, Form),
    /// The greater of the two, if the flag is set, or else the lesser.
    Extreme(bool, Form, Form),
    /// The greatest common divisor of the two.
    Gcd(Form, Form),
}

#[derive(Debug, PartialEq)]
pub(super) struct Atom {
    pub(super) term: Term,
    bounds: Bounds,
    pub(super) kind: Kind,
}

/// (Σ coefficient·atom + constant) / below, in lowest terms. Every number in it fits in 64 bits.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Form {
    parts: Vec<(Rc<Atom>, i128)>,
    constant: i128,
    below: i128,
}

impl From<i64> for Form {
    fn from(integer: i64) -> Form {
        Form {
            parts: Vec::new(),
            constant: integer.into(),
            below: 1,
        }
    }
}

impl Form {
    pub(super) fn atom(term: Term, bounds: Bounds, kind: Kind) -> Form {
        Form {
            parts: vec![(Rc::new(Atom { term, bounds, kind }), 1)],
            constant: 0,
            below: 1,
        }
    }

    /// The numerator and denominator, if it is a constant.
    pub(super) fn fraction(&self) -> Option<(i64, i64)> {
        (self.parts.is_empty()).then_some((self.constant as i64, self.below as i64))
    }

    pub(super) fn denominator(&self) -> i64 {
        self.below as i64
    }

    pub(super) fn numerator(&self) -> Form {
        Form {
            below: 1,
            ..self.clone()
        }
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = (&Atom, i64)> {
        (self.parts.iter()).map(|(atom, factor)| (&**atom, *factor as i64))
    }

    pub(super) fn constant_part(&self) -> i64 {
        self.constant as i64
    }

    fn reduced(mut self) -> Lowering<Form> {
        self.parts.retain(|&(_, factor)| factor != 0);
        let factors = self.parts.iter().map(|(_, factor)| factor);
        let common = factors.fold(self.constant.gcd(&self.below), |gcd, c| gcd.gcd(c));
        let common = common * self.below.signum();
        let factors = self.parts.iter_mut().map(|(_, factor)| factor);
        for number in factors.chain([&mut self.constant, &mut self.below]) {
            *number /= common;
            if number.unsigned_abs() > i64::MAX as u128 {
                return Err(TOO_LARGE);
            }
        }
        Ok(self)
    }

    /// This times `above` / `below`, where `below` is not 0.
    pub(super) fn scaled(&self, above: i64, below: i64) -> Lowering<Form> {
        let mut form = self.clone();
        (form.parts.iter_mut()).for_each(|(_, factor)| *factor *= i128::from(above));
        form.constant *= i128::from(above);
        form.below *= i128::from(below);
        form.reduced()
    }

    pub(super) fn negated(&self) -> Lowering<Form> {
        self.scaled(-1, 1)
    }

    pub(super) fn plus(&self, other: &Form) -> Lowering<Form> {
        let mut parts = self.parts.clone();
        (parts.iter_mut()).for_each(|(_, factor)| *factor *= other.below);
        for (atom, factor) in &other.parts {
            match parts.iter_mut().find(|(known, _)| known.term == atom.term) {
                Some((_, sum)) => *sum += factor * self.below,
                None => parts.push((atom.clone(), factor * self.below)),
            }
        }
        let constant = self.constant * other.below + other.constant * self.below;
        let below = self.below * other.below;
        Form {
            parts,
            constant,
            below,
        }
        .reduced()
    }

    pub(super) fn minus(&self, other: &Form) -> Lowering<Form> {
        self.plus(&other.negated()?)
    }

    /// The same with `value` in place of its atom number `place`.
    pub(super) fn with(&self, place: usize, value: &Form) -> Lowering<Form> {
        let mut rest = self.clone();
        let (_, factor) = rest.parts.remove(place);
        (rest.reduced()?).plus(&value.scaled(factor as i64, self.below as i64)?)
    }

    /// The bounds of the numerator.
    pub(super) fn bounds(&self) -> Bounds {
        let end = |is_high: bool| {
            (self.parts.iter()).try_fold(self.constant, |sum, (atom, factor)| {
                let Bounds { low, high } = atom.bounds;
                let end = if is_high == (*factor > 0) { high } else { low };
                sum.checked_add(end?.checked_mul(*factor)?)
            })
        };
        Bounds {
            low: end(false),
            high: end(true),
        }
    }

    /// The numerator as a term.
    pub(super) fn term(&self) -> Term {
        let parts = self.atoms().map(|(atom, factor)| match factor {
            1 => atom.term.clone(),
            _ => atom.term.clone().times(factor),
        });
        let mut terms: Vec<Term> = parts.collect();
        if self.constant != 0 || terms.is_empty() {
            terms.push(Term::Int(self.constant as i64));
        }
        match terms.len() {
            1 => terms.remove(0),
            _ => Term::Sum(terms),
        }
    }

    pub(super) fn is_power_of_two(&self) -> bool {
        let is_power = |number: i128| number > 0 && number.count_ones() == 1;
        self.below == 1
            && match &self.parts[..] {
                [] => is_power(self.constant),
                [(atom, factor)] if self.constant == 0 && is_power(*factor) => match &atom.kind {
                    Kind::Plain | Kind::Gcd(..) => false,
                    Kind::PowerOfTwo => true,
                    Kind::Choice(_, a, b) | Kind::Extreme(_, a, b) => {
                        a.is_power_of_two() && b.is_power_of_two()
                    }
                },
                _ => false,
            }
    }

    /// Whether `divisor` divides every coefficient of the numerator.
    fn moves_by(&self, divisor: i128) -> bool {
        self.parts.iter().all(|(_, factor)| factor % divisor == 0)
    }

    pub(super) fn floor(&self) -> Lowering<Form> {
        if self.moves_by(self.below) {
            let constant = self.constant - self.constant.rem_euclid(self.below);
            return Form {
                constant,
                ..self.clone()
            }
            .reduced();
        }
        let Bounds { low, high } = self.bounds();
        let [low, high] = [low, high].map(|end| end.map(|end| end.div_euclid(self.below)));
        let term = Term::Div(self.term().into(), self.denominator());
        Ok(Form::atom(term, Bounds { low, high }, Kind::Plain))
    }

    /// The remainder of an integer by a positive `modulus`.
    pub(super) fn modulo(&self, modulus: i64) -> Form {
        let wide = i128::from(modulus);
        match self.bounds() {
            _ if self.moves_by(wide) => (self.constant.rem_euclid(wide) as i64).into(),
            Bounds {
                low: Some(0..),
                high: Some(high),
            } if high < wide => self.clone(),
            _ => {
                let term = Term::Mod(self.term().into(), modulus);
                Form::atom(term, Bounds::between(0, wide - 1), Kind::Plain)
            }
        }
    }

    /// That this integer is a multiple of a positive `divisor`.
    pub(super) fn is_multiple_of(&self, divisor: i64) -> Formula {
        match self.moves_by(divisor.into()) {
            true => constant(self.constant % i128::from(divisor) == 0),
            false => Formula::Divides(Term::Int(divisor), self.term()),
        }
    }

    pub(super) fn is_integer(&self) -> Formula {
        self.numerator().is_multiple_of(self.denominator())
    }

    /// The two as integers, and the denominator that they were multiplied by.
    fn cleared(&self, other: &Form) -> Lowering<(Form, Form, i64)> {
        let below = i64::try_from(self.below.lcm(&other.below)).map_err(|_| TOO_LARGE)?;
        Ok((self.scaled(below, 1)?, other.scaled(below, 1)?, below))
    }

    pub(super) fn equals(&self, other: &Form) -> Lowering<Formula> {
        let (a, b, _) = self.cleared(other)?;
        Ok(
            match a.minus(&b).map(|gap| gap.bounds()).unwrap_or_default() {
                Bounds { low: Some(1..), .. } => Formula::FALSE,
                Bounds {
                    high: Some(..0), ..
                } => Formula::FALSE,
                gap if gap == Bounds::between(0, 0) => Formula::TRUE,
                _ => Formula::Eq(a.term(), b.term()),
            },
        )
    }

    pub(super) fn at_most(&self, other: &Form) -> Lowering<Formula> {
        let (a, b, _) = self.cleared(other)?;
        match a.minus(&b).map(|gap| gap.bounds()).unwrap_or_default() {
            Bounds { low: Some(1..), .. } => return Ok(Formula::FALSE),
            Bounds {
                high: Some(..=0), ..
            } => return Ok(Formula::TRUE),
            _ => {}
        }
        // `k <= min(x, y)` is two plain comparisons, which automata follow far more easily.
        if let ([(atom, factor)], None) = (&b.parts[..], a.extreme())
            && let Kind::Extreme(is_greater, x, y) = &atom.kind
        {
            let both = [a.at_most(&b.with(0, x)?)?, a.at_most(&b.with(0, y)?)?];
            let is_any = *is_greater == (*factor > 0);
            return Ok(if is_any { or(both) } else { and(both) });
        }
        Ok(match b.constant {
            -1 if !b.parts.is_empty() => Formula::Lt(a.term(), b.plus(&1.into())?.term()),
            _ => Formula::Le(a.term(), b.term()),
        })
    }

    fn extreme(&self) -> Option<&Atom> {
        let mut atoms = self.atoms().map(|(atom, _)| atom);
        atoms.find(|atom| matches!(atom.kind, Kind::Extreme(..)))
    }

    /// `if test then self else other`.
    pub(super) fn or_else(&self, test: Formula, other: &Form) -> Lowering<Form> {
        match known(&test) {
            Some(false) => return Ok(other.clone()),
            None if self != other => {}
            _ => return Ok(self.clone()),
        }
        let (a, b, below) = self.cleared(other)?;
        let (x, y) = (a.bounds(), b.bounds());
        let bounds = Bounds {
            low: x.low.zip(y.low).map(|(x, y)| x.min(y)),
            high: x.high.zip(y.high).map(|(x, y)| x.max(y)),
        };
        let term = Term::If(test.clone().into(), a.term().into(), b.term().into());
        Form::atom(term, bounds, Kind::Choice(test, a, b)).scaled(1, below)
    }

    /// The greater of the two, or the lesser.
    pub(super) fn extreme_with(&self, other: &Form, is_greater: bool) -> Lowering<Form> {
        let (a, b, below) = self.cleared(other)?;
        let (test, converse) = (a.at_most(&b)?, b.at_most(&a)?);
        if let Some(is_at_most) = known(&test).or(known(&converse).map(|truth| !truth)) {
            return Ok(if is_at_most == is_greater {
                other
            } else {
                self
            }
            .clone());
        }
        let (x, y) = (a.bounds(), b.bounds());
        let both = |x: Option<i128>, y| x.zip(y);
        let bounds = match is_greater {
            true => Bounds {
                low: x.low.max(y.low).max((a.negated()? == b).then_some(0)),
                high: both(x.high, y.high).map(|(x, y)| x.max(y)),
            },
            false => Bounds {
                low: both(x.low, y.low).map(|(x, y)| x.min(y)),
                high: x.high.into_iter().chain(y.high).min(),
            },
        };
        let (yes, no) = if is_greater { (&b, &a) } else { (&a, &b) };
        let term = Term::If(test.into(), yes.term().into(), no.term().into());
        Form::atom(term, bounds, Kind::Extreme(is_greater, a, b)).scaled(1, below)
    }
}
