//! The period of a game on one heap, found by computing until a window repeats.
//!
//! ```
//! use modnim_checker::claim::{HeapGame, Question};
//! use modnim_prover::windows;
//! use modnim_solver::Budget;
//!
//! let kayles = HeapGame::Code(vec![0, 7, 7]);
//! let window = windows::find(&kayles, Question::Grundy, &Budget::default())?;
//! assert_eq!((window.start, window.period), (71, 12));
//! # Ok::<(), modnim_prover::Unproved>(())
//! ```
//!
//! A [`Window`] is evidence and no more. The checker computes the values again, and has the last word.

mod rows;

use modnim_checker::claim::{HeapGame, Question, Window};
use modnim_solver::one_heap::{Amounts, Rules, Table};
use modnim_solver::{Budget, Undecided};

use crate::Unproved;

/// With no deadline, the search ends at this many heaps.
pub const MOST_HEAPS: usize = 1 << 26;

/// With no deadline, it also ends after this much [work](Table::work), which takes some seconds.
pub const MOST_WORK: u64 = 1 << 32;

/// The least period of the answers to `question`, with its least start and its saltus.
///
/// In an all-but game, or a code that splits heaps, normal play gets the window of the Grundy values, since the
/// outcomes alone do not decide the later ones.
///
/// It computes until the budget ends or, if that has no deadline, to [`MOST_HEAPS`] or [`MOST_WORK`].
pub fn find(game: &HeapGame, question: Question, budget: &Budget) -> Result<Window, Unproved> {
    find_by(
        game,
        question,
        &|table, last| table.extend_to(last, budget),
        budget,
    )
}

/// Does what [`Table::extend_to`] does, and may go further.
pub type Extend<'a> = &'a dyn Fn(&mut Table, u64) -> Result<(), Undecided>;

/// Does what [`find`] does, with the caller's way to extend a table: through a store, say.
pub fn find_by(
    game: &HeapGame,
    question: Question,
    extend: Extend,
    budget: &Budget,
) -> Result<Window, Unproved> {
    let limits = (!budget.has_deadline()).then_some((MOST_HEAPS, MOST_WORK));
    if let HeapGame::Subtraction(amounts) = game
        && (1..=rows::MOST_AMOUNTS).contains(&amounts.len())
        && amounts[0] > 0
        && amounts.is_sorted_by(|a, b| a < b)
        && amounts[amounts.len() - 1] <= Amounts::MAX.into()
    {
        let most = limits.map_or(Table::MAX_HEAP as usize + 1, |(heaps, _)| heaps);
        let found = rows::window(amounts, question, most, budget)?;
        let (start, period) = found.ok_or(Unproved::NoPeriod { heaps: most as u64 })?;
        return Ok(Window {
            game: game.clone(),
            rule: None,
            question,
            start: start as u64,
            period: period as u64,
            saltus: 0,
        });
    }
    find_within(game, question, limits, extend)
}

fn find_within(
    game: &HeapGame,
    question: Question,
    limits: Option<(usize, u64)>,
    extend: Extend,
) -> Result<Window, Unproved> {
    let refusal = |reason| Unproved::NoReduction { reason };
    let rules = rules(game).ok_or(refusal(
        "the rules are past the limits of a game on one heap",
    ))?;
    let shape = Shape::of(&rules);
    let (question, mut table) = match question {
        Question::Misere => {
            let table = Table::misere(rules).ok_or(refusal(
                "no window decides misère play in a game that splits heaps",
            ))?;
            (question, table)
        }
        _ if shape.heaps > 1 || shape.may_grow => (Question::Grundy, Table::grundy(rules)),
        _ => (question, Table::grundy(rules)),
    };
    let (most_heaps, most_work) = limits.unwrap_or((usize::MAX, u64::MAX));
    let mut len = shape.reach.saturating_mul(4).saturating_add(64);
    loop {
        // In steps, so that the work does not go far past its limit.
        let goal = len.min(most_heaps);
        while table.values().len() < goal && table.work() < most_work {
            let known = table.values().len();
            let step = known / 16 + if shape.heaps > 1 { 256 } else { 1 << 16 };
            let last = goal.min(known + step) - 1;
            extend(&mut table, last as u64)?;
        }
        let values = table.values();
        let found = match question {
            Question::Normal => shape.closed(values.len(), |n| values[n].min(1)),
            _ if shape.may_grow => {
                shape.closed(values.len() - 1, |n| values[n + 1].wrapping_sub(values[n]))
            }
            _ => shape.closed(values.len(), |n| values[n]),
        };
        let saltus = |start: usize, period: usize| match shape.may_grow {
            true => values[start + period].checked_sub(values[start]),
            false => Some(0),
        };
        if let Some((start, period)) = found
            && let Some(saltus) = saltus(start, period)
        {
            return Ok(Window {
                game: game.clone(),
                rule: None,
                question,
                start: start as u64,
                period: period as u64,
                saltus: saltus.into(),
            });
        }
        if values.len() >= most_heaps || table.work() >= most_work {
            let heaps = values.len() as u64;
            return Err(Unproved::NoPeriod { heaps });
        }
        // Where heaps split, the later values cost the most, and looking again costs little.
        len += if shape.heaps > 1 { len / 8 } else { len };
    }
}

/// The solver's form of the checker's rules.
fn rules(game: &HeapGame) -> Option<Rules> {
    let amounts = |set: &[u64]| Amounts::new(set.iter().map(|s| s.cast_signed())).ok();
    match game {
        HeapGame::Subtraction(set) => amounts(set).map(Rules::Subtraction),
        HeapGame::AllBut(set) => amounts(set).map(Rules::AllBut),
        HeapGame::Code(digits) => digits[..].try_into().ok().map(Rules::Code),
        _ => None,
    }
}

/// What decides how long a repetition must last before it lasts for ever.
struct Shape {
    /// The most heaps that a move leaves, or 1.
    heaps: usize,
    /// With one heap, the answers that decide the next. With more, a bound on the amount taken.
    reach: usize,
    /// Whether there can be a saltus.
    may_grow: bool,
}

impl Shape {
    fn of(rules: &Rules) -> Shape {
        let largest = |set: &Amounts| set.as_slice().last().map_or(1, |&s| s as usize);
        let (heaps, reach, may_grow) = match rules {
            Rules::Subtraction(set) => (1, largest(set), false),
            // The excluded heaps count, and so does the largest value before them.
            Rules::AllBut(set) => (1, largest(set).saturating_mul(3), true),
            Rules::Code(code) => {
                let heaps = code.most_heaps().max(1);
                (heaps, code.digits().len(), heaps == 3)
            }
        };
        Shape {
            heaps,
            reach,
            may_grow,
        }
    }

    /// The start and the least period of the first `len` terms, if they repeat for long enough.
    fn closed(&self, len: usize, term: impl Fn(usize) -> u32 + Copy) -> Option<(usize, usize)> {
        // With two heaps a window needs 2(start + period) + reach terms (Guy and Smith). A saltus can last
        // for several periods and then break, so three heaps get a wide margin.
        let times = [1, 2, 12][self.heaps - 1];
        let spare = len.checked_sub(self.reach)?;
        let period = last_recurrence(len, len - spare / times, term)?;
        let mut earlier = (0..spare / times - period).rev();
        let start = earlier
            .find(|&n| term(n) != term(n + period))
            .map_or(0, |n| n + 1);
        (self.heaps == 1 || times * (start.max(1) + period) <= spare).then_some((start, period))
    }
}

/// The least shift at which the last `window` of `len` terms have come before.
fn last_recurrence(len: usize, window: usize, term: impl Fn(usize) -> u32) -> Option<usize> {
    // A rolling hash picks the shifts that are worth comparing.
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    let first = len - window;
    let roll = |hash: u64, n: usize| hash.wrapping_mul(BASE).wrapping_add(term(n).into());
    let wanted = (first..len).rev().fold(0, roll);
    let oldest = BASE.wrapping_pow(window as u32);
    let mut hash = wanted;
    (1..=first).find(|&shift| {
        let leaving = oldest.wrapping_mul(term(len - shift).into());
        let change = u64::from(term(first - shift)).wrapping_sub(leaving);
        hash = hash.wrapping_mul(BASE).wrapping_add(change);
        hash == wanted && (first..len).all(|n| term(n) == term(n - shift))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_bits_give_the_window_that_a_table_does() {
        let budget = Budget::default();
        let sizes = [1, 2, 5, 21, 32, 63, 64, 65, 100, 128, 191, 300];
        for choice in (1u32..1 << sizes.len()).filter(|choice| choice.count_ones() <= 4) {
            let chosen = (0..sizes.len()).filter(|place| choice >> place & 1 == 1);
            let game = HeapGame::Subtraction(chosen.map(|place| sizes[place]).collect());
            for question in [Question::Grundy, Question::Normal, Question::Misere] {
                let by_table = find_within(&game, question, None, &|table, last| {
                    table.extend_to(last, &budget)
                });
                assert_eq!(find(&game, question, &budget), by_table);
            }
        }
        assert_eq!(
            rows::window(&[4, 16, 49, 65], Question::Grundy, 4000, &budget),
            Ok(None)
        );
    }

    #[test]
    fn a_game_with_no_known_period_ends_at_either_limit() {
        let officers = HeapGame::Code(vec![0, 6]);
        let end = |limits| {
            find_within(&officers, Question::Grundy, Some(limits), &|table, last| {
                table.extend_to(last, &Budget::default())
            })
        };
        assert_eq!(
            end((3000, u64::MAX)),
            Err(Unproved::NoPeriod { heaps: 3000 })
        );
        let by_work = end((usize::MAX, 1 << 20));
        assert!(
            matches!(
                by_work,
                Err(Unproved::NoPeriod {
                    heaps: 1000..10_000
                })
            ),
            "{by_work:?}"
        );
    }
}
