//! Eventually periodic sequences, in their shortest form.

use super::mark::Mark;

/// The marks at `from`, `from + 1`, …: those of `terms`, and then its last `period` for ever.
#[derive(Clone, Debug)]
pub struct Periodic {
    pub from: i64,
    terms: Vec<Mark>,
    period: usize,
}

impl Periodic {
    /// Finds the least period, and the least point from which it holds.
    pub fn new(from: i64, mut terms: Vec<Mark>, period: usize) -> Self {
        let before = terms.len() - period;
        let cycle = &terms[before..];
        // The least period divides every other one.
        let period = (1..period)
            .find(|&p| period.is_multiple_of(p) && cycle[p..] == cycle[..period - p])
            .unwrap_or(period);
        let before = (0..before)
            .rfind(|&i| terms[i] != terms[i + period])
            .map_or(0, |i| i + 1);
        terms.truncate(before + period);
        Self {
            from,
            terms,
            period,
        }
    }

    pub fn start(&self) -> i64 {
        self.from + (self.terms.len() - self.period) as i64
    }

    pub fn period(&self) -> usize {
        self.period
    }

    /// Every mark that the sequence takes, with repeats.
    pub fn terms(&self) -> &[Mark] {
        &self.terms
    }

    pub fn at(&self, t: i128) -> Mark {
        let (from, start) = (i128::from(self.from), i128::from(self.start()));
        if t < from {
            return Mark::UNKNOWN;
        }
        let equivalent = t.min(start + (t - start).rem_euclid(self.period as i128));
        self.terms[(equivalent - from) as usize]
    }
}
