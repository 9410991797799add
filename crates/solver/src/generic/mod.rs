//! Solves any ruleset from its options alone.
//!
//! In normal play the value of a sum is the nim-sum of its parts' Grundy values. In misère play
//! there is no such rule, so a sum is one position, of the ruleset in `sums`. Every option is
//! always visited, so that a cycle or a slip in the rules shows whatever the order of the work.

mod memo;
mod reference;
mod solver;
mod sums;

pub(crate) use reference::Reference;
pub(crate) use solver::Generic;
