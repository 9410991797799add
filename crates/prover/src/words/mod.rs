//! Automata for steps that do not run in laps, learned from search.
//!
//! A position is the word of the cells after the token. The [`learner`] guesses an automaton for
//! its value from answers that [`search`] gives. The game's [`equation`] has one solution, so a
//! guess that satisfies it for every word is right, and a word that breaks it leads to a position
//! of which the guess is wrong. Only the words that can come up are learned ([`paths`]).

mod equation;
mod learner;
mod paths;
mod search;
mod word;

use modnim_solver::{Budget, Question, Undecided};

use crate::automaton::Automaton;
use crate::stop::Stop;
use learner::Learner;

/// A game with at most four steps, in either direction.
pub struct TwoWay {
    pub question: Question,
    pub steps: Vec<i64>,
}

impl TwoWay {
    /// How far the token can move forward, and how far back.
    fn reach(&self) -> (u32, u32) {
        let most = |sign: i64| {
            self.steps
                .iter()
                .fold(0, |most, step| most.max(sign * step))
        };
        (most(1) as u32, most(-1) as u32)
    }
}

/// An automaton that says the value of every position.
pub fn prove(game: &TwoWay, budget: &Budget) -> Result<Automaton, Stop> {
    let positions = paths::positions(game, budget)?;
    let mut learner = Learner::new(game, &positions, budget)?;
    learn(game, &positions, &mut learner, budget).map_err(Stop::after(learner.states()))
}

fn learn(
    game: &TwoWay,
    positions: &Automaton,
    learner: &mut Learner,
    budget: &Budget,
) -> Result<Automaton, Undecided> {
    loop {
        let guess = learner.guess()?.minimal(budget)?;
        let broken = equation::broken_at(game, positions, &guess, budget)?;
        if broken.is_empty() {
            return Ok(guess);
        }
        for word in broken {
            learner.correct(word)?;
            for option in game.steps.iter().filter_map(|&step| word.play(step)) {
                learner.correct(option)?;
            }
        }
    }
}
