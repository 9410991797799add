//! Splits a family into residue classes, and finds the divisor and the unit of each.
//!
//! Take steps aᵢt + bᵢ and a size n = ct + e with c > 0. Times c, step i is the constant
//! kᵢ = c·bᵢ − aᵢ·e mod n. So fixed steps, if the family has any, are proportional to the kᵢ. And
//! whatever divides the steps and n divides K = gcd(kᵢ), so t mod K decides the divisor.

use modnim_checker::{Family, Linear};
use modnim_solver::Undecided;
use num_integer::Integer;

use crate::Unproved;
use crate::certificate::{Reduction, Unit};

/// The most classes that a certificate may have.
pub const MOST_CLASSES: i64 = 100_000;
/// A number does not fit in a certificate.
pub const OVERFLOW: Unproved = too_large("a number in the family is too large");
/// The family splits into more than [`MOST_CLASSES`].
pub const TOO_MANY_CLASSES: Unproved = too_large("the family has over 100,000 residue classes");

pub const fn too_large(what: &'static str) -> Unproved {
    Unproved::Undecided(Undecided::TooLarge(what))
}

/// The form that is always `offset`.
pub fn constant(offset: i64) -> Linear {
    Linear { slope: 0, offset }
}

/// The value of `form` at `t`.
pub fn at(form: Linear, t: i64) -> i128 {
    i128::from(form.slope) * i128::from(t) + i128::from(form.offset)
}

/// The form with these coefficients, if they and their negatives fit.
fn linear(slope: i128, offset: i128) -> Option<Linear> {
    let fit = |number| i64::try_from(number).ok().filter(|&n| n != i64::MIN);
    Some(Linear {
        slope: fit(slope)?,
        offset: fit(offset)?,
    })
}

/// The constants kᵢ.
fn cross_terms(family: &Family) -> Vec<i128> {
    let size = family.size;
    let cross = |step: &Linear| {
        i128::from(size.slope) * i128::from(step.offset)
            - i128::from(step.slope) * i128::from(size.offset)
    };
    family.steps.iter().map(cross).collect()
}

/// A modulus on whose residue classes the family has one divisor.
pub fn modulus(family: &Family) -> Result<i64, Unproved> {
    let modulus = if family.size.slope == 0 {
        let size = i128::from(family.size.offset);
        let slopes = family.steps.iter().map(|step| i128::from(step.slope));
        size / slopes.fold(size, |common, slope| common.gcd(&slope))
    } else {
        let terms = cross_terms(family);
        terms.iter().fold(0, |common, k| common.gcd(k)).max(1)
    };
    let modulus = i64::try_from(modulus).ok();
    modulus
        .filter(|&modulus| modulus <= MOST_CLASSES)
        .ok_or(TOO_MANY_CLASSES)
}

/// One residue class of a family, with its common divisor taken out. Its parameter is u.
pub struct Divided {
    pub divisor: Linear,
    pub family: Family,
}

impl Divided {
    /// The class t = `modulus`·u + `residue`, where `modulus` is a multiple of [`modulus`].
    pub fn new(family: &Family, modulus: i64, residue: i64) -> Result<Self, Unproved> {
        let substitute = |&form: &Linear| {
            let slope = i128::from(form.slope) * i128::from(modulus);
            linear(slope, at(form, residue)).ok_or(OVERFLOW)
        };
        let steps = family.steps.iter().map(substitute);
        let steps: Vec<Linear> = steps.collect::<Result<_, _>>()?;
        let size = substitute(&family.size)?;

        let proportional = size.slope > 0 && cross_terms(family).iter().all(|&k| k == 0);
        let forms = || steps.iter().chain([&size]);
        let slope = forms().fold(0, |common: i64, form| common.gcd(&form.slope));
        let divisor = if proportional {
            let offset = size.offset / (size.slope / slope);
            Linear { slope, offset }
        } else {
            constant(forms().fold(slope, |common, form| common.gcd(&form.offset)))
        };
        let divide = |form: &Linear| match divisor.slope {
            0 => Linear {
                slope: form.slope / divisor.offset,
                offset: form.offset / divisor.offset,
            },
            slope => constant(form.slope / slope),
        };
        let family = Family {
            steps: steps.iter().map(divide).collect(),
            size: divide(&size),
        };
        Ok(Divided { divisor, family })
    }

    /// The steps as residues, and the size, if the class is one game over and over.
    pub fn single_game(&self) -> Option<(Vec<u64>, u64)> {
        let size = self.family.size;
        let residue = |step: &Linear| step.offset.rem_euclid(size.offset) as u64;
        let steps = self.family.steps.iter().map(residue);
        (size.slope == 0).then(|| (steps.collect(), size.offset as u64))
    }

    /// The only fixed steps without a common divisor, up to sign, that a growing class can have.
    /// For a single game, some that it does have.
    pub fn candidate(&self) -> Result<Vec<i64>, Unproved> {
        let terms = match self.single_game() {
            None => cross_terms(&self.family),
            Some((steps, size)) => {
                let least =
                    |step: u64| i128::from(step) - i128::from(size) * i128::from(step > size / 2);
                steps.into_iter().map(least).collect()
            }
        };
        let common = terms.iter().fold(0, |common, k| common.gcd(k)).max(1);
        let image = |k| linear(0, k / common).map(|image| image.offset);
        terms
            .into_iter()
            .map(|k| image(k).ok_or(OVERFLOW))
            .collect()
    }

    /// The reduction that turns step i into `images[i]`.
    pub fn reduction(&self, images: Vec<i64>) -> Result<Reduction, Unproved> {
        let targets: Vec<Linear> = images.iter().map(|&image| constant(image)).collect();
        let size = self.family.size;
        Sample::new(size)?;
        let Unit {
            multiplier,
            inverse,
        } = unit(&self.family.steps, &targets, size).ok_or(Unproved::NoReduction {
            reason: "no unit multiplier turns the steps into a fixed set for every size",
        })?;
        Ok(Reduction {
            divisor: self.divisor,
            multiplier,
            inverse,
            images,
        })
    }
}

/// One member of a class, so far out that nothing holds there by accident.
#[derive(Clone, Copy)]
pub struct Sample {
    u: i64,
    pub size: i128,
}

impl Sample {
    /// A sample and the member after it.
    pub fn new(size: Linear) -> Result<[Self; 2], Unproved> {
        let u = match size.slope {
            0 => 0,
            slope => ((1i128 << 61) - i128::from(size.offset)) / i128::from(slope),
        };
        let u = i64::try_from(u).map_err(|_| OVERFLOW)?;
        let sample = |u| Sample {
            u,
            size: at(size, u),
        };
        let fits = (1..=i128::from(i64::MAX)).contains(&sample(u).size) && u < i64::MAX;
        fits.then(|| [sample(u), sample(u + 1)]).ok_or(OVERFLOW)
    }

    /// The value of `form`, mod the size.
    pub fn residue(self, form: Linear) -> i128 {
        at(form, self.u).rem_euclid(self.size)
    }

    /// The only residue that can turn each of `from` into its fellow in `to`: write 1 as a
    /// combination of `from`, and take the same combination of `to`.
    fn multiplier(self, from: &[Linear], to: &[Linear]) -> i128 {
        let (mut common, mut image) = (self.size, 0);
        for (&from, &to) in from.iter().zip(to) {
            let bezout = common.extended_gcd(&self.residue(from));
            common = bezout.gcd;
            image = (bezout.x * image % self.size + bezout.y * self.residue(to) % self.size)
                .rem_euclid(self.size);
        }
        image
    }
}

/// A unit mod `size` that turns each of `from` into its fellow in `to`, for every u. It is fitted
/// at two members and then tested as an identity.
pub fn unit(from: &[Linear], to: &[Linear], size: Linear) -> Option<Unit> {
    let [near, far] = Sample::new(size).ok()?;
    let fit = |from, to| {
        let value = near.multiplier(from, to);
        let slope = far.multiplier(from, to) - value;
        let offset = value - slope.checked_mul(near.u.into())?;
        // A slope of at most half the size's is easier to read: −1 for n − 1.
        if 2 * slope > size.slope.into() {
            linear(
                slope - i128::from(size.slope),
                offset - i128::from(size.offset),
            )
        } else {
            linear(slope, offset)
        }
    };
    let (multiplier, inverse) = (fit(from, to)?, fit(to, from)?);
    let pairs = from.iter().copied().zip(to.iter().copied());
    let mut products = pairs.chain([(inverse, constant(1))]);
    products
        .all(|(factor, product)| congruent(multiplier, factor, product, size) == Some(true))
        .then_some(Unit {
            multiplier,
            inverse,
        })
}

/// Whether `size` divides `left`·`right` − `product` as a polynomial; `None` on overflow.
fn congruent(left: Linear, right: Linear, product: Linear, size: Linear) -> Option<bool> {
    let [(a, b), (c, d), (e, f), (slope, offset)] =
        [left, right, product, size].map(|form| (i128::from(form.slope), i128::from(form.offset)));
    let terms = [a * c, (a * d).checked_add(b * c - e)?, b * d - f];
    if slope == 0 {
        return Some(terms.iter().all(|term| term % offset == 0));
    }
    let middle = terms[1].checked_sub((terms[0] / slope).checked_mul(offset)?)?;
    let exact = terms[0] % slope == 0 && middle % slope == 0;
    Some(exact && (middle / slope).checked_mul(offset)? == terms[2])
}
