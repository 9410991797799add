//! Turns certificates into a Lake package whose theorems Lean 4 checks. `docs/lean.md` describes it.
//!
//! Only the statements that this crate writes have to be read. Lean checks all the rest.
//!
//! | file | job |
//! | --- | --- |
//! | `package.rs`, `module.rs` | the files of the package, and the one for a theorem |
//! | `phrase.rs`, `names.rs` | a claim as Lean text, beside the proof that a checker decides it |
//! | `periods.rs` | claims in one variable, which rest on `kotzig.rs` and `windows.rs` |
//! | `numerals/` | claims about rules; and by lemmas, with `strategies.rs` |
#![forbid(unsafe_code)]

mod kotzig;
mod module;
mod names;
mod numerals;
mod package;
mod periods;
mod phrase;
mod strategies;
mod windows;

use std::fmt;

use modnim_checker::CheckError;

pub use package::{Exported, HEADER, Package};

/// What has to be trusted for a theorem, besides the definitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Trust {
    /// Lean's kernel, and its three standard axioms.
    #[default]
    Kernel,
    /// Also Lean's compiler, which runs the proved checkers on large certificates.
    Compiler,
}

impl Trust {
    fn kernel_if(small: bool) -> Self {
        if small { Self::Kernel } else { Self::Compiler }
    }

    /// The proof that a check evaluates to `true`, with spaces at which no line is broken.
    fn evaluation(self) -> &'static str {
        match self {
            Self::Kernel => "(by\u{a0}decide\u{a0}+kernel)",
            Self::Compiler => "(by\u{a0}native_decide)",
        }
    }
}

impl fmt::Display for Trust {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Kernel => "kernel",
            Self::Compiler => "native_decide",
        })
    }
}

/// Why a certificate has no theorem in Lean.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unexportable {
    /// It rests on an argument that the library does not have.
    #[error("the Lean library cannot check {0}")]
    Unsupported(String),
    /// It could not be read within the limits.
    #[error(transparent)]
    Certificate(#[from] CheckError),
    /// A theorem on Kotzig's Nim in it is malformed.
    #[error("the certificate is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
}

type Result<T> = std::result::Result<T, Unexportable>;

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Unexportable::Unsupported(what.into()))
}

fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

/// A list in Lean.
fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", joined(items, ", "))
}
