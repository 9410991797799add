//! Finds the pattern of a row from its first two thirds, and tests it on the rest.
//!
//! Any finite table has some description, so most of this file is about refusing one.
//! `docs/guess.md` states the same thresholds, and how often noise passes them.

use std::collections::BTreeMap;
use std::hash::Hash;

use foldhash::HashMap;
use num_integer::gcd;

use crate::formula::{Formula, Line, Sample};
use crate::pattern::Pattern;

/// The longest period that is tried, in strides.
const LONGEST_PERIOD: i128 = 2_000;
const LEAST_PERIODS: usize = 3;
/// How many points must confirm a single formula.
const LEAST_CONFIRMED: usize = 8;
/// How many points must confirm a cycle, and how many bits of surprise they must come to,
/// beside one for each exception.
const LEAST_EVIDENCE: usize = 12;
/// Fewer points than this are never enough.
pub(crate) const LEAST_POINTS: usize = LEAST_CONFIRMED + 1;

/// A pattern that has passed its test.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub(crate) pattern: Pattern,
    /// How many points it was fitted on. It predicted the others.
    pub(crate) fitted: usize,
    /// How often each residue occurs from the start of the pattern on, at least.
    pub(crate) periods: usize,
}

/// The greatest step that leads to every point from the first.
pub(crate) fn stride(samples: &[Sample]) -> i128 {
    let gaps = samples.windows(2).map(|pair| pair[1].0 - pair[0].0);
    gaps.fold(0, gcd).max(1)
}

/// The pattern with the shortest period that predicts the last third, unless chance explains it.
pub(crate) fn fit(samples: &[Sample]) -> Option<Fit> {
    let (first, last) = (samples.first()?.0, samples.last()?.0);
    let stride = stride(samples);
    let row = Row {
        samples,
        steps: samples
            .iter()
            .map(|(t, _)| ((t - first) / stride) as u64)
            .collect(),
        stride,
        fitted: samples.len() * 2 / 3,
    };
    let longest = (((last - first) / stride + 1) / LEAST_PERIODS as i128).min(LONGEST_PERIOD);
    let is_numeric = samples.iter().all(|(_, shown)| shown.line().is_some());
    let shapes = &[Shape::Constant, Shape::Linear][..1 + usize::from(is_numeric)];
    let mut trials =
        (1..=longest as u64).flat_map(|period| shapes.iter().map(move |&shape| (period, shape)));
    let (fit, shape) =
        trials.find_map(|(period, shape)| Some((row.trial(period, shape)?, shape)))?;
    is_convincing(&fit, shape, samples).then_some(fit)
}

/// The form of each class. Its number is how many points it takes to fix one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Constant = 1,
    Linear = 2,
}

struct Row<'a> {
    samples: &'a [Sample],
    /// How many strides each point is from the first.
    steps: Vec<u64>,
    stride: i128,
    fitted: usize,
}

/// What a trial has seen of one residue class.
#[derive(Clone, Default)]
struct Class {
    /// The index of its last point among those that are fitted on.
    last: Option<usize>,
    formula: Option<Formula>,
    is_tested: bool,
}

impl Row<'_> {
    /// The pattern of this period, if it covers more than the last half of the row.
    fn trial(&self, period: u64, shape: Shape) -> Option<Fit> {
        let samples = self.samples;
        let class_of = |index: usize| (self.steps[index] % period) as usize;
        let mut classes = vec![Class::default(); period as usize];
        let mut start = 0;
        for (index, sample) in samples[..self.fitted].iter().enumerate().rev() {
            let class = &mut classes[class_of(index)];
            match (&class.formula, class.last, shape) {
                (Some(formula), ..) if formula.gives(sample) => {}
                (Some(_), ..) => {
                    start = index + 1;
                    break;
                }
                (None, _, Shape::Constant) => class.formula = Some(sample.1.clone()),
                (None, None, Shape::Linear) => {}
                (None, Some(last), Shape::Linear) => {
                    class.formula = Some(Formula::Line(Line::through(sample, &samples[last])?))
                }
            }
            class.last.get_or_insert(index);
        }
        for (index, sample) in samples.iter().enumerate().skip(self.fitted) {
            let class = &mut classes[class_of(index)];
            class
                .formula
                .as_ref()
                .filter(|formula| formula.gives(sample))?;
            class.is_tested = true;
        }
        // A hypothesis can end a class early, as "n is prime" ends the even numbers.
        let untested = classes.iter().filter(|class| !class.is_tested);
        let start = untested
            .filter_map(|class| Some(class.last? + 1))
            .fold(start, usize::max);
        if 2 * start >= samples.len() {
            return None;
        }

        let modulus = i128::from(period) * self.stride;
        let (mut formulas, mut counts) = (BTreeMap::new(), BTreeMap::new());
        for (index, (t, _)) in samples.iter().enumerate().skip(start) {
            let formula = classes[class_of(index)].formula.as_ref()?;
            let reduced = || {
                formula
                    .line()
                    .map_or(formula.clone(), |line| Formula::Line(line.reduced()))
            };
            formulas
                .entry(t.rem_euclid(modulus))
                .or_insert_with(reduced);
            *counts.entry(class_of(index)).or_insert(0) += 1;
        }
        Some(Fit {
            pattern: Pattern {
                stride: self.stride,
                modulus,
                classes: formulas,
                start: samples[start].0,
                early: samples[..start].to_vec(),
            },
            fitted: self.fitted,
            periods: counts.into_values().min()?,
        })
    }
}

fn is_convincing(fit: &Fit, shape: Shape, samples: &[Sample]) -> bool {
    let (pattern, points) = (&fit.pattern, samples.len());
    let (early, exceptions) = (pattern.early.len(), pattern.exceptions().count());
    let confirmed = (points - early).saturating_sub(pattern.classes.len() * shape as usize);
    if fit.periods < LEAST_PERIODS || 4 * exceptions > points {
        return false;
    }
    if pattern.classes.len() == 1 {
        // Rare events that go on for ever look like exceptions, but do not crowd at the start.
        let all_early_by_chance = (early as f64 / points as f64).powf(exceptions as f64);
        return confirmed >= LEAST_CONFIRMED
            && (5 * early <= points || all_early_by_chance <= 0.01);
    }
    let bits = match shape {
        Shape::Constant => surprise(samples.iter().map(|(_, shown)| shown), confirmed),
        Shape::Linear => {
            let growth = |pair: &[Sample]| Some(Line::through(&pair[0], &pair[1])?.parts().0);
            surprise(samples.windows(2).map(growth), confirmed)
        }
    };
    confirmed >= LEAST_EVIDENCE && bits >= (LEAST_EVIDENCE + exceptions) as f64
}

/// The bits that it takes to predict the `last` so many symbols from their frequencies alone.
fn surprise<T: Hash + Eq>(symbols: impl DoubleEndedIterator<Item = T> + Clone, last: usize) -> f64 {
    let (mut counts, mut total) = (HashMap::default(), 0.0);
    for symbol in symbols.clone() {
        *counts.entry(symbol).or_insert(0.0) += 1.0;
        total += 1.0;
    }
    symbols
        .rev()
        .take(last)
        .map(|symbol| f64::log2(total / counts[&symbol]))
        .sum()
}
