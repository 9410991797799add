//! Automata for steps that go round one way, built one lap at a time from the last lap to the first.
//!
//! A *board* is the word of cells 1 … n−1 as a lap finds it, and *entry* d is the move onto cell d
//! that starts the lap. The value of an entry depends on what the later laps make of the board as
//! this lap leaves it. That is an alternating automaton on top of the next lap's automaton. It is
//! determinised from the right ([`backward`]), minimised, and turned round ([`reversal`]).
//!
//! The automata stay small only because each lap looks at just the boards, and the entries to
//! them, that earlier laps can leave ([`boards`]). The second lap is turned round only as far as
//! a search of the first lap needs ([`opening`]), and cut down to one strategy ([`strategy`]).

mod backward;
mod behind;
mod boards;
mod fronts;
mod opening;
mod reversal;
mod strategy;

use modnim_solver::{Budget, Question};

use crate::automaton::Automaton;
use crate::marks;
use crate::stop::Stop;
use boards::{Boards, Guard};
use opening::Opening;
use reversal::Reversal;

/// A game in which the token goes round one way.
pub struct OneWay {
    pub question: Question,
    /// The steps forward, in increasing order.
    pub steps: Vec<usize>,
    /// Whether −1 is a step too, beside a single other one. It never passes a visited cell, so the
    /// token still goes round in laps.
    pub retreats: bool,
}

impl OneWay {
    /// The game with these increasing `steps`, which must run in laps.
    pub fn new(question: Question, steps: &[i64]) -> Self {
        let forward = steps.iter().filter_map(|&step| step.try_into().ok());
        OneWay {
            question,
            steps: forward.collect(),
            retreats: steps.contains(&-1),
        }
    }

    /// The largest step, which is also the number of entries.
    pub fn width(&self) -> usize {
        self.steps.last().copied().unwrap_or(0)
    }

    /// The bits of one mark.
    pub fn bits(&self) -> usize {
        marks::bits(self.question)
    }
}

/// The part of a certificate for one lap.
pub struct Lap {
    pub guard: Guard,
    pub backward: Automaton,
    pub forward: Automaton,
}

/// The automata of every lap, the first lap first.
pub fn prove(game: &OneWay, budget: &Budget) -> Result<Vec<Lap>, Stop> {
    // Each lap uses one of the first `width` cells, so the last of these finds no entry free.
    let mut boards = vec![Boards::first(game)];
    for done in 1..=game.width() {
        let left = if done == 1 || done + 1 < game.width() {
            boards[done - 1].after_a_lap(game, budget)
        } else {
            // So few cells are left that a rough bound does as well, and is far quicker to make.
            Boards::crowded(game, done, budget)
        };
        boards.push(left.map_err(Stop::in_lap(done + 1))?);
    }

    let silent = Automaton::silent();
    let mut laps: Vec<Lap> = Vec::new();
    for (done, boards) in boards.iter().enumerate().rev() {
        let next = laps.last().map_or(&silent, |lap| &lap.forward);
        let lap = lap(game, done, boards, next, budget);
        laps.push(lap.map_err(Stop::in_lap(done + 1))?);
    }
    laps.reverse();
    Ok(laps)
}

/// The lap after `done` others, given the `next` one's forward automaton.
fn lap(
    game: &OneWay,
    done: usize,
    boards: &Boards,
    next: &Automaton,
    budget: &Budget,
) -> Result<Lap, Stop> {
    let guard = boards.guard(game, budget)?;
    let backward = backward::play_lap(game, &guard, next, budget)?;
    let forward = if done == 1 && !game.retreats {
        let (opening, cycle) = Opening::settle(game, &backward, budget)?;
        strategy::needed_part(&opening, cycle, budget)?
    } else {
        Reversal::new(&backward, boards, budget)?.whole(budget)?
    };
    Ok(Lap {
        guard,
        backward,
        forward,
    })
}
