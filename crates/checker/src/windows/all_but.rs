//! Games that take any amount outside a finite set, whose largest member is t.
//!
//! From n a move reaches every heap below n − t. So G(n), and all that follows, depends only on the t
//! values before it and on the set A(n − t) of the earlier ones. Suppose that those t values are s
//! higher p heaps later, and that A(n − t + p) is A(n − t) + s with 0, …, s − 1. Then G(n + p) is
//! G(n) + s, and the same is true one heap on.

use std::collections::BTreeSet;

use crate::claim::Question;
use crate::error::{Result, require};
use crate::limits::Budget;

/// Checks the repetition from `start` on, and returns the values below `start` + `period`.
pub fn check(
    banned: &[u64],
    [start, period, saltus]: [usize; 3],
    mut budget: Budget,
) -> Result<Vec<u32>> {
    let t = banned.last().map_or(0, |&t| t as usize);
    let mut table = Table {
        banned,
        ..Table::default()
    };
    table.extend(start + period, &mut budget)?;
    // The sets can only be expected to repeat once they hold every value of the preperiod.
    let highest = table.values.iter().max().map_or(0, |&value| value as usize);
    let high = highest + saltus;
    require!(
        saltus <= period,
        Wrong,
        "the values cannot rise faster than the heaps"
    );
    while table.floor <= high {
        table.extend(table.values.len() + 1, &mut budget)?;
    }
    let late = table.values.len();
    table.extend(late + period + t, &mut budget)?;

    let values = Vec::from_iter(table.values.iter().map(|&value| value as usize));
    let broken = (start..late + t).find(|&n| values[n + period] != values[n] + saltus);
    let n = broken.unwrap_or(0);
    require!(
        broken.is_none(),
        Wrong,
        "the repetition fails at the heap {n}"
    );
    budget.take_each(values.len(), 96)?;
    let raised = (0..saltus).chain(values[..late].iter().map(|value| value + saltus));
    require!(
        BTreeSet::from_iter(raised) == values[..late + period].iter().copied().collect(),
        Wrong,
        "the sets of values do not repeat"
    );
    table.values.truncate(start + period);
    Ok(table.values)
}

/// Checks that every heap from `start` on is N, and returns the outcomes below `start` + `period`.
/// A heap that is more than t above the first P-position can move there.
pub fn outcomes(
    banned: &[u64],
    question: Question,
    start: usize,
    period: usize,
    mut budget: Budget,
) -> Result<Vec<u32>> {
    budget.take_each(start + period + 4 * banned.len(), 4)?;
    let mut outcomes = vec![1; start + period];
    let is_banned = |amount: u64| banned.binary_search(&amount).is_ok();
    // In misère play, that is the least heap with a move.
    let first = match question {
        Question::Misere => (1..).take_while(|&amount| is_banned(amount)).count() as u64 + 1,
        _ => 0,
    };
    let mut losing = Vec::new();
    for heap in [0].iter().chain(banned).map(|amount| first + amount) {
        budget.poll()?;
        if losing.iter().all(|lower| is_banned(heap - lower)) {
            require!(
                heap < start as u64,
                Wrong,
                "the repetition fails at the heap {heap}"
            );
            outcomes[heap as usize] = 0;
            losing.push(heap);
        }
    }
    Ok(outcomes)
}

#[derive(Default)]
struct Table<'a> {
    banned: &'a [u64],
    values: Vec<u32>,
    /// How often each value occurs.
    counts: Vec<u32>,
    /// Whether it occurs among the heaps that every later one can reach.
    old: Vec<bool>,
    /// The least value that does not.
    floor: usize,
}

impl Table<'_> {
    fn extend(&mut self, count: usize, budget: &mut Budget) -> Result<()> {
        let t = self.banned.last().map_or(0, |&t| t as usize);
        budget.take_each(count - self.values.len(), 48)?;
        // No value exceeds its heap.
        self.counts.resize(count + 1, 0);
        self.old.resize(count + 1, false);
        for n in self.values.len()..count {
            budget.poll()?;
            let barred = self
                .banned
                .iter()
                .filter_map(|&amount| n.checked_sub(amount as usize));
            let barred = barred.map(|heap| self.values[heap] as usize);
            barred.clone().for_each(|value| self.counts[value] -= 1);
            let options = self.counts[self.floor..]
                .iter()
                .take_while(|&&count| count > 0);
            let value = self.floor + options.count();
            barred.for_each(|value| self.counts[value] += 1);
            self.values.push(value as u32);
            self.counts[value] += 1;
            if let Some(heap) = n.checked_sub(t) {
                self.old[self.values[heap] as usize] = true;
                self.floor += self.old[self.floor..]
                    .iter()
                    .take_while(|&&old| old)
                    .count();
            }
        }
        Ok(())
    }
}
