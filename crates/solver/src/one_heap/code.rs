//! Octal and hexadecimal codes, as the literature prints them.

use std::fmt;
use std::str::FromStr;

/// The rules of a take-and-break game, such as `0.77` for Kayles.
///
/// The digit in place k says what may be left of a heap once k tokens are taken from it: bit j allows
/// exactly j heaps, none of them empty. The digit before the point is place 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    /// From place 0. The last is not zero, unless it is the only one.
    digits: Box<[u8]>,
}

/// Why a text is not a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodeError {
    /// There is no point, more than one, or no digit.
    #[error("a code is digits with one point, such as 0.77, .3F or 4.7")]
    Shape,
    /// A character is not a hexadecimal digit.
    #[error("`{0}` is not a digit of a code: those are 0 to 9 and A to F")]
    Digit(char),
    /// What stands before the point is not a way to split a heap.
    #[error(
        "only 0, 4, 8 or C can stand before the point: a move that takes nothing must split the heap"
    )]
    BeforePoint,
    /// There are more than [`Code::MAX_PLACES`] places.
    #[error("a code has at most {} digits after the point", Code::MAX_PLACES)]
    TooLong,
}

impl Code {
    /// The most digits after the point, not counting zeros at the end.
    pub const MAX_PLACES: usize = 255;

    /// The digits by place, starting with the one before the point. Zeros at the end are left out.
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The most heaps that one move can leave.
    pub fn most_heaps(&self) -> usize {
        let bits = self.digits.iter().fold(1, |all, digit| all | digit);
        bits.ilog2() as usize
    }

    /// The amounts, in order, whose taking may leave exactly this many heaps.
    pub(super) fn amounts_leaving(&self, heaps: usize) -> Vec<usize> {
        let places = 0..self.digits.len();
        Vec::from_iter(places.filter(|&place| self.digits[place] >> heaps & 1 == 1))
    }

    /// The values of the options of the next heap that leave one heap or none.
    pub(super) fn unsplit<'a>(&'a self, values: &'a [u32]) -> impl Iterator<Item = usize> + 'a {
        let rests = (0..=values.len()).rev();
        (self.digits.iter().zip(rests)).filter_map(|(digit, rest)| match rest {
            0 => (digit & 1 != 0).then_some(0),
            _ => (digit & 2 != 0).then(|| values[rest] as usize),
        })
    }
}

impl FromStr for Code {
    type Err = CodeError;

    /// Reads either case, and the raised point `·` of Winning Ways.
    fn from_str(text: &str) -> Result<Self, CodeError> {
        let parts: Vec<&str> = text.trim().split(['.', '·']).collect();
        let (before, after) = match parts[..] {
            [before, after] if !(before.is_empty() && after.is_empty()) => (before, after),
            _ => return Err(CodeError::Shape),
        };
        let read = |part: &str| -> Result<Vec<u8>, CodeError> {
            let digit = |c: char| c.to_digit(16).map(|d| d as u8).ok_or(CodeError::Digit(c));
            part.chars().map(digit).collect()
        };
        let mut digits = match read(before)?[..] {
            [] => vec![0],
            [digit] => vec![digit],
            _ => return Err(CodeError::BeforePoint),
        };
        digits.extend(read(after)?);
        digits[..].try_into()
    }
}

impl TryFrom<&[u8]> for Code {
    type Error = CodeError;

    /// From the digits by place, as [`Code::digits`] gives them.
    fn try_from(digits: &[u8]) -> Result<Self, CodeError> {
        if digits.is_empty() || digits.iter().any(|&digit| digit > 15) {
            return Err(CodeError::Shape);
        }
        match digits.iter().rposition(|&digit| digit != 0).unwrap_or(0) {
            _ if digits[0] & 3 != 0 => Err(CodeError::BeforePoint),
            last if last > Code::MAX_PLACES => Err(CodeError::TooLong),
            last => Ok(Code {
                digits: digits[..=last].into(),
            }),
        }
    }
}

impl fmt::Display for Code {
    /// One digit before the point and at least one after it, in capitals: `0.3F`, `4.0`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:X}.", self.digits[0])?;
        match &self.digits[1..] {
            [] => f.write_str("0"),
            after => after.iter().try_for_each(|digit| write!(f, "{digit:X}")),
        }
    }
}
