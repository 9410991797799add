//! An eventually periodic description of one row of a table.

use std::collections::BTreeMap;
use std::sync::Arc;

use modnim_checker::{Periodicity, Theorem};
use modnim_conjecture::Periodic;
use num_integer::gcd;

use crate::formula::{Formula, Sample};

/// The most values that a theorem may take to state.
const LONGEST_THEOREM: i128 = 20_000;

/// Answers that are proved to repeat: a Grundy value, or 0 for P and 1 for N.
pub(crate) struct Proved {
    from: i128,
    start: i128,
    period: i128,
    is_grundy: bool,
    value: Box<dyn Fn(i64) -> Option<i128>>,
}

impl Proved {
    pub(crate) fn by_theorem(theorem: Arc<Theorem>, is_grundy: bool) -> Proved {
        Proved {
            from: theorem.from().into(),
            start: theorem.start().into(),
            period: theorem.period().into(),
            is_grundy,
            value: Box::new(move |t| {
                // No table has a point with an illegal step, so whatever makes no exception will do.
                let (start, period) = (theorem.start(), theorem.period().cast_signed());
                let regular = || theorem.value(start + (t - start).rem_euclid(period));
                let unread = theorem.is_illegal(t).then(|| regular().unwrap_or(1));
                theorem.value(t).or(unread).map(i128::from)
            }),
        }
    }

    pub(crate) fn by_shortcuts(values: Periodic, is_grundy: bool) -> Proved {
        Proved {
            from: values.from.into(),
            start: values.start.into(),
            period: values.period.into(),
            is_grundy,
            value: Box::new(move |t| values.value(t).map(i128::from)),
        }
    }

    /// From the heap `from` up, unless the answers grow.
    pub(crate) fn by_window(
        answers: Arc<Periodicity>,
        from: i128,
        is_grundy: bool,
    ) -> Option<Proved> {
        (answers.saltus() == 0).then(|| Proved {
            from,
            start: from.max(answers.preperiod().into()),
            period: answers.period().into(),
            is_grundy,
            value: Box::new(move |t| answers.value(t.try_into().ok()?).try_into().ok()),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// The parameter moves in steps of this size, which divides the modulus.
    pub(crate) stride: i128,
    pub(crate) modulus: i128,
    /// The formula of each residue that occurs.
    pub(crate) classes: BTreeMap<i128, Formula>,
    /// The first point from which there is no exception.
    pub(crate) start: i128,
    /// Every point before that.
    pub(crate) early: Vec<Sample>,
}

impl Pattern {
    /// What `theorem` says of its first value and those `stride` apart, if it covers them all.
    pub(crate) fn proved(theorem: &Proved, stride: i128) -> Option<Pattern> {
        let (from, period) = (theorem.from, theorem.period);
        let before = (theorem.start - from + stride - 1) / stride;
        let cycle = period / gcd(period, stride);
        if before + cycle > LONGEST_THEOREM {
            return None;
        }
        let sample = |t: i128| {
            let value = (theorem.value)(t.try_into().ok()?)?;
            Some(match theorem.is_grundy {
                true => (t, Formula::number(value, 1)),
                false => (t, Formula::Truth(value == 0)),
            })
        };
        let samples = (0..before + 2 * cycle).map(|step| sample(from + step * stride));
        let mut samples: Vec<Sample> = samples.collect::<Option<_>>()?;
        // With a stride, the values may repeat sooner and more often than the theorem's.
        let (before, cycle) = (before as usize, cycle as usize);
        let repeats = |index: usize, length: usize| samples[index].1 == samples[index + length].1;
        let length = (1..=cycle).find(|&length| {
            cycle % length == 0 && (before..before + cycle).all(|index| repeats(index, length))
        })?;
        let before = (0..before)
            .rfind(|&index| !repeats(index, length))
            .map_or(0, |index| index + 1);
        let (modulus, start) = (length as i128 * stride, samples[before].0);
        let classes = samples.split_off(before).into_iter().take(length);
        Some(Pattern {
            stride,
            modulus,
            classes: classes
                .map(|(t, formula)| (t.rem_euclid(modulus), formula))
                .collect(),
            start,
            early: samples,
        })
    }

    /// The formula of the class of `t`.
    pub(crate) fn rule(&self, t: i128) -> Option<&Formula> {
        self.classes.get(&t.rem_euclid(self.modulus))
    }

    pub(crate) fn exceptions(&self) -> impl Iterator<Item = &Sample> {
        let is_regular =
            |sample: &Sample| self.rule(sample.0).is_some_and(|rule| rule.gives(sample));
        self.early.iter().filter(move |sample| !is_regular(sample))
    }
}
