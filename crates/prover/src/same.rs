//! Decides, class by class, whether two families are the same game.

use modnim_checker::{Family, Linear};
use num_integer::Integer;

use crate::Unproved;
use crate::certificate::{Class, Unit};
use crate::family::{self, Divided, MOST_CLASSES, Sample, TOO_MANY_CLASSES};

/// For each residue class of the parameter, the reason that settles it.
pub fn classes(left: &Family, right: &Family) -> Result<Vec<Result<Class, Unproved>>, Unproved> {
    let coarse = family::modulus(left)?.lcm(&family::modulus(right)?);
    if coarse > MOST_CLASSES {
        return Err(TOO_MANY_CLASSES);
    }
    let split = |modulus| -> Vec<_> {
        let class = |residue| {
            let divided = |family| Divided::new(family, modulus, residue);
            class(&divided(left)?, &divided(right)?)
        };
        (0..modulus).map(class).collect()
    };
    let classes = split(coarse);
    // Where a step is a fraction of the cycle, the unit may depend on t mod the denominator.
    let fine = coarse.saturating_mul(left.size.slope.max(right.size.slope).max(1));
    if classes.iter().any(Result::is_err) && fine <= MOST_CLASSES {
        return Ok(split(fine));
    }
    Ok(classes)
}

fn class(left: &Divided, right: &Divided) -> Result<Class, Unproved> {
    if let Some(unit) = renaming(&left.family, &right.family) {
        return Ok(Class::Renaming {
            divisors: [left.divisor, right.divisor],
            multiplier: unit.multiplier,
            inverse: unit.inverse,
        });
    }
    let reduction = |side: &Divided| {
        side.reduction(side.candidate()?).map_err(|why| match why {
            Unproved::NoReduction { .. } => Unproved::NoReduction {
                reason: "no unit multiplier turns one family into the other, and they do not \
                         both come down to fixed steps that would tell them apart",
            },
            other => other,
        })
    };
    Ok(Class::Fixed {
        reductions: [reduction(left)?, reduction(right)?],
    })
}

/// A unit that turns the steps of `left` into those of `right`, in some order.
fn renaming(left: &Family, right: &Family) -> Option<Unit> {
    let [sample, _] = Sample::new(left.size).ok()?;
    let distinct = |family: &Family| {
        let mut steps = family.steps.clone();
        steps.retain(|&step| sample.residue(step) != 0);
        steps.sort_by_key(|&step| sample.residue(step));
        steps.dedup_by_key(|step| sample.residue(*step));
        steps
    };
    let (from, mut to) = (distinct(left), distinct(right));
    if left.size != right.size || from.len() != to.len() {
        return None;
    }
    match_up(&from, &mut to, 0, left.size, sample)
}

/// Tries the orders of `to` that keep its first `matched` steps.
fn match_up(
    from: &[Linear],
    to: &mut [Linear],
    matched: usize,
    size: Linear,
    sample: Sample,
) -> Option<Unit> {
    if matched == from.len() {
        return family::unit(from, to, size);
    }
    let times = |x, y| sample.residue(x) * sample.residue(y) % sample.size;
    let order = |step| sample.residue(step).gcd(&sample.size);
    (matched..to.len()).find_map(|choice| {
        to.swap(matched, choice);
        let (step, image) = (from[matched], to[matched]);
        let in_proportion = |earlier| times(from[earlier], image) == times(step, to[earlier]);
        let possible = order(step) == order(image) && (0..matched).all(in_proportion);
        let found = possible.then(|| match_up(from, to, matched + 1, size, sample));
        to.swap(matched, choice);
        found.flatten()
    })
}
