//! Snapshots: their format, and the review of a change to them.

pub mod review;
pub mod snapshot;
