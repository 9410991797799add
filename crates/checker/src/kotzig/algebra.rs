//! Linear forms and their products, in exact integers. Overflow is an error.

use super::format::Pair;
use crate::error::{Result, exact};

/// `slope·t + offset`, where `t` is the parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    /// The coefficient of the parameter.
    pub slope: i64,
    /// The constant term.
    pub offset: i64,
}

/// The games Γ(`steps`; `size`), one for each value of the parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// The steps, which count modulo the size.
    pub steps: Vec<Linear>,
    /// The number of vertices of the cycle.
    pub size: Linear,
}

pub fn form([slope, offset]: Pair) -> Linear {
    Linear { slope, offset }
}

pub fn constant(offset: i64) -> Linear {
    Linear { slope: 0, offset }
}

pub fn narrow(number: i128) -> Result<i64> {
    exact(number.try_into().ok())
}

pub fn times(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

impl Linear {
    pub(crate) fn at(self, t: i64) -> i128 {
        times(self.slope, t) + i128::from(self.offset)
    }

    /// Whether the form is at least 1 from `t` on.
    pub(crate) fn stays_positive(self, t: i64) -> bool {
        self.slope >= 0 && self.at(t) >= 1
    }

    /// The form in u that this one becomes for t = `t`(u).
    pub(crate) fn after(self, t: Self) -> Result<Self> {
        Ok(form([
            narrow(times(self.slope, t.slope))?,
            narrow(self.at(t.offset))?,
        ]))
    }

    /// The least t from which the form, whose slope is positive, is at least `bound`.
    pub(crate) fn reaches(self, bound: i128) -> i128 {
        num_integer::div_ceil(bound - i128::from(self.offset), self.slope.into())
    }

    /// The form h with `self` = `divisor`·h, if there is one.
    pub(crate) fn over(self, divisor: Self) -> Result<Option<Self>> {
        Polynomial([0, self.slope, self.offset].map(i128::from)).over(divisor)
    }
}

impl Family {
    /// The family with `change` applied to each step and to the size.
    pub(crate) fn map(&self, change: impl Fn(Linear) -> Result<Linear>) -> Result<Self> {
        let steps = self
            .steps
            .iter()
            .map(|&step| change(step))
            .collect::<Result<_>>()?;
        Ok(Self {
            steps,
            size: change(self.size)?,
        })
    }
}

/// Whether f·g − h is `modulus` times a polynomial with integer coefficients. If so, then
/// f·g ≡ h (mod `modulus`) at every integer. The modulus is somewhere positive.
pub fn congruent(f: Linear, g: Linear, h: Linear, modulus: Linear) -> Result<bool> {
    let difference = Polynomial::product_minus(f, g, h)?;
    Ok(match modulus.slope {
        0 => difference
            .0
            .iter()
            .all(|c| c % i128::from(modulus.offset) == 0),
        _ => difference.over(modulus)?.is_some(),
    })
}

/// The coefficients of t², t and 1.
#[derive(PartialEq)]
struct Polynomial([i128; 3]);

impl Polynomial {
    /// f·g − h.
    fn product_minus(f: Linear, g: Linear, h: Linear) -> Result<Self> {
        let cross = times(f.slope, g.offset) - i128::from(h.slope);
        Ok(Self([
            times(f.slope, g.slope),
            exact(cross.checked_add(times(f.offset, g.slope)))?,
            times(f.offset, g.offset) - i128::from(h.offset),
        ]))
    }

    /// The linear h with `self` = `divisor`·h, if there is one. The divisor is somewhere positive,
    /// and its slope is not negative.
    fn over(self, divisor: Linear) -> Result<Option<Linear>> {
        let [c2, c1, c0] = self.0;
        let (a, b) = (i128::from(divisor.slope), i128::from(divisor.offset));
        let h = if a == 0 {
            form([narrow(c1 / b)?, narrow(c0 / b)?])
        } else {
            let slope = narrow(c2 / a)?;
            let rest = exact(c1.checked_sub(times(slope, divisor.offset)))?;
            form([slope, narrow(rest / a)?])
        };
        // Long division only suggests the quotient; multiplying back decides.
        Ok((Self::product_minus(divisor, h, constant(0))? == self).then_some(h))
    }
}
