//! The period of a subtraction game with few amounts, 64 heaps at a time.
//!
//! Row v has a bit for each heap whose answer is v. Shifted by an amount, it marks the heaps that reach v by that
//! move. Outcomes need only row 0, the P-positions. A Grundy value is at most the number of amounts, so a heap that
//! is in none of K rows has the value K, and equal columns mean equal answers.

use crate::claim::Question;
use crate::error::{Result, require};
use crate::limits::Budget;

/// Checks that the answers below `count` repeat with `period` from `start`. Gives the least start and period.
/// The amounts are in order, and may repeat.
pub fn least<const K: usize>(
    amounts: [usize; K],
    question: Question,
    [start, period, count]: [usize; 3],
    mut budget: Budget,
) -> Result<[usize; 2]> {
    // Blank words stand for the negative heaps, and one more follows the last heap.
    let blank = amounts[K - 1] / 64 + 1;
    let len = blank + count.div_ceil(64) + 1;
    budget.take_each(len, 8 * K)?;
    let mut words = vec![[0; K]; len];
    let mut in_use = [u64::from(question == Question::Grundy).wrapping_neg(); K];
    in_use[0] = u64::MAX;
    // In misère play, the heaps that have no move are N.
    let stuck = amounts[0] * usize::from(question == Question::Misere);
    let factors = amounts.map(|amount| 1u64.unbounded_shl(amount as u32));
    for place in blank..len - 1 {
        if place % 4096 == 0 {
            budget.poll()?;
        }
        // This word is still blank, so these are the options in earlier words.
        let mut before = [0; K];
        for amount in amounts {
            before = each(before, read(&words, 64 * place - amount), |a, b| a | b);
        }
        let heaps = u64::MAX.unbounded_shl(stuck.saturating_sub(64 * (place - blank)) as u32);
        let mut word = mex(before, heaps, in_use);
        // The first `amounts[0]` heaps have no option in this word, and each round makes as many more right.
        for _ in 0..63 / amounts[0] {
            let mut seen = before;
            for factor in factors {
                seen = each(seen, word, |a, b| a | b.wrapping_mul(factor));
            }
            word = mex(seen, heaps, in_use);
        }
        words[place] = word;
    }

    // The last heap in `from..to` whose answer differs from the one `gap` later.
    let last_break = |from: usize, to: usize, gap: usize| {
        (0..(to - from).div_ceil(64)).rev().find_map(|chunk| {
            let first = from + 64 * chunk;
            let column = 64 * blank + first;
            let (a, b) = (read(&words, column), read(&words, column + gap));
            let differing = each(a, b, |a, b| a ^ b)
                .iter()
                .fold(0, |any, row| any | row);
            let wanted = u64::MAX >> (first + 64).saturating_sub(to);
            Some(first + (differing & wanted).checked_ilog2()? as usize)
        })
    };
    let broken = last_break(start, count - period, period);
    let n = broken.unwrap_or(0);
    require!(
        broken.is_none(),
        Wrong,
        "the repetition fails at the heap {n}"
    );
    // The least period divides every other, so prime factors can be taken out one at a time. A divisor that holds
    // within one period holds for ever.
    let mut least = period;
    for prime in prime_factors(period as u32) {
        let gap = least / prime;
        if last_break(start, start + period - gap, gap).is_none() {
            least = gap;
        }
    }
    Ok([last_break(0, start, least).map_or(0, |n| n + 1), least])
}

#[inline(always)]
fn each<const K: usize>(a: [u64; K], b: [u64; K], join: impl Fn(u64, u64) -> u64) -> [u64; K] {
    std::array::from_fn(|row| join(a[row], b[row]))
}

/// The 64 columns from `first`.
#[inline(always)]
fn read<const K: usize>(words: &[[u64; K]], first: usize) -> [u64; K] {
    let shifted = |low, high| ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64;
    each(words[first / 64], words[first / 64 + 1], shifted)
}

/// Puts each of `heaps` in the first row in which it has `seen` no option, if that row is `in_use`.
#[inline(always)]
fn mex<const K: usize>(seen: [u64; K], mut heaps: u64, mut in_use: [u64; K]) -> [u64; K] {
    for row in 0..K {
        in_use[row] &= heaps & !seen[row];
        heaps &= seen[row];
    }
    in_use
}

/// Each as often as it divides `n`.
fn prime_factors(mut n: u32) -> impl Iterator<Item = usize> {
    let mut prime = 2;
    std::iter::from_fn(move || {
        while n > 1 && !n.is_multiple_of(prime) {
            prime = if prime * prime > n { n } else { prime + 1 };
        }
        (n > 1).then(|| {
            n /= prime;
            prime as usize
        })
    })
}
