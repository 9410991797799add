//! What can go wrong with a store.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

/// A problem with one store's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}", path.display())]
#[non_exhaustive]
pub struct StoreError {
    /// The file, as it was named.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a store.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file is something other than a store.
    #[error("this file is not a modnim result store")]
    Foreign,
    /// A later release wrote the file, in this format.
    #[error("this store has format {0}, which needs a newer modnim")]
    Newer(i32),
    /// The file fails SQLite's integrity check, or a row fails its checksum.
    #[error("this store is damaged ({0}); restore it from a copy, or start a new one")]
    Damaged(String),
    /// One question has two answers, so a solver or a store is wrong.
    #[error("two different answers for {game}: {kept} is stored, and {refused} was refused")]
    Conflict {
        /// The question, in words.
        game: String,
        /// The answer that came first.
        kept: String,
        /// The answer that came second.
        refused: String,
    },
    /// The caller gave an answer to another kind of question than this one.
    #[error("the answer given for {0} is of the wrong kind")]
    WrongKind(String),
    /// Another process held the file for longer than a store waits, or than the budget allows.
    #[error("another process has kept this store locked for too long")]
    Locked,
    /// The budget was spent before the whole file had been read.
    #[error("the run was stopped before this store had been read")]
    Stopped,
    /// The system refused to open, read or write the file.
    #[error("cannot use this store: {0}")]
    Io(String),
}

impl Problem {
    pub(crate) fn at(self, path: &Path) -> StoreError {
        StoreError {
            path: path.to_owned(),
            problem: self,
        }
    }
}

/// A [`Problem`] that `?` can make, which keeps SQLite's types out of the public API.
pub(crate) struct Fault(pub Problem);

impl Fault {
    pub fn at(self, path: &Path) -> StoreError {
        self.0.at(path)
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Fault(problem)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Fault(Problem::Io(error.to_string()))
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Fault(match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Problem::Foreign,
            Some(ErrorCode::DatabaseBusy) => Problem::Locked,
            Some(ErrorCode::OperationInterrupted) => Problem::Stopped,
            Some(ErrorCode::SystemIoFailure) => {
                Problem::Io(format!("{error}; is the disk full, or a quota used up?"))
            }
            // The statements are fixed, so if one does not fit the table, the table has changed.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                Problem::Damaged(error.to_string())
            }
            Some(_) => Problem::Io(error.to_string()),
        })
    }
}
