//! Numbers that are no sums of terms, but can be rounded or compared: roots and logarithms.

use modnim_checker::claim::{Formula, Quadratic, Term};

use super::form::{Bounds, Form, Kind};
use super::logic::not;
use super::symbol::{Exponent, NO_FORMULA, Root, Symbol};
use super::{Lowering, Stop};
use crate::value::Value;

pub(super) const NOT_LINEAR: Stop =
    Stop::Beyond("a proof cannot multiply or divide by a number that varies");

impl Root {
    /// A number in this form. One that is rational has the radicand 0.
    pub(super) fn of(symbol: &Symbol) -> Lowering<Root> {
        Ok(match symbol {
            Symbol::Root(root) => root.clone(),
            Symbol::Known(Value::Surd(surd)) => {
                let parts = surd.parts().map(|part| i64::try_from(part).ok());
                let [Some(whole), Some(roots), Some(radicand), Some(below)] = parts else {
                    return Err(NO_FORMULA);
                };
                Root {
                    rational: Form::from(whole).scaled(1, below)?,
                    roots: Form::from(roots).scaled(1, below)?,
                    radicand,
                }
            }
            _ => Root {
                rational: symbol.form()?,
                roots: 0.into(),
                radicand: 0,
            },
        })
    }

    pub(super) fn symbol(self) -> Symbol {
        match self.roots.fraction() {
            Some((0, _)) => self.rational.into(),
            _ => Symbol::Root(self),
        }
    }

    pub(super) fn shared_radicand(&self, other: &Root) -> Lowering<i64> {
        match (self.radicand, other.radicand) {
            (0, radicand) | (radicand, 0) => Ok(radicand),
            (a, b) if a == b => Ok(a),
            _ => Err(Stop::Beyond("a proof follows only one square root")),
        }
    }

    pub(super) fn plus(&self, other: &Root, sign: i64) -> Lowering<Root> {
        Ok(Root {
            rational: self.rational.plus(&other.rational.scaled(sign, 1)?)?,
            roots: self.roots.plus(&other.roots.scaled(sign, 1)?)?,
            radicand: self.shared_radicand(other)?,
        })
    }

    pub(super) fn times(&self, other: &Root) -> Lowering<Root> {
        let product = |x: &Form, y: &Form| match (x.fraction(), y.fraction()) {
            (Some((above, below)), _) => y.scaled(above, below),
            (_, Some((above, below))) => x.scaled(above, below),
            _ => Err(NOT_LINEAR),
        };
        let radicand = self.shared_radicand(other)?;
        let squares = product(&self.roots, &other.roots)?.scaled(radicand, 1)?;
        let roots = product(&self.rational, &other.roots)?;
        Ok(Root {
            rational: product(&self.rational, &other.rational)?.plus(&squares)?,
            roots: roots.plus(&product(&self.roots, &other.rational)?)?,
            radicand,
        })
    }

    pub(super) fn negated(&self) -> Lowering<Root> {
        Root::of(&0.into())?.plus(self, -1)
    }

    pub(super) fn floor(&self) -> Lowering<Form> {
        if self.roots.fraction() == Some((0, 1)) {
            return self.rational.floor();
        }
        // Write it as (t·(a + b√d) + rest)/c with integers t and rest. Taking for a all of t that
        // the rational part holds gives ⌊t·φ⌋ as one term.
        let c = self.roots.denominator();
        let t = self.roots.numerator();
        let b = (t.atoms().map(|(_, factor)| factor)).fold(t.constant_part(), num_integer::gcd);
        let t = t.scaled(1, b)?;
        let first = t.atoms().next();
        let share = first.and_then(|(atom, factor)| {
            let mut own = self.rational.atoms();
            let (_, own) = own.find(|(known, _)| known.term == atom.term)?;
            let share = Form::from(own)
                .scaled(c, self.rational.denominator())
                .ok()?;
            share.scaled(1, factor).ok()?.fraction()
        });
        let a = share.filter(|&(_, below)| below == 1).map_or(0, |(a, _)| a);
        let rest = self.rational.minus(&t.scaled(a, c)?)?;
        let scale = rest.denominator();
        let scaled = |x: i64| x.checked_mul(scale).ok_or(NO_FORMULA);
        let number = Quadratic {
            rational: scaled(a)?,
            multiple: scaled(b)?,
            radicand: self.radicand,
            denominator: c,
        };
        let is_natural = a >= 0 && b >= 0 && t.bounds().low >= Some(0);
        let bounds = Bounds {
            low: is_natural.then_some(0),
            high: None,
        };
        let rounded = Form::atom(Term::Floor(number, t.term().into()), bounds, Kind::Plain);
        rounded.plus(&rest.numerator())?.scaled(1, scale)?.floor()
    }
}

impl Exponent {
    pub(super) fn of(symbol: &Symbol) -> Lowering<Exponent> {
        match symbol {
            Symbol::Exponent(exponent) => Ok(exponent.clone()),
            Symbol::Known(Value::Integer(shift)) => Ok(Exponent {
                of: 1.into(),
                shift: *shift,
            }),
            _ => Err(Stop::Beyond(
                "a proof compares exponents only with exponents and constants",
            )),
        }
    }

    /// `of`·2^(`shift` − `less`).
    pub(super) fn raised(&self, less: i64) -> Lowering<Form> {
        match self.shift.checked_sub(less) {
            Some(up @ 0..63) => self.of.scaled(1 << up, 1),
            Some(down @ -62..0) => self.of.scaled(1, 1 << -down),
            _ => Err(NO_FORMULA),
        }
    }

    pub(super) fn at_most(&self, other: &Exponent) -> Lowering<Formula> {
        let less = self.shift.min(other.shift);
        let (x, y) = (self.raised(less)?, other.raised(less)?);
        match (self.of.is_power_of_two(), other.of.is_power_of_two()) {
            (true, _) => x.at_most(&y),
            (_, true) => Ok(not(y.scaled(2, 1)?.at_most(&x)?)),
            _ => Err(NO_FORMULA),
        }
    }

    /// The greater of two exponents of powers of 2, or the lesser.
    pub(super) fn extreme_with(&self, other: &Exponent, is_greater: bool) -> Lowering<Exponent> {
        let shift = self.shift.min(other.shift);
        let of = (self.raised(shift)?).extreme_with(&other.raised(shift)?, is_greater)?;
        Ok(Exponent { of, shift })
    }
}

pub(super) fn at_most(left: &Symbol, right: &Symbol) -> Lowering<Formula> {
    if let (Symbol::Exponent(_), _) | (_, Symbol::Exponent(_)) = (left, right) {
        return Exponent::of(left)?.at_most(&Exponent::of(right)?);
    }
    match (left.form(), right.form()) {
        (Ok(left), Ok(right)) => left.at_most(&right),
        _ => Form::from(0).at_most(&Root::of(right)?.plus(&Root::of(left)?, -1)?.floor()?),
    }
}
