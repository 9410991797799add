//! The two operations that keep a game's tree: dividing by a common divisor, and multiplying the
//! steps by a unit. Each is checked for every u ≥ `least` at once.

use std::collections::BTreeSet;

use super::algebra::{Family, Linear, congruent, constant, form};
use super::format::{Pair, Reduction};
use crate::error::{Result, refuse, require};

/// The family Γ(`images`; `size`), whose steps are constant.
#[derive(Clone, Debug)]
pub struct Reduced {
    pub images: Vec<i64>,
    pub size: Linear,
}

impl Reduced {
    /// The non-zero images, in increasing order and without repeats.
    pub fn fixed_steps(&self) -> Vec<i64> {
        let set: BTreeSet<i64> = self.images.iter().copied().filter(|&s| s != 0).collect();
        set.into_iter().collect()
    }
}

/// Checks that `family` is the same as one with constant steps.
pub fn reduce(family: &Family, reduction: &Reduction, least: i64) -> Result<Reduced> {
    let images = reduction.images.clone();
    require!(
        images.len() == family.steps.len(),
        Malformed,
        "each step needs one image"
    );
    let Family { steps, size } = divide(family, reduction.divisor, least)?;
    let multiplier = unit(reduction.multiplier, reduction.inverse, size)?;
    for (&step, &image) in steps.iter().zip(&images) {
        require!(
            congruent(multiplier, step, constant(image), size)?,
            Wrong,
            "the multiplier does not take a step to its image {image}"
        );
    }
    Ok(Reduced { images, size })
}

/// Checks that the two families are the same.
pub fn rename(
    families: [&Family; 2],
    divisors: [Pair; 2],
    multiplier: Pair,
    inverse: Pair,
    least: i64,
) -> Result<()> {
    let first = divide(families[0], divisors[0], least)?;
    let second = divide(families[1], divisors[1], least)?;
    require!(
        first.size == second.size,
        Wrong,
        "the two sizes differ after dividing"
    );
    let size = first.size;
    let multiplier = unit(multiplier, inverse, size)?;

    // A step that is 0 mod the size is no move, and needs no partner.
    let [first, second] = [first, second].map(|g| [g.steps, vec![constant(0)]].concat());
    let mut reached = vec![false; second.len()];
    for &step in &first {
        let mut matched = false;
        for (&image, reached) in second.iter().zip(&mut reached) {
            if congruent(multiplier, step, image, size)? {
                (matched, *reached) = (true, true);
            }
        }
        require!(
            matched,
            Wrong,
            "a step of the first family has no partner in the second"
        );
    }
    require!(
        !reached.contains(&false),
        Wrong,
        "a step of the second family has no partner in the first"
    );
    Ok(())
}

/// The token only ever stands on multiples of a common divisor of the steps and the size.
fn divide(family: &Family, divisor: Pair, least: i64) -> Result<Family> {
    let divisor = form(divisor);
    require!(
        divisor.stays_positive(least),
        Wrong,
        "the divisor is not always positive"
    );
    family.map(|term| match term.over(divisor)? {
        Some(quotient) => Ok(quotient),
        None => refuse!(Wrong, "the divisor does not divide the size and every step"),
    })
}

/// Multiplying by a unit only renames the cells.
fn unit(multiplier: Pair, inverse: Pair, size: Linear) -> Result<Linear> {
    require!(
        congruent(form(multiplier), form(inverse), constant(1), size)?,
        Wrong,
        "the multiplier times its inverse is not 1 modulo the size"
    );
    Ok(form(multiplier))
}
