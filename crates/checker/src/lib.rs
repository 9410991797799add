//! Checks a proof certificate for Kotzig's Nim.
#![forbid(unsafe_code)]

mod error;
mod limits;
mod print;
mod theorem;

pub use error::CheckError;
pub use limits::Limits;
pub use theorem::{Family, Linear, Subject, Theorem};

/// Checks the certificate `text` and returns the statement that it proves.
pub fn check(_text: &str, _limits: &Limits) -> Result<Theorem, CheckError> {
    Err(CheckError::Malformed {
        line: 1,
        message: "this checker accepts no certificate format".into(),
    })
}
