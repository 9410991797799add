//! Proof by words: an automaton reads the cells after the token, and obeys the rule of the game.
//!
//! A move keeps the length of the word and uses up a free cell, so by induction on the free cells
//! every digit that such an automaton says is true.

use super::automaton::Letter::{Free, Visited};
use super::automaton::{Automaton, LETTERS, Letter, State};
use super::explore::{Knowledge, Known, explore};
use super::mark::Mark;
use super::periodic::Periodic;
use super::rules::{FIRST_LARGE, Rules};
use crate::claim::Question;
use crate::error::{Result, require};
use crate::limits::Budget;

/// Checks the automaton on every word u z v, and returns the marks of each first move.
pub fn check(rules: &Rules, automaton: &Automaton, budget: Budget) -> Result<Vec<Periodic>> {
    automaton.require_marks(1, |mark| mark != Mark::ILLEGAL)?;
    let span = rules.ahead + rules.behind;
    for bits in 0..1 << span {
        let ends: Vec<Letter> = (0..span).map(|i| LETTERS[bits >> i & 1]).collect();
        let (u, v) = ends.split_at(rules.ahead);
        let (items, tails) = (rules.steps.iter())
            .filter_map(|&step| play(u, v, step))
            .map(|(head, tail)| (automaton.read(0, &head), tail))
            .unzip();
        let mut options = Options {
            question: rules.question,
            automaton,
            v,
            tails,
        };
        let heads = Known { support: 0, items };
        explore(automaton, automaton.read(0, u), heads, &mut options, budget)?;
    }
    Ok(rules
        .steps
        .iter()
        .map(|&step| first_move(automaton, step))
        .collect())
}

/// The head and tail round z after a step from u z v; `None` if the step is illegal.
fn play(u: &[Letter], v: &[Letter], step: i64) -> Option<(Vec<Letter>, Vec<Letter>)> {
    let s = step.unsigned_abs() as usize;
    if step.is_positive() {
        let j = s - 1;
        (u[j] == Free).then(|| (u[j + 1..].to_vec(), [v, &[Visited], &u[..j]].concat()))
    } else {
        let j = v.len() - s;
        (v[j] == Free).then(|| ([&v[j + 1..], &[Visited], u].concat(), v[..j].to_vec()))
    }
}

/// What is known of z: for each legal move, the state after its head and z.
struct Options<'a> {
    question: Question,
    automaton: &'a Automaton,
    v: &'a [Letter],
    tails: Vec<Vec<Letter>>,
}

impl Knowledge<State> for Options<'_> {
    fn test(&self, state: State, options: &Known<State>) -> Result<()> {
        let mark = |state, tail| self.automaton.says(self.automaton.read(state, tail))[0];
        let claimed = mark(state, self.v);
        let moves = options
            .items
            .iter()
            .zip(&self.tails)
            .map(|(&q, tail)| mark(q, tail));
        let known = self.question.rule(moves);
        require!(
            claimed.follows_from(known),
            Wrong,
            "state {} says {claimed} of a word whose moves give {known}",
            self.automaton.read(state, self.v)
        );
        Ok(())
    }

    fn advance(
        &mut self,
        options: &Known<State>,
        letter: Letter,
        _: &mut Budget,
    ) -> Result<Known<State>> {
        let items = options
            .items
            .iter()
            .map(|&q| self.automaton.next(q, letter))
            .collect();
        Ok(Known { support: 0, items })
    }
}

/// The start is the word of free cells alone, and one more cell is one more letter of z.
fn first_move(automaton: &Automaton, step: i64) -> Periodic {
    let s = step.unsigned_abs() as usize;
    let skipped = vec![Free; s - 1];
    let others = vec![Free; FIRST_LARGE as usize - 1 - s];
    let (head, tail) = if step.is_positive() {
        (others, [&[Visited], &skipped[..]].concat())
    } else {
        ([skipped, vec![Visited], others].concat(), Vec::new())
    };
    automaton.lasso(&head, |q, _| automaton.says(automaton.read(q, &tail))[0])
}
