//! The token that a successful check leaves.

use std::fmt;

use crate::claim::Claim;
use crate::theorem::Theorem;

/// A claim that has been proved. Only [`Checker::check_claims`](crate::Checker::check_claims) makes one.
///
/// It displays as the claim, followed by its rules.
#[derive(Clone, Debug)]
pub struct Certified {
    pub(crate) claim: Claim,
    pub(crate) theorems: Vec<Theorem>,
}

impl Certified {
    /// The very claim, with its rules.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The theorems on Kotzig's Nim that the proof used.
    pub fn theorems(&self) -> &[Theorem] {
        &self.theorems
    }
}

impl fmt::Display for Certified {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.claim.fmt(f)
    }
}
