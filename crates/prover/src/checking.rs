//! Runs the checker within a [`Budget`].

use modnim_checker::Limits;
use modnim_solver::{Budget, Undecided};

/// The verdict of `check`, unless the budget runs out. The checker takes its memory as one sum, so
/// it is offered `wanted` bytes first and more if it `is_short`, which leaves the rest to other threads.
pub fn within<T, E>(
    budget: &Budget,
    mut wanted: usize,
    check: &dyn Fn(&Limits) -> Result<T, E>,
    is_short: fn(&E) -> bool,
) -> Result<Result<T, E>, Undecided> {
    loop {
        let memory = wanted.min(budget.memory_left());
        let _held = budget.reserve(memory)?;
        let stop = &|| budget.check().is_err();
        match check(&Limits { memory, stop }) {
            Err(error) if is_short(&error) && memory == wanted => wanted = wanted.saturating_mul(8),
            Err(error) if is_short(&error) => return Err(Undecided::Memory),
            Err(error) => return budget.check().map(|()| Err(error)),
            verdict => return Ok(verdict),
        }
    }
}
