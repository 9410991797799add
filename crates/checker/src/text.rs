//! What the files of every version share: JSON lines, of which the first names the format.

use std::str::Lines;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Result, refuse, require};
use crate::limits::Budget;

pub const FORMAT: &str = "modnim-certificate";

/// The two fields that every version has.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

pub fn lines(text: &str) -> Lines<'_> {
    text.trim_start_matches('\u{feff}').trim_end().lines()
}

pub fn version(text: &str, budget: &Budget) -> Result<u64> {
    let line = lines(text).next().unwrap_or_default();
    budget.afford(line.len().saturating_mul(4))?;
    match serde_json::from_str::<Header>(line) {
        Ok(header) if header.format == FORMAT => Ok(header.version),
        Err(error) if line.contains(FORMAT) => explain(&error),
        _ => refuse!(Malformed, "this is not a modnim certificate"),
    }
}

pub fn length_fault(present: usize, expected: usize) -> &'static str {
    if present < expected {
        "is cut short"
    } else {
        "is too long"
    }
}

/// Nothing in a file is a count to allocate by, so memory grows only with the text: by at most
/// `peak` bytes for each of its bytes while it is parsed, and `kept` while it is in use.
pub fn read<T: DeserializeOwned>(
    line: &str,
    peak: usize,
    kept: usize,
    budget: &mut Budget,
) -> Result<T> {
    budget.afford(line.len().saturating_mul(peak))?;
    budget.take(line.len().saturating_mul(kept))?;
    serde_json::from_str(line).or_else(|error| explain(&error))
}

fn explain<T>(error: &serde_json::Error) -> Result<T> {
    let column = error.column();
    require!(
        !error.is_eof(),
        Malformed,
        "the line is cut short at column {column}"
    );
    let message = error.to_string();
    let message = message.trim_end_matches(&format!(" at line 1 column {column}"));
    // The message may quote the file, which must not be able to write on the reader's terminal.
    let plain = |c: char| {
        if c.is_ascii_graphic() || c == ' ' {
            c
        } else {
            '\u{fffd}'
        }
    };
    let message: String = message.chars().take(200).map(plain).collect();
    refuse!(Malformed, "column {column}: {message}")
}
