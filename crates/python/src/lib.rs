//! `modnim._native`: the facade's calls, with results as JSON text. The classes that users see
//! are in `python/modnim`.
#![cfg(feature = "extension")]

mod calls;
mod run;
mod table;

use std::ffi::OsString;
use std::io::Write;

use modnim_conjecture::Diagnostic;
use pyo3::prelude::*;

pyo3::import_exception!(modnim._errors, InputError);

fn refusal(error: Diagnostic) -> PyErr {
    let (message, hint) = (error.message(), error.hint().map(str::to_owned));
    InputError::new_err((error.to_string(), message.to_owned(), hint, error.line()))
}

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>) -> u8 {
    let code = py.detach(|| modnim::main(words));
    // Only a Rust program does this by itself as it ends.
    let _ = std::io::stdout().flush();
    code
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        calls::{guess, prove, solve, verify},
        main,
        table::{Table, table},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
