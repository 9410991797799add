//! Limits on time and memory. Passing one is a value, never a guess or a crash.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Why a question got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Undecided {
    /// The time ran out.
    #[error("out of time")]
    Time,
    /// The work needs more memory than is left.
    #[error("out of memory")]
    Memory,
    /// [`Budget::interrupt`] was called.
    #[error("interrupted")]
    Interrupted,
    /// The position is past a stated limit of the solver, which the text names.
    #[error("{0}")]
    TooLarge(&'static str),
}

/// The time and memory that a run may use. Clones draw on the same memory and stop together.
///
/// The default has no deadline and allows 4 GiB.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    shared: Arc<Shared>,
}

#[derive(Debug)]
struct Shared {
    stopped: OnceLock<Undecided>,
    bytes_left: AtomicUsize,
}

impl Default for Budget {
    fn default() -> Self {
        Budget::with_memory(usize::try_from(4u64 << 30).unwrap_or(usize::MAX))
    }
}

impl Budget {
    /// A budget of `bytes` of memory, with no deadline.
    pub fn with_memory(bytes: usize) -> Self {
        let shared = Shared {
            stopped: OnceLock::new(),
            bytes_left: AtomicUsize::new(bytes),
        };
        Budget {
            deadline: None,
            shared: Arc::new(shared),
        }
    }

    /// The same budget, but ending `time` from now at the latest.
    #[must_use]
    pub fn within(&self, time: Duration) -> Self {
        let deadlines = [self.deadline, Instant::now().checked_add(time)];
        Budget {
            deadline: deadlines.into_iter().flatten().min(),
            shared: Arc::clone(&self.shared),
        }
    }

    /// Whether it ends at some time.
    pub fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// Stops all work on this budget and its clones, as Ctrl-C should.
    pub fn interrupt(&self) {
        self.stop(Undecided::Interrupted);
    }

    /// Stops all work on this budget and its clones. The first reason given stands.
    pub fn stop(&self, why: Undecided) {
        self.shared.stopped.get_or_init(|| why);
    }

    /// Whether work may go on. It reads the clock, so hot loops call it every few thousand steps.
    pub fn check(&self) -> Result<(), Undecided> {
        if let Some(&why) = self.shared.stopped.get() {
            Err(why)
        } else if self.deadline.is_some_and(|end| Instant::now() >= end) {
            Err(Undecided::Time)
        } else {
            Ok(())
        }
    }

    /// The bytes that are not reserved.
    pub fn memory_left(&self) -> usize {
        self.shared.bytes_left.load(Relaxed)
    }

    /// Sets `bytes` aside until the result is dropped.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Undecided> {
        let mut reservation = Reservation {
            bytes: 0,
            shared: Arc::clone(&self.shared),
        };
        reservation.resize(bytes)?;
        Ok(reservation)
    }
}

/// Memory set aside from a [`Budget`]; dropping it gives the memory back.
#[derive(Debug)]
#[must_use]
pub struct Reservation {
    bytes: usize,
    shared: Arc<Shared>,
}

impl Reservation {
    /// Grows or shrinks the reservation to `bytes`. On failure it stays as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Undecided> {
        self.shared
            .bytes_left
            .fetch_update(Relaxed, Relaxed, |left| {
                (left + self.bytes).checked_sub(bytes)
            })
            .map_err(|_| Undecided::Memory)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shared.bytes_left.fetch_add(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_comes_back_when_a_reservation_ends() {
        let budget = Budget::with_memory(100);
        let mut held = budget.reserve(60).unwrap();
        assert_eq!(budget.clone().reserve(41).unwrap_err(), Undecided::Memory);
        assert_eq!(held.resize(101), Err(Undecided::Memory));
        held.resize(10).unwrap();
        assert_eq!(budget.memory_left(), 90);
        drop(held);
        assert_eq!(budget.memory_left(), 100);
    }

    #[test]
    fn a_narrower_budget_keeps_the_earlier_deadline_and_the_interrupt() {
        let budget = Budget::default();
        let spent = budget.within(Duration::ZERO);
        assert_eq!(spent.within(Duration::MAX).check(), Err(Undecided::Time));
        assert_eq!(budget.check(), Ok(()));
        spent.interrupt();
        assert_eq!(budget.check(), Err(Undecided::Interrupted));
    }
}
