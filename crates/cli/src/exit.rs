//! How a command ends.

use std::io::{self, ErrorKind};

use modnim_conjecture::Diagnostic;
pub use modnim_facade::Status;
use modnim_solver::Undecided;

use crate::terminal;

/// Why a command could not go on.
pub enum Failure {
    Input(Diagnostic),
    /// A limit or a signal ended it before it had anything to show.
    Undecided(String),
    /// Standard output could not be written.
    Output(io::Error),
}

pub type Exit<T = Status> = Result<T, Failure>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Failure::Input(diagnostic)
    }
}

impl From<Undecided> for Failure {
    fn from(why: Undecided) -> Self {
        Failure::Undecided(why.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

pub fn code(exit: Exit) -> u8 {
    match exit {
        Ok(Status::Success) => 0,
        Ok(Status::Unexpected) => 1,
        Ok(Status::BadInput) => 2,
        Ok(Status::Undecided) => 3,
        // What a shell shows for SIGPIPE. It is not 0, because the work was not finished.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => 141,
        Err(Failure::Output(error)) => {
            terminal::error(&Diagnostic::new(format!(
                "cannot write the output: {error}"
            )));
            2
        }
        Err(Failure::Undecided(why)) => {
            terminal::note(format_args!("undecided: {why}"));
            3
        }
        Err(Failure::Input(diagnostic)) => {
            terminal::error(&diagnostic);
            2
        }
    }
}
