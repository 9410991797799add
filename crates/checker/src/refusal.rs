//! Why the claims of a certificate were not accepted.

use std::fmt;

use crate::error::CheckError;
use crate::kotzig::Subject;

/// Why a certificate of version 2 was not accepted. Claims and solutions are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The file is malformed, its evidence is wrong, or the limits were reached.
    Check(CheckError),
    /// The evidence is sound, and shows the claim to be false.
    False {
        /// Which claim.
        claim: usize,
        /// Its variables at the lexicographically least counterexample.
        values: Vec<u128>,
    },
    /// The claim needs something undefined, such as a position with a negative heap.
    Undefined {
        /// Which claim.
        claim: usize,
        /// Its variables at the least such point. The claim holds at every point before it.
        values: Vec<u128>,
    },
    /// Periods or lemmas do not settle the claim at some point. It holds at every point before that.
    Open {
        /// Which claim.
        claim: usize,
        /// Its variables there. Lemmas may add the g, X and Y that they allow.
        values: Vec<u128>,
        /// The part that is out of reach, and why.
        reason: String,
    },
    /// A candidate does not satisfy the equation of its game.
    Unsolved {
        /// Which claim.
        claim: usize,
        /// Which of its solutions.
        solution: usize,
        /// The rule's arguments at a position where it fails.
        values: Vec<u128>,
    },
    /// The claim needs a theorem on Kotzig's Nim that the certificate does not hold.
    Lacks {
        /// Which claim.
        claim: usize,
        /// What the theorem has to be about.
        subject: Box<Subject>,
        /// The least parameter that it has to cover.
        from: i64,
    },
    /// The method cannot follow some part of the claim, or the evidence leaves a case open.
    OutOfReach {
        /// Which claim.
        claim: usize,
        /// The part, and why.
        reason: String,
    },
}

pub type Checked<T> = Result<T, Refusal>;

/// Returns [`Refusal::OutOfReach`], with a formatted reason.
macro_rules! out_of_reach {
    ($($reason:tt)+) => {
        return Err($crate::Refusal::OutOfReach { claim: 0, reason: format!($($reason)+) }.into())
    };
}

pub(crate) use out_of_reach;

impl Refusal {
    /// Refusals are made for claim 0; this moves one to another claim.
    pub(crate) fn of_claim(mut self, index: usize) -> Self {
        match &mut self {
            Self::Check(error) => return error.clone().on_line(index + 2).into(),
            Self::False { claim, .. }
            | Self::Undefined { claim, .. }
            | Self::Open { claim, .. }
            | Self::Unsolved { claim, .. }
            | Self::Lacks { claim, .. }
            | Self::OutOfReach { claim, .. } => *claim = index,
        }
        self
    }
}

impl From<CheckError> for Refusal {
    fn from(error: CheckError) -> Self {
        Self::Check(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let at = |values: &[u128]| match values {
            [] => String::new(),
            _ => format!(" at {values:?}"),
        };
        let (claim, message) = match self {
            Self::Check(error) => return error.fmt(f),
            Self::False { claim, values } => (claim, format!("the claim is false{}", at(values))),
            Self::Undefined { claim, values } => {
                (claim, format!("the claim is undefined{}", at(values)))
            }
            Self::Unsolved {
                claim,
                solution,
                values,
            } => (
                claim,
                format!(
                    "the proof is wrong: solution {solution} breaks the game's equation{}",
                    at(values)
                ),
            ),
            Self::Lacks { claim, .. } => (
                claim,
                "the claim needs a theorem on Kotzig's Nim that the file does not hold".into(),
            ),
            Self::Open {
                claim,
                values,
                reason,
            } => (claim, format!("the claim is open{}: {reason}", at(values))),
            Self::OutOfReach { claim, reason } => (claim, reason.clone()),
        };
        write!(f, "line {}: {message}", claim + 2)
    }
}

impl std::error::Error for Refusal {}
