//! The token that a successful check leaves.

use std::fmt;
use std::sync::Arc;

use crate::claim::{Claim, Window};
use crate::kotzig::Theorem;
use crate::tubes::TubeValues;
use crate::windows::Periodicity;

/// A claim that has been proved. Only a [`Checker`](crate::Checker) makes one.
///
/// It displays as the claim, followed by its rules.
#[derive(Clone, Debug)]
pub struct Certified {
    pub(crate) claim: Claim,
    pub(crate) theorems: Vec<Arc<Theorem>>,
    pub(crate) windows: Vec<(Window, Arc<Periodicity>)>,
    pub(crate) tubes: Vec<Arc<TubeValues>>,
}

impl Certified {
    /// The very claim, with its rules.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The theorems on Kotzig's Nim that the proof used.
    pub fn theorems(&self) -> &[Arc<Theorem>] {
        &self.theorems
    }

    /// The windows of the evidence, each with the answers that it proves.
    pub fn windows(&self) -> &[(Window, Arc<Periodicity>)] {
        &self.windows
    }

    /// The values of each tube among the lemmas of the evidence, in order.
    pub fn tubes(&self) -> &[Arc<TubeValues>] {
        &self.tubes
    }
}

impl fmt::Display for Certified {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.claim.fmt(f)
    }
}
