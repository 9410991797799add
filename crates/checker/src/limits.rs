//! The time and memory that a check may take.

use crate::error::{CheckError, Result};

/// The time and memory that a check may take. The default is 2 GiB and no deadline.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// The most bytes that the check may allocate, besides the text itself.
    pub memory: usize,
    /// Called often; the check gives up as soon as it returns `true`.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self {
            memory: 2 << 30,
            stop: &|| false,
        }
    }
}

/// What is left of the limits. A function that frees all it allocates is given a copy.
#[derive(Clone, Copy)]
pub struct Budget<'a>(Limits<'a>);

impl<'a> Budget<'a> {
    pub fn new(limits: &Limits<'a>) -> Self {
        Self(*limits)
    }

    pub fn poll(&self) -> Result<()> {
        if (self.0.stop)() {
            return Err(CheckError::Stopped);
        }
        Ok(())
    }

    /// Counts `bytes` that are about to be allocated, and fails unless the system has them too.
    pub fn take(&mut self, bytes: usize) -> Result<()> {
        self.poll()?;
        self.0.memory = (self.0.memory.checked_sub(bytes)).ok_or(CheckError::OutOfMemory)?;
        let mut trial = Vec::<u8>::new();
        let granted = trial.try_reserve_exact(bytes);
        std::hint::black_box(trial);
        granted.map_err(|_| CheckError::OutOfMemory)
    }

    /// Takes `bytes` for each of `count` items.
    pub fn take_each(&mut self, count: usize, bytes: usize) -> Result<()> {
        self.take(count.saturating_mul(bytes))
    }

    /// Like `take`, for memory that is freed at once.
    pub fn afford(mut self, bytes: usize) -> Result<()> {
        self.take(bytes)
    }
}
