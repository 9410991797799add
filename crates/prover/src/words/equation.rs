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
use crate::marks::{self, UNKNOWN};

/// The most steps that a game may have.
const MOST_STEPS: usize = 4;

/// The most by which the lengths of the words found together differ.
const SPREAD: u32 = 12;

/// The states after the front and some middle: of the automaton of positions, and of the guess on
/// the word and on each option.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Run {
    ends: u32,
    position: State,
    word: State,
    options: [State; MOST_STEPS],
}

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

/// Some of the shortest words of which `guess` does not say what their options make it, or says
/// something though they are not among the `positions`.
pub fn broken_at(
    game: &TwoWay,
    positions: &Automaton,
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
    for (ends, index) in all_ends.iter().zip(0..) {
        let mut options = [DEAD; MOST_STEPS];
        for (state, (head, _)) in options.iter_mut().zip(&ends.options) {
            *state = head.run(guess, 0);
        }
        let run = Run {
            ends: index,
            position: ends.front.run(positions, 0),
            word: ends.front.run(guess, 0),
            options,
        };
        seen.insert(run);
        waiting.push_back((run, ends.front));
    }

    let mut held = Meter::new(budget)?;
    let mut broken: Vec<Word> = Vec::new();
    while let Some((run, read)) = waiting.pop_front() {
        held.tick(seen.len() * 88 + waiting.capacity() * 128)?;
        // Long words are slow to search, and mending the short ones mends most of them.
        let too_long = |shortest: &Word| read.len + back > shortest.len + SPREAD;
        if broken.len() > guess.len() || broken.first().is_some_and(too_long) {
            break;
        }
        let ends = &all_ends[run.ends as usize];
        let options = ends.options.iter().zip(run.options);
        let options = options.map(|((_, tail), state)| guess.say(tail.run(guess, state)));
        let said = guess.say(ends.back.run(guess, run.word));
        let right = match positions.say(ends.back.run(positions, run.position)) {
            UNKNOWN => said == UNKNOWN,
            _ => said != UNKNOWN && said == marks::rule(game.question, options),
        };
        if !right {
            broken.push(read.then(ends.back)?);
            continue;
        }
        for letter in LETTERS {
            let position = positions.step(run.position, letter);
            let option = |state| {
                if position == DEAD {
                    DEAD
                } else {
                    guess.step(state, letter)
                }
            };
            let run = Run {
                ends: run.ends,
                position,
                word: guess.step(run.word, letter),
                options: run.options.map(option),
            };
            if seen.insert(run) {
                waiting.push_back((run, read.then(Word::single(letter))?));
            }
        }
    }
    Ok(broken)
}
