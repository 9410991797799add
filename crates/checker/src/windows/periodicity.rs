//! Sequences that repeat, perhaps with a constant rise, in their shortest form.

/// The answers of a game on every heap: from `preperiod` on, adding `period` tokens adds `saltus`.
/// The period and the preperiod are the least. Only a check makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Periodicity {
    /// Through the first period.
    values: Vec<u32>,
    period: usize,
    saltus: u64,
}

impl Periodicity {
    /// The sequence of `values`, whose last `period` then repeat, rising by `saltus` each time.
    /// The period and the preperiod are taken as they come.
    pub(crate) fn new(values: Vec<u32>, period: usize, saltus: u64) -> Self {
        Self {
            values,
            period,
            saltus,
        }
    }

    /// The same sequence, with its least period and preperiod.
    pub(crate) fn shortest(mut self) -> Self {
        let start = self.values.len() - self.period;
        let rise = |n: usize, gap: usize| self.at((n + gap) as i128) - self.at(n as i128);
        let steady = |gap| (start..self.values.len()).all(|n| rise(n, gap) == rise(start, gap));
        // The least period divides every other, and holds wherever one does.
        let period = (1..self.period)
            .find(|&gap| self.period.is_multiple_of(gap) && steady(gap))
            .unwrap_or(self.period);
        let saltus = rise(start, period);
        let start = (0..start)
            .rfind(|&n| rise(n, period) != saltus)
            .map_or(0, |n| n + 1);
        self.values.truncate(start + period);
        self.values.shrink_to_fit();
        Self::new(self.values, period, saltus as u64)
    }

    /// The least p for which the answer at n + p exceeds that at n by a constant, from some n on.
    pub fn period(&self) -> u64 {
        self.period as u64
    }

    /// The least heap from which it does.
    pub fn preperiod(&self) -> u64 {
        (self.values.len() - self.period) as u64
    }

    /// That constant.
    pub fn saltus(&self) -> u64 {
        self.saltus
    }

    /// The answer for a heap: its Grundy value, or 0 for P and 1 for N.
    pub fn value(&self, heap: u64) -> u128 {
        self.at(heap.into()).unsigned_abs()
    }

    /// The outcomes in normal play, if these are Grundy values.
    pub fn outcomes(&self) -> Self {
        let mut outcomes = Vec::from_iter(self.values.iter().map(|&value| u32::from(value > 0)));
        if self.saltus == 0 {
            return Self::new(outcomes, self.period, 0).shortest();
        }
        outcomes.push(1);
        Self::new(outcomes, 1, 0).shortest()
    }

    /// The answer at `n`, which lies between 0 and 2^64.
    pub(crate) fn at(&self, n: i128) -> i128 {
        if n < self.values.len() as i128 {
            return self.values[n as usize].into();
        }
        let (start, period) = (i128::from(self.preperiod()), self.period as i128);
        let place = start + (n - start) % period;
        i128::from(self.values[place as usize]) + (n - start) / period * i128::from(self.saltus)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) + 64
    }
}
