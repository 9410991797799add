//! Proof by laps: for positive steps, each lap has an automaton that gives true marks for the
//! entries of a board, because it follows from playing one lap on top of the next lap's.

use crate::automaton::{Automaton, Letter, State};
use crate::error::{Result, refuse, require};
use crate::format::Lap;
use crate::game::{FIRST_LARGE, Rules};
use crate::limits::Budget;
use crate::mark::Mark;
use crate::periodic::Periodic;
use crate::{backward, forward};

const MAX_LAPS: usize = 16;

/// Checks the laps from the last to the first, and returns the marks of each first move.
pub fn check(rules: &Rules, laps: &[Lap], budget: Budget) -> Result<Vec<Periodic>> {
    require!(
        rules.behind == 0 && rules.ahead > 0,
        Malformed,
        "laps need steps, all of them positive"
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
    let board = [Letter::Free; FIRST_LARGE as usize - 1];
    let first_move = |&s| trusted.lasso(&board, FIRST_LARGE, |q| trusted.says(q)[s as usize - 1]);
    Ok(rules.steps.iter().map(first_move).collect())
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
