//! Looks for words at which an automaton breaks the game's equation.
//!
//! A move changes only the two ends of a word. So for fixed ends, the word and its options share
//! their middle, and one run of several copies of the automaton side by side covers them all.

use std::collections::VecDeque;

use foldhash::HashSet;
use modnim_solver::{Budget, Undecided};

use super::TwoWay;
use super::word::Word;
use crate::automaton::{Automaton, DEAD, LETTERS, Meter, State, VISITED};
use crate::marks;

/// The most steps that a game may have.
const MOST_STEPS: usize = 4;

/// The two ends of a word.
struct Ends {
    front: Word,
    back: Word,
    /// What comes before and after the middle in each option.
    options: Vec<(Word, Word)>,
}

impl Ends {
    fn new(game: &TwoWay, front: Word, back: Word) -> Self {
        let left = Word::single(VISITED);
        let option = |&step: &i64| {
            front.join(back).play(step)?;
            Some(if step > 0 {
                let passed = front.take(step as u32 - 1);
                (front.skip(step as u32), back.join(left).join(passed))
            } else {
                let place = back.len - step.unsigned_abs() as u32;
                (
                    back.skip(place + 1).join(left).join(front),
                    back.take(place),
                )
            })
        };
        let options = game.steps.iter().filter_map(option).collect();
        Ends {
            front,
            back,
            options,
        }
    }
}

/// Some of the shortest words whose value in `guess` is not what their options make it.
pub fn broken_at(
    game: &TwoWay,
    guess: &Automaton,
    budget: &Budget,
) -> Result<Vec<Word>, Undecided> {
    let (forward, back) = game.reach();
    let len = forward + back;
    let all_ends: Vec<Ends> = (0..1 << len)
        .map(|free| Word { free, len })
        .map(|ends| Ends::new(game, ends.take(forward), ends.skip(forward)))
        .collect();

    let mut seen = HashSet::default();
    let mut waiting = VecDeque::new();
    for (index, ends) in all_ends.iter().enumerate() {
        let mut states: [State; MOST_STEPS + 1] = [DEAD; _];
        states[0] = ends.front.run(guess, 0);
        for (state, (head, _)) in states[1..].iter_mut().zip(&ends.options) {
            *state = head.run(guess, 0);
        }
        seen.insert((index as u32, states));
        waiting.push_back((index as u32, states, ends.front));
    }

    let mut held = Meter::new(budget)?;
    let mut broken = Vec::new();
    while let Some((index, states, read)) = waiting.pop_front() {
        held.tick(seen.len() * 88 + waiting.capacity() * 128)?;
        let ends = &all_ends[index as usize];
        let options = ends.options.iter().zip(&states[1..]);
        let options = options.map(|((_, tail), &state)| guess.say(tail.run(guess, state)));
        if guess.say(ends.back.run(guess, states[0])) != marks::rule(game.question, options) {
            broken.push(read.then(ends.back)?);
            if broken.len() > guess.len() {
                break;
            }
            continue;
        }
        for letter in LETTERS {
            let states = states.map(|state| guess.step(state, letter));
            if seen.insert((index, states)) {
                waiting.push_back((index, states, read.then(Word::single(letter))?));
            }
        }
    }
    Ok(broken)
}
