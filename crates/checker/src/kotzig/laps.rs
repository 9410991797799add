//! Proof by laps: where the token cannot go back over cell 0, each lap has an automaton that gives
//! true marks for the entries of a board, because it follows from playing one lap on top of the
//! next lap's.

use super::automaton::Letter::{Free, Visited};
use super::automaton::{Automaton, Letter, State};
use super::format::Lap;
use super::mark::Mark;
use super::periodic::Periodic;
use super::rules::{FIRST_LARGE, Rules};
use super::{backward, forward};
use crate::claim::Question;
use crate::error::{Result, refuse, require};
use crate::limits::Budget;

const MAX_LAPS: usize = 16;

/// The least board that is left to the automata, before the first move.
const EMPTY: [Letter; FIRST_LARGE as usize - 1] = [Free; _];

/// Checks the laps from the last to the first, and returns the marks of each first move.
pub fn check(rules: &Rules, laps: &[Lap], budget: Budget) -> Result<Vec<Periodic>> {
    require!(
        rules.ahead > 0 && (rules.behind == 0 || rules.steps_back()),
        Malformed,
        "laps need positive steps, or -1 and one positive step"
    );
    require!(
        (1..=MAX_LAPS).contains(&laps.len()),
        Malformed,
        "there must be 1 to {MAX_LAPS} laps"
    );
    let mut trusted = &Automaton::silent();
    for (index, lap) in laps.iter().enumerate().rev() {
        check_lap(rules, lap, trusted, budget)
            .map_err(|error| error.within(format_args!("lap {}", index + 1)))?;
        trusted = &lap.forward;
    }
    let first_move = |&step: &i64| match step {
        -1 => first_step_back(rules, trusted),
        _ => trusted.lasso(&EMPTY, |q, _| trusted.says(q)[step as usize - 1]),
    };
    Ok(rules.steps.iter().map(first_move).collect())
}

/// The marks of the first move −1, after which the token may jump or go on stepping back.
fn first_step_back(rules: &Rules, first: &Automaton) -> Periodic {
    let a = rules.ahead as u8;
    // The state q comes after n − A free cells.
    first.lasso(&EMPTY[rules.ahead - 1..], |q, n_is_odd| {
        // After A steps back every jump is illegal, and n − 1 − A forced moves are left.
        let left_is_odd = n_is_odd == (a % 2 == 1);
        let forced = Mark::from(left_is_odd != (rules.question == Question::Misere));
        (1..a).rev().fold(forced, |back, k| {
            let board = first.repeat(first.repeat(q, Free, a - 1 - k), Visited, k);
            rules
                .question
                .rule([back, first.says(board)[usize::from(a - k) - 1]])
        })
    })
}

fn check_lap(rules: &Rules, lap: &Lap, next: &Automaton, budget: Budget) -> Result<()> {
    let Lap {
        guard,
        starts,
        backward,
        forward,
    } = lap;
    guard.require_marks(1, |mark| mark == Mark::ONE || mark == Mark::UNKNOWN)?;
    backward.require_marks(rules.ahead, |_| true)?;
    forward.require_marks(rules.ahead, |_| true)?;
    let starts: Option<Vec<State>> = starts.iter().map(|&number| guard.state(number)).collect();
    let Some(starts) = starts.filter(|starts| starts.len() == rules.ahead) else {
        refuse!(
            Malformed,
            "`starts` needs a state of the guard for each entry"
        );
    };

    backward::check(rules, guard, &starts, next, backward, budget)?;
    forward::check(forward, backward, budget)
}
