//! The moves that take from several heaps, without listing them.
//!
//! Such a move reaches a marked position p from x when p is at most x in every heap and the
//! difference of their sums is allowed. So all that matters about p is its *class*: its sum, or
//! in m-Modular Nim its sum mod m. For the current line and each class, a row holds the least
//! last heap of a marked position of that class on a lower line.
//!
//! A line's row is the minimum of the rows of the lines just below it. Lines that differ only in
//! their last place share one row, which is updated in place.

use std::iter::zip;

use super::ranks::Ranks;
use super::resources::Block;
use super::{HeapRules, Totals};
use crate::{Budget, Reservation, Undecided};

/// Stands for "no heap size". It is the largest `i32` because every x86-64 processor can compare
/// vectors of those.
pub(super) const NONE: i32 = i32::MAX;

pub(super) struct Below<'a> {
    classes: Classes<'a>,
    rows: Block<i32>,
    width: usize,
    /// Where the current line's row starts.
    row: usize,
}

enum Classes<'a> {
    /// The rules allow no total that occurs.
    None,
    /// Column r is for the sums that are r mod the width.
    Residues,
    /// A sum gets the next column when a position with it is first marked.
    Sums {
        totals: &'a Totals,
        sums: Vec<i64>,
        columns: foldhash::HashMap<u64, usize>,
        _memory: Reservation,
    },
}

impl<'a> Classes<'a> {
    fn sums(totals: &'a Totals, width: usize, budget: &Budget) -> Result<Self, Undecided> {
        // A sum takes 8 bytes in the list, and 17 in a map that is at least 7/16 full.
        let _memory = budget.reserve(width.saturating_mul(48))?;
        let (mut sums, mut columns) = (Vec::new(), foldhash::HashMap::default());
        (sums.try_reserve_exact(width))
            .and_then(|()| columns.try_reserve(width))
            .map_err(|_| Undecided::Memory)?;
        Ok(Classes::Sums {
            totals,
            sums,
            columns,
            _memory,
        })
    }
}

impl<'a> Below<'a> {
    /// Rows for positions on `lines` with at most `tokens` tokens.
    pub fn new(
        rules: &'a HeapRules,
        lines: &Ranks,
        tokens: u64,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let (classes, width) = match rules {
            HeapRules::Modular(m) if m.get() <= tokens => (Classes::Residues, m.get()),
            HeapRules::Nim | HeapRules::Modular(_) => (Classes::None, 0),
            HeapRules::Extended(totals) => {
                let marks = lines.count(lines.places()) as u64;
                let width = marks.min(tokens + 1);
                (Classes::sums(totals, width as usize, budget)?, width)
            }
        };
        let width = usize::try_from(width).map_err(|_| Undecided::Memory)?;
        Ok(Below {
            classes,
            rows: Block::filled(lines.count(lines.places() - 1), width, NONE, budget)?,
            width,
            row: 0,
        })
    }

    /// Forgets the marks, before the first line is entered again.
    pub fn clear(&mut self) {
        if let Classes::Sums { sums, columns, .. } = &mut self.classes {
            sums.clear();
            columns.clear();
        }
    }

    /// The columns in use, which is also the work in one operation on a row.
    pub fn columns(&self) -> usize {
        match &self.classes {
            Classes::Sums { sums, .. } => sums.len(),
            Classes::None | Classes::Residues => self.width,
        }
    }

    /// Makes `line` the current line. Every lower line has been entered.
    #[inline]
    pub fn enter(&mut self, line: &[u64], lines: &Ranks) {
        let Some((&last, rest)) = line.split_last().filter(|_| self.width > 0) else {
            return;
        };
        let columns = self.columns();
        self.row = lines.rank(rest) * self.width;
        let (lower, row) = self.rows.split_at_mut(self.row);
        if rest.last().copied().unwrap_or(0) == last {
            // No earlier line shares this row.
            row[..self.width].fill(NONE);
        }
        let mut previous = 0;
        for (place, &heap) in rest.iter().enumerate() {
            if heap > previous {
                let start = self.row - lines.step(place, heap) * self.width;
                for (least, &other) in zip(&mut row[..columns], &lower[start..]) {
                    *least = other.min(*least);
                }
            }
            previous = heap;
        }
    }

    /// A last heap from which every position of the line can move to a marked one, or [`NONE`].
    #[inline]
    pub fn horizon(&self) -> i32 {
        match self.classes {
            Classes::Residues => self.current().iter().fold(0, |a, &b| a.max(b)),
            Classes::None | Classes::Sums { .. } => NONE,
        }
    }

    /// The least last heap `base + i`, for a bit i of `candidates`, with no move to a marked
    /// position. The other heaps hold `tokens`.
    #[inline]
    pub fn first_safe(&self, tokens: u64, base: u64, mut candidates: u64) -> Option<u64> {
        let row = self.current();
        match &self.classes {
            Classes::None => {}
            Classes::Residues => {
                let mut class = ((tokens + base) % row.len() as u64) as usize;
                let mut at = 0;
                while candidates != 0 {
                    let bit = candidates.trailing_zeros() as usize;
                    class += bit - at;
                    at = bit;
                    if class >= row.len() {
                        class %= row.len();
                    }
                    if base + (bit as u64) < row[class] as u64 {
                        break;
                    }
                    candidates &= candidates - 1;
                }
            }
            Classes::Sums { totals, sums, .. } => {
                for (&least, &sum) in zip(row, sums) {
                    let too_low = (least as u64).saturating_sub(base);
                    if too_low < 64 {
                        let reach = totals.window((tokens + base) as i64 - sum);
                        candidates &= !(reach & u64::MAX << too_low);
                        if candidates == 0 {
                            break;
                        }
                    }
                }
            }
        }
        (candidates != 0).then(|| base + u64::from(candidates.trailing_zeros()))
    }

    /// Marks the position of the current line with this last heap. The other heaps hold `tokens`.
    #[inline]
    pub fn mark(&mut self, tokens: u64, last: u64) {
        let sum = tokens + last;
        let column = match &mut self.classes {
            Classes::None => return,
            Classes::Residues => (sum % self.width as u64) as usize,
            Classes::Sums { sums, columns, .. } => *columns.entry(sum).or_insert_with(|| {
                sums.push(sum as i64);
                sums.len() - 1
            }),
        };
        let least = &mut self.rows[self.row + column];
        *least = (last as i32).min(*least);
    }

    fn current(&self) -> &[i32] {
        &self.rows[self.row..][..self.width]
    }
}
