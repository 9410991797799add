//! Why there is no proof.

use modnim_checker::CheckError;
use modnim_solver::Undecided;

/// Why a family, or a residue class of it, has no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unproved {
    /// The family reduces to fixed steps, but the automata for them would be too large.
    #[error("the steps come down to {}, which is too wide: {reach}", set(steps))]
    #[non_exhaustive]
    TooWide {
        /// The fixed steps.
        steps: Vec<i64>,
        /// How far the prover goes for this kind of game.
        reach: &'static str,
    },
    /// No multiplier and divisor give what a proof needs.
    #[error("{reason}")]
    #[non_exhaustive]
    NoReduction {
        /// What was sought.
        reason: &'static str,
    },
    /// The size is below 1 for some parameter that the statement covers.
    #[error("the size of the board must be at least 1 for every value of the parameter")]
    NoBoard,
    /// The values of a game on one heap do not repeat as far as the search goes with no deadline.
    #[error(
        "no period shows in the first {heaps} heaps; the search goes further only under a time-out"
    )]
    #[non_exhaustive]
    NoPeriod {
        /// How many were computed.
        heaps: u64,
    },
    /// The time or memory ran out, or a number is past a limit.
    #[error(transparent)]
    Undecided(#[from] Undecided),
    /// The checker did not accept the certificate.
    #[error("the checker refused the certificate: {0}")]
    Refused(CheckError),
    /// Some part of a claim or of its rules is beyond the method.
    #[error("{reason}")]
    OutOfReach {
        /// The part, and why.
        reason: String,
    },
    /// The checker found the prover's answers wrong, which is a bug in one of them.
    #[error("the checker refused the certificate: {0}")]
    Disputed(String),
}

fn set(steps: &[i64]) -> String {
    let steps: Vec<String> = steps.iter().map(i64::to_string).collect();
    format!("{{{}}}", steps.join(", ").replace('-', "−"))
}
