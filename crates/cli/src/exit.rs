//! How a command ends.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use modnim_conjecture::Diagnostic;

use crate::terminal;

/// What a command found, from the best to the worst: the greatest of several is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    Undecided,
    Unexpected,
    BadInput,
}

/// Why a command could not go on.
pub enum Failure {
    Input(Diagnostic),
    /// Standard output could not be written.
    Output(io::Error),
}

pub type Exit<T = Status> = Result<T, Failure>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure::Input(diagnostic)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

pub fn code(exit: Exit) -> ExitCode {
    ExitCode::from(match exit {
        Ok(Status::Success) => 0,
        Ok(Status::Unexpected) => 1,
        Ok(Status::BadInput) => 2,
        Ok(Status::Undecided) => 3,
        // What a shell shows for SIGPIPE. It is not 0, because the work was not finished.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => 141,
        Err(Failure::Output(error)) => {
            return code(Err(Diagnostic::new(format!(
                "cannot write the output: {error}"
            ))
            .into()));
        }
        Err(Failure::Input(diagnostic)) => {
            terminal::error(&diagnostic);
            2
        }
    })
}
