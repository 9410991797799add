//! Proof by laps: for positive steps, each lap has an automaton that gives true marks for the
//! entries of a board, because it follows from playing one lap on top of the next lap's.

use std::hash::Hash;

use crate::automaton::{Automaton, Letter, MAX_SPAN, State};
use crate::error::{Result, refuse, require};
use crate::explore::{Found, Knowledge, explore, insert};
use crate::format::Lap;
use crate::game::{FIRST_LARGE, Rules};
use crate::lap;
use crate::limits::Budget;
use crate::mark::Mark;
use crate::periodic::Periodic;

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

fn check_lap(rules: &Rules, lap: &Lap, next: &Automaton, mut budget: Budget) -> Result<()> {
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

    lap::check(rules, guard, &starts, next, backward, budget)?;

    // Few different things are said, so numbering them keeps the vectors of check 2 small.
    let mut sayings = Found::default();
    let numbers =
        (0..=backward.dead()).map(|b| insert(&mut sayings, backward.says(b), &mut budget));
    let numbers = numbers.collect::<Result<Vec<usize>>>()?;
    let mut mirror = Mirror {
        forward,
        backward,
        sayings,
    };
    match numbers.iter().map(|&n| u8::try_from(n).ok()).collect() {
        Some::<Vec<u8>>(bytes) => explore(forward, 0, bytes, &mut mirror, budget),
        None => explore(forward, 0, numbers, &mut mirror, budget),
    }
}

/// Check 2. What is known of x is W(x): for each state b of `backward`, the number of what it
/// says after starting in b and reading x from its last letter to its first.
struct Mirror<'a> {
    forward: &'a Automaton,
    backward: &'a Automaton,
    sayings: Found<&'a [Mark; MAX_SPAN]>,
}

impl<T: Copy + Hash + Eq + Into<usize>> Knowledge<T> for Mirror<'_> {
    fn test(&mut self, state: State, w: &[T]) -> Result<()> {
        let pairs = self
            .forward
            .says(state)
            .iter()
            .zip(self.sayings[w[0].into()]);
        for ((claimed, &known), entry) in pairs.zip(1..) {
            require!(
                claimed.follows_from(known),
                Wrong,
                "state {state} of `forward` says {claimed} of entry {entry}, and `backward` {known}"
            );
        }
        Ok(())
    }

    fn advance(&mut self, w: &[T], letter: Letter, next: &mut Vec<T>) {
        let states = 0..self.backward.dead() + 1;
        next.extend(states.map(|b| w[self.backward.next(b, letter) as usize]));
    }
}
