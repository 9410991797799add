//! Check 2 of a lap: `forward` says only what `backward` says of the same board.
//!
//! What is known of x is W(x): for each state b, what `backward` says after starting in b and
//! reading x from its last letter to its first. So W(x a)[b] = W(x)[b·a].
//!
//! W(x) is stored as the support of `backward`, and the number of the saying for each b in it.

use super::automaton::{Automaton, Letter, SILENCE, Saying, State};
use super::explore::{Knowledge, Known, explore};
use super::support::Supports;
use crate::error::{Result, require};
use crate::found::{Found, insert};
use crate::limits::Budget;

const MAX_SAYINGS: usize = 1 << 16;

pub fn check(forward: &Automaton, backward: &Automaton, mut budget: Budget) -> Result<()> {
    let supports = Supports::new(backward, &mut budget)?;
    let (mut sayings, mut items) = (Found::default(), Vec::new());
    for &b in supports.states(0) {
        let number = insert(&mut sayings, backward.says(b), &mut budget)?;
        require!(
            number < MAX_SAYINGS,
            Malformed,
            "`backward` says more than {MAX_SAYINGS} different things"
        );
        items.push(number as u16);
    }
    let mut mirror = Mirror {
        forward,
        sayings,
        supports,
    };
    explore(forward, 0, Known { support: 0, items }, &mut mirror, budget)
}

struct Mirror<'a> {
    forward: &'a Automaton,
    sayings: Found<&'a Saying>,
    supports: Supports,
}

impl Knowledge<u16> for Mirror<'_> {
    fn test(&self, state: State, w: &Known<u16>) -> Result<()> {
        let known = match self.supports.states(w.support) {
            [0, ..] => self.sayings[usize::from(w.items[0])],
            _ => &SILENCE,
        };
        for ((claimed, &known), entry) in self.forward.says(state).iter().zip(known).zip(1..) {
            require!(
                claimed.follows_from(known),
                Wrong,
                "state {state} of `forward` says {claimed} of entry {entry}, and `backward` {known}"
            );
        }
        Ok(())
    }

    fn advance(&mut self, w: &Known<u16>, a: Letter, budget: &mut Budget) -> Result<Known<u16>> {
        let (shift, _) = self.supports.shift(w.support, a, budget)?;
        let old = &w.items[..];
        Ok(Known {
            support: shift.support,
            items: shift.places.iter().map(move |&i| old[i as usize]).collect(),
        })
    }
}
