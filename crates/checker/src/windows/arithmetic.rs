//! Arithmetic periods of hexadecimal codes. `docs/certificates-2.md` states the theorem and proves it.
//!
//! H is the sequence that the window proposes. For a power of two W, let P be an even multiple of its
//! period over which it rises by a multiple S of W.

use num_integer::lcm;

use super::periodicity::Periodicity;
use super::values::{Takes, with_splits};
use crate::error::{Result, refuse, require};
use crate::limits::Budget;

/// The checks take some P³ steps, so no W is tried that makes P longer than this, and than twice the period.
const LONGEST: usize = 2048;

/// Checks that `guess`, whose first period is right, is right for ever.
pub fn check(takes: &Takes, guess: &Periodicity, budget: Budget) -> Result<()> {
    let (period, saltus) = (guess.period() as usize, guess.saltus() as usize);
    let start = (guess.preperiod() as usize).max(1);
    for w in (0..32).map(|exponent| 1 << exponent) {
        let p = lcm(2, period * (lcm(saltus, w) / saltus));
        if p > LONGEST.max(2 * period) {
            break;
        }
        let s = p / period * saltus;
        let mut budget = budget;
        // Beyond this every value is at least 2S more than any of the preperiod.
        let early = (0..start)
            .map(|n| guess.at(n as i128) as usize)
            .max()
            .unwrap_or(0);
        let first = start + takes.most_taken() + 2 * p + (early / saltus + 1) * period;
        let count = first + 3 * p + 2 * start;
        budget.take_each(count, 8)?;
        let h = Vec::from_iter((0..count).map(|n| guess.at(n as i128) as usize));
        let trial = Trial {
            takes,
            h,
            start,
            w,
            p,
            s,
        };
        if !trial.never_repeats_a_value(budget)? {
            continue;
        }
        let known = with_splits(takes, first + p, period, budget)?;
        let broken = (0..first + p).find(|&n| known[n] as usize != trial.h[n]);
        let n = broken.unwrap_or(0);
        require!(
            broken.is_none(),
            Wrong,
            "the repetition fails at the heap {n}"
        );
        if trial.reaches_all_below(first, budget)? {
            return Ok(());
        }
    }
    refuse!(Wrong, "the theorem on arithmetic periods does not apply")
}

struct Trial<'a> {
    takes: &'a Takes,
    h: Vec<usize>,
    /// At least 1.
    start: usize,
    w: usize,
    p: usize,
    s: usize,
}

impl Trial<'_> {
    /// No move from any n has the value H(n). The sum of three values exceeds their xor by twice their
    /// bitwise majority. So it is enough that A + B + C − H(n) is below 2W and is not twice the
    /// majority mod W, and neither changes when a heap past the start grows by P.
    fn never_repeats_a_value(&self, budget: Budget) -> Result<bool> {
        let (h, end) = (&self.h, self.start + self.p);
        for heaps in 1..=3 {
            // A heap of 0, whose value is 0, stands for one that the move does not leave.
            let range = |needed, low: usize| {
                if heaps >= needed {
                    low.max(1)..end
                } else {
                    0..1
                }
            };
            for &t in &self.takes.0[heaps] {
                for (a, b) in range(3, 1).flat_map(|a| range(2, a).map(move |b| (a, b))) {
                    budget.poll()?;
                    let fails = |c: usize| {
                        let majority = h[a] & h[b] | h[c] & (h[a] | h[b]);
                        let excess = (h[a] + h[b] + h[c]).checked_sub(h[a + b + c + t]);
                        excess.is_some_and(|d| d >= 2 * self.w || d == 2 * (majority % self.w))
                    };
                    if range(1, b).any(fails) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// From each n in one period from `first`, every value below H(n) is reached by a move that
    /// carries over to n + P, n + 2P, ….
    fn reaches_all_below(&self, first: usize, budget: Budget) -> Result<bool> {
        let (h, s) = (&self.h, self.s);
        for n in first..first + self.p {
            budget.afford(4 * h[n])?;
            // By moves that can keep their value, that can raise it by any multiple of S up to the
            // rise of H, and that can raise it by all of that.
            let [mut kept, mut free, mut raised] = [(); 3].map(|()| vec![false; h[n]]);
            let mark = |set: &mut [bool], value: usize| set.get_mut(value).map(|seen| *seen = true);
            if self.takes.left(n, 2).any(|m| m % 2 == 0) {
                mark(&mut kept, 0);
            }
            for x in self
                .takes
                .left(n, 3)
                .flat_map(|m| (1..=m - 2).rev().step_by(2))
            {
                mark(&mut kept, h[x]);
                if x >= self.start {
                    mark(&mut free, h[x]);
                }
            }
            for heaps in 1..=3 {
                for m in self.takes.left(n, heaps) {
                    for x in self.start..=m + 1 - heaps {
                        let rest = m - x;
                        let firsts = match heaps {
                            1 if rest > 0 => continue,
                            3 => 1..=rest / 2,
                            _ => 0..=0,
                        };
                        for other in firsts.map(|a| h[a] ^ h[rest - a]).filter(|&v| v < self.w) {
                            mark(&mut raised, h[x] ^ other);
                        }
                    }
                }
            }
            let all = |set: &[bool]| set.iter().all(|&seen| seen);
            let (low, high) = (h[n] - 2 * s, h[n] - s);
            if !(all(&kept[..low]) && all(&free[low..high]) && all(&raised[high..])) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
