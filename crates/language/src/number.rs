//! Exact numbers of the form slope·u + offset. Outside a proof the slope is 0.

use std::sync::Arc;

use num_rational::Ratio;

use crate::value::Value;

/// Wide enough for one operation on two fractions of 64-bit integers.
pub(crate) type Rational = Ratio<i128>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub(crate) slope: Rational,
    pub(crate) offset: Rational,
}

impl Number {
    pub(crate) fn constant(offset: Rational) -> Number {
        let slope = Rational::ZERO;
        Number { slope, offset }
    }

    pub(crate) fn of(value: &Value) -> Option<Number> {
        match *value {
            Value::Integer(integer) => Some(Number::constant(i128::from(integer).into())),
            Value::Fraction(above, below) => {
                Some(Number::constant(Ratio::new_raw(above.into(), below.into())))
            }
            Value::Linear(ref number) => Some(**number),
            _ => None,
        }
    }

    /// The value, unless a part of it needs more than 64 bits.
    pub(crate) fn value(self) -> Option<Value> {
        let narrow = |ratio: Rational| {
            let (above, below) = ratio.into_raw();
            Some((i64::try_from(above).ok()?, i64::try_from(below).ok()?))
        };
        Some(match (narrow(self.slope)?, narrow(self.offset)?) {
            ((0, _), (integer, 1)) => Value::Integer(integer),
            ((0, _), (above, below)) => Value::Fraction(above, below),
            _ => Value::Linear(Arc::new(self)),
        })
    }

    pub(crate) fn varies(self) -> bool {
        self.slope != Rational::ZERO
    }

    pub(crate) fn plus(self, other: Number) -> Number {
        Number {
            slope: self.slope + other.slope,
            offset: self.offset + other.offset,
        }
    }

    pub(crate) fn minus(self, other: Number) -> Number {
        self.plus(other.times(-Rational::ONE))
    }

    pub(crate) fn times(self, factor: Rational) -> Number {
        Number {
            slope: self.slope * factor,
            offset: self.offset * factor,
        }
    }
}
