//! Why a certificate was not accepted.

use std::fmt;

/// Why a certificate was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckError {
    /// The text is truncated, foreign, of a newer version or past a limit.
    #[non_exhaustive]
    Malformed {
        /// The line at fault, from 1.
        line: usize,
        /// What is wrong with it.
        message: String,
    },
    /// The certificate is well formed, but does not prove its statement.
    #[non_exhaustive]
    Wrong {
        /// The line, from 1, that opens the part at fault.
        line: usize,
        /// The check that failed.
        message: String,
    },
    /// [`Limits::stop`](crate::Limits::stop) asked for an end.
    Stopped,
    /// The check needs more than [`Limits::memory`](crate::Limits::memory).
    OutOfMemory,
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed { line, message } => write!(f, "line {line}: {message}"),
            Self::Wrong { line, message } => {
                write!(f, "line {line}: the proof is wrong: {message}")
            }
            Self::Stopped => f.write_str("the check ran out of time"),
            Self::OutOfMemory => f.write_str("the check ran out of memory"),
        }
    }
}

impl std::error::Error for CheckError {}
