//! Arrays and loops that answer to a [`Budget`].

use std::ops::{Deref, DerefMut};

use crate::{Budget, Reservation, Undecided};

/// An array that holds its share of the memory budget.
#[derive(Debug)]
pub(super) struct Block<T> {
    items: Vec<T>,
    reservation: Reservation,
}

impl<T: Clone> Block<T> {
    /// `rows` times `width` copies of `value`.
    pub fn filled(rows: usize, width: usize, value: T, budget: &Budget) -> Result<Self, Undecided> {
        let len = rows.checked_mul(width).ok_or(Undecided::Memory)?;
        let mut block = Block::with_capacity(len, budget)?;
        while block.len() < len {
            budget.check()?;
            let step = (len - block.len()).min(1 << 22);
            block.items.resize(block.len() + step, value.clone());
        }
        Ok(block)
    }

    pub fn with_capacity(capacity: usize, budget: &Budget) -> Result<Self, Undecided> {
        let mut block = Block {
            items: Vec::new(),
            reservation: budget.reserve(0)?,
        };
        block.grow_to(capacity)?;
        Ok(block)
    }

    pub fn push(&mut self, item: T) -> Result<(), Undecided> {
        if self.items.len() == self.items.capacity() {
            self.grow_to(2 * self.items.len() + 4)?;
        }
        self.items.push(item);
        Ok(())
    }

    /// The items, no longer counted against the budget.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    fn grow_to(&mut self, capacity: usize) -> Result<(), Undecided> {
        let bytes = capacity.checked_mul(size_of::<T>());
        self.reservation.resize(bytes.ok_or(Undecided::Memory)?)?;
        (self.items.try_reserve_exact(capacity - self.items.len())).map_err(|_| Undecided::Memory)
    }
}

impl<T> Deref for Block<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Block<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Polls a budget at the first step, and then once in many steps.
pub(super) struct Meter<'a> {
    budget: &'a Budget,
    steps_left: usize,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let steps_left = 0;
        Meter { budget, steps_left }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Undecided> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 {
            self.steps_left = 1 << 16;
            self.budget.check()?;
        }
        Ok(())
    }
}
