//! Names that are safe to print.

use crate::error::{Result, require};

const MAX_NAME: usize = 64;

/// A name is printed inside formulas, so it may not pass for a number, be invisible or run from
/// right to left. Latin, Greek and Cyrillic letters all lie below U+0530.
pub fn require_name(name: &str, what: &str) -> Result<()> {
    let letter = |c: char| c == '_' || c.is_alphabetic() && ('\0'..'\u{530}').contains(&c);
    require!(
        name.starts_with(letter)
            && name.chars().all(|c| letter(c) || c.is_ascii_digit())
            && name.chars().count() <= MAX_NAME,
        Malformed,
        "{what} must be 1 to {MAX_NAME} letters, digits or `_`, and not start with a digit"
    );
    Ok(())
}
