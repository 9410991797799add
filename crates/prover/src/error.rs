//! Why there is no proof.

use modnim_checker::CheckError;
use modnim_solver::Undecided;

const ASK: &str = "; to have this set tried, give a time-out such as `--timeout 30m`";

/// Why a family, or a residue class of it, has no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unproved {
    /// The family reduces to fixed steps, but the prover does not take them on.
    #[error(
        "the steps come down to {}, which is too wide: {reach}{}",
        set(steps),
        if *needs_a_deadline { ASK } else { "" }
    )]
    #[non_exhaustive]
    TooWide {
        /// The fixed steps.
        steps: Vec<i64>,
        /// How far the prover goes for this kind of game.
        reach: &'static str,
        /// Whether [`Prover::for_any_steps`](crate::Prover::for_any_steps) would try them.
        needs_a_deadline: bool,
    },
    /// The time or memory ran out on steps that the prover is not known to settle.
    #[error(
        "the steps come down to {}, and the proof stopped {place}: {why}",
        set(steps)
    )]
    #[non_exhaustive]
    Stopped {
        /// The fixed steps.
        steps: Vec<i64>,
        /// How far the work had got, such as "in lap 3, at 5000 states".
        place: String,
        /// The limit.
        why: Undecided,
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
