//! The least position among those that differ only in the names of their vertices.
//!
//! There can be 10¹⁸ units, so they are never listed. The numbers of a position are made least one
//! after another. The multipliers that keep the earlier ones in place are the units ≡ 1 modulo
//! some divisor of n, here called `pinned`, and the best of them for the next number is found by
//! the Chinese remainder theorem.

use std::sync::LazyLock;

use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

use super::Kotzig;
use super::position::Steps;
use crate::{Budget, Undecided};

/// With fewer steps the work is too little to count.
pub(super) const MANY_STEPS: usize = 32;

impl Kotzig {
    /// The greatest common divisor of the size and the steps.
    pub(super) fn divisor(&self) -> u64 {
        self.steps.iter().fold(self.size, |d, step| d.gcd(step))
    }

    /// The least position that this one turns into when n and all steps are divided by their
    /// common divisor and then multiplied by a unit mod n. Two positions have the same canonical
    /// form exactly when those two renamings connect them.
    #[must_use]
    pub fn canonical(&self) -> Kotzig {
        static UNLIMITED: LazyLock<Budget> = LazyLock::new(|| Budget::with_memory(usize::MAX / 2));
        (self.canonical_within(&UNLIMITED)).expect("the budget has no limit")
    }

    /// The same, within `budget`. Time and memory grow as the square of the number of steps.
    pub fn canonical_within(&self, budget: &Budget) -> Result<Kotzig, Undecided> {
        let divisor = self.divisor();
        let n = self.size / divisor;
        let mut path: Vec<u64> = self.path.iter().map(|vertex| vertex / divisor).collect();
        let steps = self.steps.iter().map(|step| step / divisor).collect();

        let (mut unit, mut pinned) = (1, 1);
        for &vertex in &path {
            if pinned == n {
                break;
            }
            let orbit = Orbit::of(product(vertex, unit, n), pinned, n);
            unit = product(unit, orbit.multiplier(), n);
            pinned = orbit.pinned_after();
        }
        for vertex in &mut path {
            *vertex = product(*vertex, unit, n);
        }
        Ok(Kotzig {
            size: n,
            path,
            steps: least_steps(scaled(&steps, unit, n), pinned, n, budget)?,
        })
    }
}

/// The least image of the sorted `steps` under the units ≡ 1 mod `pinned`.
fn least_steps(steps: Steps, mut pinned: u64, n: u64, budget: &Budget) -> Result<Steps, Undecided> {
    let count = steps.len();
    let mut memory = (count >= MANY_STEPS)
        .then(|| budget.reserve(0))
        .transpose()?;
    // The images that agree with the least one before `place`.
    let mut tied: SmallVec<[Steps; 2]> = smallvec![steps];
    for place in 0..count {
        if pinned == n {
            break;
        }
        let mut next = SmallVec::<[Steps; 2]>::new();
        let (mut least, pinned_before) = (n, pinned);
        for steps in &tied {
            for &step in &steps[place..] {
                let orbit = Orbit::of(step, pinned_before, n);
                if orbit.least() < least {
                    (least, pinned) = (orbit.least(), orbit.pinned_after());
                    next.clear();
                }
                if orbit.least() == least {
                    if let Some(memory) = &mut memory {
                        budget.check()?;
                        memory.resize((tied.len() + next.len()) * count * size_of::<u64>())?;
                    }
                    let image = scaled(steps, orbit.multiplier(), n);
                    // Once no unit is left to choose, only the least image can win.
                    match next.first_mut().filter(|_| pinned == n) {
                        Some(best) if image < *best => *best = image,
                        Some(_) => {}
                        None => next.push(image),
                    }
                }
            }
        }
        tied = next;
        tied.sort_unstable();
        tied.dedup();
    }
    Ok(tied.swap_remove(0))
}

/// The multiples of a nonzero residue by the units ≡ 1 mod `pinned`.
struct Orbit {
    n: u64,
    pinned: u64,
    /// The residue's gcd with n, which no unit changes.
    divisor: u64,
    /// n / `divisor`. The two numbers below are units modulo it.
    order: u64,
    /// The residue / `divisor`.
    from: u64,
    /// The least member of the orbit / `divisor`.
    to: u64,
}

impl Orbit {
    fn of(residue: u64, pinned: u64, n: u64) -> Self {
        let divisor = residue.gcd(&n);
        let (order, from) = (n / divisor, residue / divisor);
        let stride = pinned.gcd(&order);
        // Units are dense in a progression that holds one, so this ends within a few turns.
        let mut to = (from - 1) % stride + 1;
        while to != 1 && to.gcd(&order) != 1 {
            to += stride;
        }
        Orbit {
            n,
            pinned,
            divisor,
            order,
            from,
            to,
        }
    }

    fn least(&self) -> u64 {
        self.to * self.divisor
    }

    fn pinned_after(&self) -> u64 {
        self.pinned.lcm(&self.order)
    }

    /// A unit ≡ 1 mod `pinned` that takes the residue to the least member.
    fn multiplier(&self) -> u64 {
        let ratio = product(self.to, inverse(self.from, self.order), self.order);
        if self.order == self.n {
            return ratio;
        }
        // Being 1 modulo the part of n that is coprime to the order makes the result a unit.
        let mut coprime = self.n;
        while let shared @ 2.. = coprime.gcd(&self.order) {
            coprime /= shared;
        }
        let stride = self.pinned.lcm(&coprime);
        let shared = stride.gcd(&self.order);
        let modulus = self.order / shared;
        let inverse = inverse(stride / shared, modulus);
        1 + stride * product((ratio - 1) / shared, inverse, modulus)
    }
}

fn scaled(steps: &Steps, unit: u64, n: u64) -> Steps {
    let mut steps: Steps = steps.iter().map(|&s| product(s, unit, n)).collect();
    steps.sort_unstable();
    steps
}

fn product(a: u64, b: u64, n: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % n,
        None => (u128::from(a) * u128::from(b) % u128::from(n)) as u64,
    }
}

/// The inverse of a unit. Bézout coefficients are at most `n`, so they fit.
fn inverse(unit: u64, n: u64) -> u64 {
    let n = n.cast_signed();
    let bezout = unit.cast_signed().extended_gcd(&n);
    bezout.x.rem_euclid(n).cast_unsigned()
}
