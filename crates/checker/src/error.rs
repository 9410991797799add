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

pub type Result<T> = std::result::Result<T, CheckError>;

impl CheckError {
    /// Errors are made for line 1, the statement; this moves one to a game's line.
    pub(crate) fn on_line(mut self, number: usize) -> Self {
        if let Self::Malformed { line, .. } | Self::Wrong { line, .. } = &mut self {
            *line = number;
        }
        self
    }

    /// Moves an error down, for a text that stands below `lines` others.
    pub(crate) fn below(mut self, lines: usize) -> Self {
        if let Self::Malformed { line, .. } | Self::Wrong { line, .. } = &mut self {
            *line += lines;
        }
        self
    }

    /// Names the part of the line that is at fault.
    pub(crate) fn within(mut self, part: fmt::Arguments) -> Self {
        if let Self::Malformed { message, .. } | Self::Wrong { message, .. } = &mut self {
            *message = format!("{part}: {message}");
        }
        self
    }
}

/// Returns the error `$kind`, with a formatted message, unless `$condition` holds.
macro_rules! require {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            $crate::error::refuse!($kind, $($message)+);
        }
    };
}

/// Returns the error `$kind`, with a formatted message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::CheckError::$kind { line: 1, message: format!($($message)+) }.into())
    };
}

pub(crate) use {refuse, require};

/// The result of checked arithmetic.
pub fn exact<T>(checked: Option<T>) -> Result<T> {
    match checked {
        Some(number) => Ok(number),
        None => refuse!(Malformed, "the numbers are too large to calculate with"),
    }
}
