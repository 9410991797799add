//! Exact numbers of the form a + b√d, with a and b rational.
//!
//! Every operation gives `None` where a part would not fit in its integers. None rounds.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_integer::Integer;

use crate::value::Value;

/// (whole + roots·√radicand) / below, in lowest terms with `below` positive.
///
/// If `roots` is 0 the number is rational and `radicand` is 1. Otherwise `radicand` is no square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surd {
    whole: i128,
    roots: i128,
    radicand: i128,
    below: i128,
}

/// a·b + c·d.
fn products(a: i128, b: i128, c: i128, d: i128) -> Option<i128> {
    a.checked_mul(b)?.checked_add(c.checked_mul(d)?)
}

fn exact_root(square: i128) -> Option<i128> {
    square.checked_isqrt().filter(|root| root * root == square)
}

impl Surd {
    /// The golden ratio.
    pub(crate) const PHI: Surd = Surd {
        whole: 1,
        roots: 1,
        radicand: 5,
        below: 2,
    };

    fn new(whole: i128, roots: i128, radicand: i128, below: i128) -> Option<Surd> {
        if below == 0 || [whole, roots, below].contains(&i128::MIN) {
            return None;
        }
        let common = below.gcd(&whole).gcd(&roots) * below.signum();
        Some(Surd {
            whole: whole / common,
            roots: roots / common,
            radicand: if roots == 0 { 1 } else { radicand },
            below: below / common,
        })
    }

    /// roots·√radicand / below, for any radicand that is not negative.
    fn of_a_root(roots: i128, radicand: i128, below: i128) -> Option<Surd> {
        match exact_root(radicand) {
            Some(root) => Surd::new(roots.checked_mul(root)?, 0, 1, below),
            None => Surd::new(0, roots, radicand, below),
        }
    }

    /// Any number.
    pub(crate) fn of(value: &Value) -> Option<Surd> {
        match *value {
            Value::Integer(whole) => Surd::new(whole.into(), 0, 1, 1),
            Value::Fraction(above, below) => Surd::new(above.into(), 0, 1, below.into()),
            Value::Surd(ref surd) => Some(**surd),
            _ => None,
        }
    }

    /// The value, unless a part other than the radicand needs more than 64 bits.
    pub(crate) fn value(self) -> Option<Value> {
        let narrow = |part: i128| i64::try_from(part).ok();
        Some(
            match (
                narrow(self.whole)?,
                narrow(self.roots)?,
                narrow(self.below)?,
            ) {
                (whole, 0, 1) => Value::Integer(whole),
                (above, 0, below) => Value::Fraction(above, below),
                _ => Value::Surd(Arc::new(self)),
            },
        )
    }

    /// `[a, b, d, c]` for (a + b√d) / c.
    pub(crate) fn parts(self) -> [i128; 4] {
        [self.whole, self.roots, self.radicand, self.below]
    }

    pub(crate) fn is_rational(self) -> bool {
        self.roots == 0
    }

    pub(crate) fn is_zero(self) -> bool {
        self.whole == 0 && self.roots == 0
    }

    /// The square root of a rational that is not negative.
    pub(crate) fn sqrt(self) -> Option<Surd> {
        Surd::of_a_root(1, self.whole.checked_mul(self.below)?, self.below)
    }

    /// Whether the two can be written with one root, as √2 and √8 can.
    pub(crate) fn is_akin_to(self, other: Surd) -> bool {
        self.with_one_root(other).is_some()
    }

    /// Whether their product has one root, as that of √2 and √3 has.
    pub(crate) fn multiplies(self, other: Surd) -> bool {
        self.is_akin_to(other) || (self.whole == 0 && other.whole == 0)
    }

    fn with_one_root(self, other: Surd) -> Option<(Surd, Surd)> {
        let radicand = match (self.roots, other.roots) {
            (0, _) => other.radicand,
            (_, 0) => self.radicand,
            _ => self.radicand.gcd(&other.radicand),
        };
        // Two roots have a rational quotient just if both radicands are squares times their gcd.
        let rewritten = |surd: Surd| {
            let factor = match surd.roots {
                0 => 0,
                _ => exact_root(surd.radicand / radicand)?,
            };
            let roots = surd.roots.checked_mul(factor)?;
            Some(Surd {
                roots,
                radicand,
                ..surd
            })
        };
        Some((rewritten(self)?, rewritten(other)?))
    }

    pub(crate) fn negated(self) -> Surd {
        Surd {
            whole: -self.whole,
            roots: -self.roots,
            ..self
        }
    }

    pub(crate) fn plus(self, other: Surd) -> Option<Surd> {
        let (x, y) = self.with_one_root(other)?;
        Surd::new(
            products(x.whole, y.below, y.whole, x.below)?,
            products(x.roots, y.below, y.roots, x.below)?,
            x.radicand,
            x.below.checked_mul(y.below)?,
        )
    }

    pub(crate) fn times(self, other: Surd) -> Option<Surd> {
        let below = self.below.checked_mul(other.below)?;
        let Some((x, y)) = self.with_one_root(other) else {
            let radicand = self.radicand.checked_mul(other.radicand)?;
            let roots = self.roots.checked_mul(other.roots)?;
            return Surd::of_a_root(roots, radicand, below).filter(|_| self.multiplies(other));
        };
        Surd::new(
            products(x.whole, y.whole, x.roots.checked_mul(y.roots)?, x.radicand)?,
            products(x.whole, y.roots, x.roots, y.whole)?,
            x.radicand,
            below,
        )
    }

    /// The product of the numerator and its conjugate.
    fn norm(self) -> Option<i128> {
        let roots = self.roots.checked_mul(-self.roots)?;
        products(self.whole, self.whole, roots, self.radicand)
    }

    /// The reciprocal of a number other than 0.
    pub(crate) fn reciprocal(self) -> Option<Surd> {
        Surd::new(
            self.below.checked_mul(self.whole)?,
            self.below.checked_mul(-self.roots)?,
            self.radicand,
            self.norm()?,
        )
    }

    pub(crate) fn power(self, exponent: i64) -> Option<Surd> {
        let base = if exponent < 0 {
            self.reciprocal()?
        } else {
            self
        };
        let bits = (0..64).rev().map(|bit| exponent.unsigned_abs() >> bit & 1);
        bits.into_iter()
            .try_fold(Surd::new(1, 0, 1, 1)?, |power, bit| {
                let square = power.times(power)?;
                if bit == 1 {
                    square.times(base)
                } else {
                    Some(square)
                }
            })
    }

    pub(crate) fn floor(self) -> Option<i128> {
        let size = self.roots.unsigned_abs();
        let square = size
            .checked_mul(size)?
            .checked_mul(self.radicand.unsigned_abs())?;
        let root = i128::try_from(square.isqrt()).ok()?;
        // The root is irrational unless it is 0, so it lies strictly between two integers.
        let rounded = if self.roots < 0 { -root - 1 } else { root };
        Some(self.whole.checked_add(rounded)?.div_euclid(self.below))
    }

    fn sign(self) -> Option<Ordering> {
        Some(match self.floor()? {
            ..0 => Ordering::Less,
            _ if self.is_zero() => Ordering::Equal,
            _ => Ordering::Greater,
        })
    }

    /// The order of any two, whatever their roots.
    pub(crate) fn order(self, other: Surd) -> Option<Ordering> {
        if self.is_akin_to(other) {
            return self.plus(other.negated())?.sign();
        }
        // Move the rational part across, so that squaring leaves one root.
        let left = self.plus(Surd::new(-other.whole, 0, 1, other.below)?)?;
        let right = Surd::new(0, other.roots, other.radicand, other.below)?;
        let signs = (left.sign()?, right.roots.cmp(&0));
        let squares = || left.times(left)?.order(right.times(right)?);
        match signs {
            (Ordering::Greater, Ordering::Greater) => squares(),
            (Ordering::Less, Ordering::Less) => squares().map(Ordering::reverse),
            _ => Some(signs.0.cmp(&signs.1)),
        }
    }
}

impl fmt::Display for Surd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = match self.roots.abs() {
            1 => format!("√{}", self.radicand),
            roots => format!("{roots}√{}", self.radicand),
        };
        let above = match (self.whole, self.roots < 0) {
            (0, false) => root,
            (0, true) => format!("-{root}"),
            (whole, false) => format!("{whole} + {root}"),
            (whole, true) => format!("{whole} - {root}"),
        };
        match (self.below, self.whole) {
            (1, _) => f.write_str(&above),
            (below, 0) => write!(f, "{above}/{below}"),
            (below, _) => write!(f, "({above})/{below}"),
        }
    }
}
