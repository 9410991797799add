//! The window of a subtraction game with few amounts, found 64 heaps at a time.
//!
//! Each value has a row of bits, with a column for each heap. The heaps that have an option of that value are
//! then the row, shifted by each amount. With K amounts a value is at most K, and the largest needs no row.

use std::array::from_fn;

use modnim_checker::claim::Question;
use modnim_solver::{Budget, Undecided};

pub(super) const MOST_AMOUNTS: usize = 4;

/// The words that are computed or searched between two looks at the budget. So few are not worth a reservation
/// either, for which all threads would queue.
const STRETCH: usize = 1 << 12;

/// The differences that are remembered, to rule out other shifts.
const MOST_CLUES: usize = 8;

/// The least start and period of the answers, unless they do not repeat within `most` heaps. The amounts increase.
pub(super) fn window(
    amounts: &[u64],
    question: Question,
    most: usize,
    budget: &Budget,
) -> Result<Option<(usize, usize)>, Undecided> {
    match amounts.len() {
        ..=3 => Rows::<3>::new(amounts, question).window(most, budget),
        _ => Rows::<MOST_AMOUNTS>::new(amounts, question).window(most, budget),
    }
}

struct Rows<const K: usize> {
    /// In order. The last may come more than once.
    amounts: [usize; K],
    question: Question,
    /// The column of the empty heap. Those before it are 0 in every row, so no move leads there.
    origin: usize,
    words: Vec<[u64; K]>,
}

/// A bit at which some shift fails.
#[derive(Clone, Copy, Default)]
struct Clue {
    row: usize,
    column: usize,
    is_set: bool,
}

/// The 64 bits from `shift` on.
#[inline(always)]
fn joined(low: u64, high: u64, shift: usize) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> (shift % 64)) as u64
}

/// The 64 columns from `first`.
#[inline(always)]
fn columns<const K: usize>(words: &[[u64; K]], first: usize) -> [u64; K] {
    let (low, high) = (&words[first / 64], &words[first.div_ceil(64)]);
    from_fn(|row| joined(low[row], high[row], first))
}

impl<const K: usize> Rows<K> {
    fn new(amounts: &[u64], question: Question) -> Self {
        let amounts: [usize; K] = from_fn(|place| amounts[place.min(amounts.len() - 1)] as usize);
        Rows {
            amounts,
            question,
            origin: 64 * (amounts[K - 1] / 64 + 1),
            words: Vec::new(),
        }
    }

    fn window(mut self, most: usize, budget: &Budget) -> Result<Option<(usize, usize)>, Undecided> {
        let reach = self.amounts[K - 1];
        let (mut heaps, mut _memory) = (reach.saturating_mul(4), None);
        loop {
            heaps = heaps.min(most).next_multiple_of(64);
            let len = (self.origin + heaps) / 64;
            if len > STRETCH {
                _memory = None;
                _memory = Some(budget.reserve(len * size_of::<[u64; K]>())?);
            }
            let room = len.max(STRETCH / 8) - self.words.len();
            (self.words.try_reserve_exact(room)).map_err(|_| Undecided::Memory)?;
            (self.words).resize(self.words.len().max(self.origin / 64), [0; K]);
            while self.words.len() < len {
                budget.check()?;
                self.extend(len.min(self.words.len() + STRETCH));
            }
            // Long periods are uncommon, so they wait for a later look, or the last.
            let longest = if heaps < most {
                (2 * reach).max(heaps / 4)
            } else {
                heaps
            };
            let (window, longest) = (64 * len - reach, longest.min(heaps.saturating_sub(reach)));
            if let Some(period) = self.last_recurrence(window, longest, budget)? {
                let last = self.last_difference(self.origin + period, window, period);
                let start = last.map_or(0, |clue| clue.column + 1 - period - self.origin);
                return Ok(Some((start, period)));
            }
            if heaps >= most {
                return Ok(None);
            }
            heaps += heaps / 2;
        }
    }

    fn extend(&mut self, len: usize) {
        let (amounts, done) = (self.amounts, self.words.len());
        let is_grundy = self.question == Question::Grundy;
        let in_use: [u64; K] = from_fn(|row| if is_grundy || row == 0 { u64::MAX } else { 0 });
        // In misère play a heap with no move is N.
        let first_p = self.origin + amounts[0] * usize::from(self.question == Question::Misere);
        // Each round settles as many more heaps of a word as the least amount.
        let rounds = 63 / amounts[0];
        let factors = amounts.map(|amount| 1u64.unbounded_shl(amount as u32));
        self.words.resize(len, [0; K]);
        let words = &mut self.words[..];
        for place in done..len {
            let mut earlier = [0; K];
            for amount in amounts {
                let options = columns(words, 64 * place - amount);
                earlier = from_fn(|row| earlier[row] | options[row]);
            }
            let open = u64::MAX.unbounded_shl(first_p.saturating_sub(64 * place) as u32);
            let mex = |seen: [u64; K]| {
                let (mut word, mut open) = ([0; K], open);
                for row in 0..K {
                    (word[row], open) = (open & !seen[row] & in_use[row], open & seen[row]);
                }
                word
            };
            let mut word = mex(earlier);
            for _ in 0..rounds {
                let mut seen = earlier;
                for factor in factors {
                    seen = from_fn(|row| seen[row] | word[row].wrapping_mul(factor));
                }
                word = mex(seen);
            }
            words[place] = word;
        }
    }

    /// The least shift, up to `longest`, at which the columns from `window` on have come before.
    fn last_recurrence(
        &self,
        window: usize,
        longest: usize,
        budget: &Budget,
    ) -> Result<Option<usize>, Undecided> {
        let (words, end) = (&self.words[..], 64 * self.words.len());
        let (mut clues, mut count) = ([Clue::default(); MOST_CLUES], 0);
        for last in (64..longest + 64).step_by(64) {
            if last % (64 * STRETCH) == 0 || count > STRETCH {
                budget.check()?;
            }
            // Bit i stands for the shift `last` − i.
            let fitting = |Clue {
                               row,
                               column,
                               is_set,
                           }| {
                let place = (column - last) / 64;
                let bits = joined(words[place][row], words[place + 1][row], column);
                bits ^ u64::from(is_set).wrapping_sub(1)
            };
            let mut shifts = u64::MAX << last.saturating_sub(longest);
            for &clue in &clues[..count.min(MOST_CLUES)] {
                shifts &= fitting(clue);
            }
            while shifts != 0 {
                let shift = last - shifts.ilog2() as usize;
                let Some(clue) = self.last_difference(window, end, shift) else {
                    return Ok(Some(shift));
                };
                shifts &= fitting(clue);
                clues[count % MOST_CLUES] = clue;
                count += 1;
            }
        }
        Ok(None)
    }

    /// The last of the columns `from..to` that differs from the one `shift` before it.
    #[inline(always)]
    fn last_difference(&self, from: usize, mut to: usize, shift: usize) -> Option<Clue> {
        while to > from {
            let (here, there) = (
                columns(&self.words, to - 64),
                columns(&self.words, to - 64 - shift),
            );
            let differing: [u64; K] = from_fn(|row| here[row] ^ there[row]);
            let any = differing.iter().fold(0, |any, row| any | row);
            if let Some(bit) = (any & u64::MAX << (from + 64).saturating_sub(to)).checked_ilog2() {
                let row = differing.iter().position(|row| row >> bit & 1 == 1)?;
                let (column, is_set) = (to - 64 + bit as usize, here[row] >> bit & 1 == 1);
                return Some(Clue {
                    row,
                    column,
                    is_set,
                });
            }
            to -= 64;
        }
        None
    }
}
