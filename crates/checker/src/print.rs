//! Theorems in a mathematician's notation.

use std::fmt;

use crate::Theorem;

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "For all {} ≥ {}", self.parameter, self.from())
    }
}
