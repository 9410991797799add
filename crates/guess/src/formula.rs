//! What a table shows at one point, or all along one residue class.

use modnim_conjecture::Entry;
use modnim_solver::{Answer, Outcome};
use num_integer::gcd;

/// A constant, or a linear function of the parameter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Formula {
    /// A truth value. For a game it says whether the outcome is P.
    Truth(bool),
    Line(Line),
    /// A list, as it is written.
    List(String),
}

/// (slope·t + offset) / below, with `below` positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Line {
    pub(crate) slope: i128,
    pub(crate) offset: i128,
    pub(crate) below: i128,
}

/// A value of the parameter, and the constant that the table shows there.
pub(crate) type Sample = (i128, Formula);

impl Formula {
    pub(crate) fn number(offset: i128, below: i128) -> Formula {
        let slope = 0;
        Formula::Line(Line {
            slope,
            offset,
            below,
        })
    }

    /// `None` at an undecided point. A row may hold a Grundy value where only the outcome is asked.
    pub(crate) fn of(entry: &Entry, is_outcome_asked: bool) -> Option<Formula> {
        Some(match entry {
            Entry::Answer(answer) if is_outcome_asked => {
                Formula::Truth(answer.outcome() == Outcome::P)
            }
            Entry::Answer(Answer::Grundy(value)) => Formula::number((*value).into(), 1),
            Entry::Value(value) => {
                let text = value.to_string();
                let (above, below) = text.split_once('/').unwrap_or((&text, "1"));
                match (value.truth(), above.parse(), below.parse()) {
                    (Some(truth), ..) => Formula::Truth(truth),
                    (_, Ok(above), Ok(below)) => Formula::number(above, below),
                    _ => Formula::List(text),
                }
            }
            _ => return None,
        })
    }

    pub(crate) fn line(&self) -> Option<Line> {
        match self {
            Formula::Line(line) => Some(*line),
            _ => None,
        }
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.line().is_none_or(|line| line.slope == 0)
    }

    /// Whether it agrees with `sample`. Numbers too large to compare do not.
    pub(crate) fn gives(&self, (t, shown): &Sample) -> bool {
        let agree = |line: Line, shown: Line| {
            let above = line.slope.checked_mul(*t)?.checked_add(line.offset)?;
            Some(above.checked_mul(shown.below)? == shown.offset.checked_mul(line.below)?)
        };
        match self.line().zip(shown.line()) {
            Some((line, shown)) => agree(line, shown) == Some(true),
            None => self == shown,
        }
    }

    /// As an expression in the parameter `name`.
    pub(crate) fn written(&self, name: &str) -> String {
        match self {
            Formula::Truth(truth) => truth.to_string(),
            Formula::Line(line) => line.written(name),
            Formula::List(text) => text.clone(),
        }
    }
}

impl Line {
    /// The line through two numbers, the earlier first. It is not in lowest terms.
    pub(crate) fn through((s, early): &Sample, (t, late): &Sample) -> Option<Line> {
        let (early, late) = (early.line()?, late.line()?);
        let first = early.offset * late.below;
        let slope = (late.offset * early.below).checked_sub(first)?;
        Some(Line {
            slope,
            offset: first
                .checked_mul(t - s)?
                .checked_sub(slope.checked_mul(*s)?)?,
            below: (early.below * late.below).checked_mul(t - s)?,
        })
    }

    pub(crate) fn reduced(self) -> Line {
        let common = gcd(gcd(self.below, self.slope), self.offset);
        Line {
            slope: self.slope / common,
            offset: self.offset / common,
            below: self.below / common,
        }
    }

    /// The part that grows, and the part that does not.
    pub(crate) fn parts(self) -> (Line, Line) {
        (
            Line { offset: 0, ..self }.reduced(),
            Line { slope: 0, ..self }.reduced(),
        )
    }

    pub(crate) fn written(self, name: &str) -> String {
        let growth = match self.slope {
            1 => name.to_owned(),
            -1 => format!("-{name}"),
            slope => format!("{slope}{name}"),
        };
        let above = match (self.slope, self.offset) {
            (0, offset) => offset.to_string(),
            (_, 0) => growth,
            (_, offset @ 1..) => format!("{growth} + {offset}"),
            (_, offset) => format!("{growth} - {}", offset.unsigned_abs()),
        };
        match self.below {
            1 => above,
            below if above.contains(' ') => format!("({above})/{below}"),
            below => format!("{above}/{below}"),
        }
    }
}
