//! The set in which a search keeps what it has found.

use std::hash::Hash;

use indexmap::IndexSet;

use crate::error::{CheckError, Result};
use crate::limits::Budget;

/// The items found so far, in order, so that they also serve as a queue. Whole items are
/// compared, so no hash collision can hide one.
pub type Found<T> = IndexSet<T, foldhash::fast::RandomState>;

/// Adds `item` to `found` unless it is there, and returns its place.
pub fn insert<T: Hash + Eq>(found: &mut Found<T>, item: T, budget: &mut Budget) -> Result<usize> {
    if found.len() == found.capacity() {
        // The set doubles. Each item comes with a hash and up to two slots of an index.
        budget.take_each(2 * (found.len() + 4), size_of::<T>() + 26)?;
        found.try_reserve(1).map_err(|_| CheckError::OutOfMemory)?;
    }
    Ok(found.insert_full(item).0)
}
