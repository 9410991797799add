//! Arithmetic at all the points t = first + stride·u, u ≥ 0, at once.
//!
//! Numbers are then linear in u, and only two things can make a decision depend on u:
//!
//! - A comparison is decided at u = 0, and lowers the *horizon* to the u at which it changes.
//! - Rounding needs a slope that the divisor divides. If it does not, the piece has to be *split*
//!   into residue classes in which it does.
//!
//! So an evaluation that ends has taken the same path, with the same result, for every u below the horizon.

use num_integer::{div_ceil, div_floor, gcd};

use crate::error::{CheckError, exact};
use crate::refusal::Refusal;

/// A piece with no more points than this may be taken a point at a time.
const FEW: i128 = 1 << 20;

/// Why an evaluation did not end.
pub enum Halt {
    /// The piece has to be split into so many classes.
    Split(i128),
    /// The claim is undefined at u = 0.
    Undefined,
    Refused(Refusal),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<CheckError> for Halt {
    fn from(error: CheckError) -> Self {
        Self::Refused(error.into())
    }
}

pub type Evaluated<T> = Result<T, Halt>;

/// `slope`·u + `offset`. Both are below 2^120 in size, so that a few of them can be added unchecked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub offset: i128,
    pub slope: i128,
}

impl Number {
    pub fn int(offset: impl Into<i128>) -> Self {
        Self {
            offset: offset.into(),
            slope: 0,
        }
    }

    /// `self` + `factor`·`other`.
    pub fn plus(self, factor: impl Into<i128>, other: Self) -> Evaluated<Self> {
        let factor = factor.into();
        let add = |a: i128, b: i128| {
            let sum = b.checked_mul(factor).and_then(|b| a.checked_add(b));
            exact(sum.filter(|sum| sum.unsigned_abs() < 1 << 120))
        };
        Ok(Self {
            offset: add(self.offset, other.offset)?,
            slope: add(self.slope, other.slope)?,
        })
    }
}

#[derive(Default)]
pub struct Piece {
    /// The least u at which a decision so far may change.
    pub horizon: Option<i128>,
}

impl Piece {
    pub fn end_before(&mut self, u: i128) {
        self.horizon = Some(self.horizon.map_or(u, |horizon| horizon.min(u)));
    }

    pub fn less(&mut self, left: Number, right: Number) -> bool {
        let (offset, slope) = (left.offset - right.offset, left.slope - right.slope);
        match (offset < 0, slope) {
            (true, 1..) => self.end_before(div_ceil(-offset, slope)),
            (false, ..0) => self.end_before(offset / -slope + 1),
            _ => {}
        }
        offset < 0
    }

    pub fn equal(&mut self, left: Number, right: Number) -> bool {
        !self.less(left, right) && !self.less(right, left)
    }

    /// The quotient by `divisor` ≥ 1, and the remainder.
    pub fn divide(&mut self, number: Number, divisor: i128) -> Evaluated<(Number, i128)> {
        let classes = divisor / gcd(number.slope, divisor);
        if classes > 1 {
            // Classes would hold a point each before the horizon, so the points are taken singly.
            if self
                .horizon
                .is_none_or(|horizon| horizon > classes.min(FEW))
            {
                return Err(Halt::Split(classes));
            }
            self.end_before(1);
        }
        let quotient = Number {
            offset: div_floor(number.offset, divisor),
            slope: number.slope / divisor,
        };
        Ok((quotient, number.offset.rem_euclid(divisor)))
    }

    /// Whether `number` is an integer multiple of `divisor`.
    pub fn divides(&mut self, divisor: Number, number: Number) -> Evaluated<bool> {
        let zero = Number::int(0);
        let divisor = match self.less(divisor, zero) {
            true => zero.plus(-1, divisor)?,
            false => divisor,
        };
        if !self.less(zero, divisor) {
            return Ok(self.equal(number, zero));
        } else if divisor.slope == 0 {
            return Ok(self.divide(number, divisor.offset)?.1 == 0);
        }
        // The quotient of two linear numbers changes finitely often, and the piece ends where it does.
        let rest = number.plus(-div_floor(number.offset, divisor.offset), divisor)?;
        self.less(rest, divisor);
        Ok(self.equal(rest, zero))
    }

    /// The value of `number`, if it is constant or the piece is short enough to take point by point.
    pub fn constant(&mut self, number: Number) -> Option<i128> {
        if number.slope != 0 {
            self.horizon.filter(|&horizon| horizon <= FEW)?;
            self.end_before(1);
        }
        Some(number.offset)
    }
}
