//! Lists that are each kept once, so that a number can stand for one.

use std::hash::Hash;

use crate::error::{CheckError, Result};
use crate::found::{Found, insert};
use crate::limits::Budget;

/// Two lists have the same number just if they are equal.
pub struct Lists<T>(Found<Box<[T]>>);

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(Found::default())
    }
}

impl<T: Copy + Hash + Eq> Lists<T> {
    pub fn number(&mut self, list: &[T], budget: &mut Budget) -> Result<u32> {
        let number = match self.0.get_index_of(list) {
            Some(number) => number,
            None => {
                // The allocator needs a little for itself.
                budget.take(size_of_val(list) + 24)?;
                insert(&mut self.0, list.into(), budget)?
            }
        };
        u32::try_from(number).map_err(|_| CheckError::OutOfMemory)
    }

    pub fn get(&self, number: u32) -> &[T] {
        &self.0[number as usize]
    }
}
