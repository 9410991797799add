//! Check 2 of a lap: `forward` says only what `backward` says of the same board.
//!
//! What is known of x is W(x): for each state b, what `backward` says after starting in b and
//! reading x from its last letter to its first. So W(x a)[b] = W(x)[b·a].
//!
//! For most b that is `?` throughout. So W(x) is stored as a bit for each b, set if anything is
//! said, and then the number of the saying for each bit that is set.

use crate::automaton::{Automaton, LETTERS, Letter, MAX_SPAN, State};
use crate::error::{Result, require};
use crate::explore::{Found, Knowledge, explore, insert};
use crate::limits::Budget;
use crate::mark::Mark;

type Saying = [Mark; MAX_SPAN];

const SILENCE: Saying = [Mark::UNKNOWN; MAX_SPAN];
const MAX_SAYINGS: usize = 1 << 16;

pub fn check(forward: &Automaton, backward: &Automaton, mut budget: Budget) -> Result<()> {
    let states = backward.dead() as usize + 1;
    budget.take(states * 128)?;
    let mut mirror = Mirror {
        forward,
        sayings: Found::default(),
        before: LETTERS.map(|_| vec![Vec::new(); states]),
        numbers: vec![0; states],
    };
    let mut empty = vec![0; states.div_ceil(16)];
    for b in 0..backward.dead() {
        for letter in LETTERS {
            mirror.before[letter as usize][backward.next(b, letter) as usize].push(b);
        }
        if backward.says(b) != &SILENCE {
            let number = insert(&mut mirror.sayings, backward.says(b), &mut budget)?;
            require!(
                number < MAX_SAYINGS,
                Malformed,
                "`backward` says more than {MAX_SAYINGS} different things"
            );
            set(&mut empty, b);
            empty.push(number as u16);
        }
    }
    explore(forward, 0, empty, &mut mirror, budget)
}

struct Mirror<'a> {
    forward: &'a Automaton,
    sayings: Found<&'a Saying>,
    /// For each letter a and state c of `backward`, the states b with b·a = c.
    before: [Vec<Vec<State>>; 2],
    /// The vector in the making, with a place for every b.
    numbers: Vec<u16>,
}

impl Mirror<'_> {
    fn split<'w>(&self, w: &'w [u16]) -> (&'w [u16], &'w [u16]) {
        w.split_at(self.numbers.len().div_ceil(16))
    }
}

impl Knowledge<u16> for Mirror<'_> {
    fn test(&mut self, state: State, w: &[u16]) -> Result<()> {
        let (bits, numbers) = self.split(w);
        let known = match members(bits).next() {
            Some(0) => self.sayings[usize::from(numbers[0])],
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

    fn advance(&mut self, w: &[u16], letter: Letter, next: &mut Vec<u16>) {
        let (bits, numbers) = self.split(w);
        let mut next_bits = vec![0; bits.len()];
        for (c, &number) in members(bits).zip(numbers) {
            for &b in &self.before[letter as usize][c] {
                set(&mut next_bits, b);
                self.numbers[b as usize] = number;
            }
        }
        next.extend(&next_bits);
        next.extend(members(&next_bits).map(|b| self.numbers[b]));
    }
}

fn set(bits: &mut [u16], b: State) {
    bits[b as usize / 16] |= 1 << (b % 16);
}

/// The places of the bits that are set, in increasing order.
fn members(bits: &[u16]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(index, &(mut word))| {
        std::iter::from_fn(move || {
            let lowest = word.trailing_zeros() as usize;
            word &= word.checked_sub(1)?;
            Some(16 * index + lowest)
        })
    })
}
