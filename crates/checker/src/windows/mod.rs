//! Proof by windows: a game on one heap that repeats for long enough repeats for ever.
//!
//! Let a move take at most t tokens and leave at most k heaps, and let e ≥ 1. If the answers at n and
//! n + p agree for e ≤ n < ke + (k − 1)p + t, they agree for all n ≥ e. For beyond that, a move from n + p
//! leaves a heap of at least e + p, and a move from n one of at least e. Moving p tokens off or onto
//! that heap matches the options of the two. For k = 2 this is the theorem of Guy and Smith.

mod all_but;
mod arithmetic;
mod periodicity;
mod rows;
mod values;

pub use periodicity::Periodicity;
use values::{Takes, with_splits, without_splits};

use crate::claim::{HeapGame, Question, Window};
use crate::error::{Result, require};
use crate::limits::Budget;

/// Heaps and values then fit in 32 bits.
const MAX_HEAPS: usize = 1 << 31;

/// Checks a window that is well formed, and gives only the least start, period and saltus.
pub fn check_period(window: &Window, budget: Budget) -> Result<[u64; 3]> {
    if let HeapGame::Subtraction(amounts) = &window.game
        && let (1..=4, 0) = (amounts.len(), window.saltus)
        && let count = window.start.max(1) + window.period + amounts[amounts.len() - 1]
        && count <= MAX_HEAPS as u64
    {
        let sizes = [window.start, window.period, count].map(|n| n as usize);
        let [a, b, c, d] = [0, 1, 2, 3].map(|place| amounts[place.min(amounts.len() - 1)] as usize);
        let [start, period] = match amounts.len() {
            4 => rows::least([a, b, c, d], window.question, sizes, budget)?,
            _ => rows::least([a, b, c], window.question, sizes, budget)?,
        };
        return Ok([start as u64, period as u64, 0]);
    }
    let answers = check(window, budget)?;
    Ok([answers.preperiod(), answers.period(), answers.saltus()])
}

/// Checks a window that is well formed.
pub fn check(window: &Window, budget: Budget) -> Result<Periodicity> {
    let [start, period, saltus] = [window.start, window.period, window.saltus].map(|n| n as usize);
    let takes = Takes::of(&window.game);
    let (heaps, all_but) = (
        takes.most_heaps().max(1),
        matches!(window.game, HeapGame::AllBut(_)),
    );
    require!(
        window.question == Question::Grundy || heaps == 1 && saltus == 0,
        Malformed,
        "a window on outcomes has no saltus, and its game never splits a heap"
    );
    let count = heaps * (start.max(1) + period) + takes.most_taken();
    require!(
        count <= MAX_HEAPS,
        Malformed,
        "a window may need at most {MAX_HEAPS} heaps"
    );

    let first = if let HeapGame::AllBut(banned) = &window.game {
        match window.question {
            Question::Grundy => all_but::check(banned, [start, period, saltus], budget)?,
            question => all_but::outcomes(banned, question, start, period, budget)?,
        }
    } else {
        let mut known = match heaps {
            1 => without_splits(&takes, window.question, count, budget)?,
            _ => with_splits(&takes, count, period, budget)?,
        };
        let rises = |n: usize| known[n + period] as usize == known[n] as usize + saltus;
        let broken = (start..count - period).find(|&n| !rises(n));
        let n = broken.unwrap_or(0);
        require!(
            broken.is_none(),
            Wrong,
            "the repetition fails at the heap {n}"
        );
        known.truncate(start + period);
        known
    };
    let answers = Periodicity::new(first, period, window.saltus).shortest();
    if saltus > 0 && !all_but {
        arithmetic::check(&takes, &answers, budget)?;
    }
    Ok(answers)
}
