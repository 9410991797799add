//! Automata for steps that go round one way, built one lap at a time from the last lap to the first.
//!
//! A *board* is the word of cells 1 … n−1 as a lap finds it, and *entry* d is the move onto cell d
//! that starts the lap. The value of an entry depends on what the later laps make of the board as
//! this lap leaves it. That is an alternating automaton on top of the next lap's automaton. It is
//! determinised from the right ([`backward`]), minimised, and turned round ([`reversal`]).
//!
//! The automata stay small only because each lap looks at just the boards, and the entries to
//! them, that earlier laps can leave ([`boards`]). The second lap is turned round only as far as
//! the winner needs ([`opening`]).

mod backward;
mod behind;
mod boards;
mod opening;
mod reversal;

use modnim_solver::{Budget, Question, Undecided};

use crate::automaton::Automaton;
use crate::marks;
use boards::{Boards, Guard};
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
pub fn prove(game: &OneWay, budget: &Budget) -> Result<Vec<Lap>, Undecided> {
    // Each lap uses one of the first `width` cells, so the last of these finds no entry free.
    let mut boards = vec![Boards::first(game)];
    for done in 1..=game.width() {
        boards.push(if done == 1 || done + 1 < game.width() {
            boards[done - 1].after_a_lap(game, budget)?
        } else {
            // So few cells are left that a rough bound does as well, and is far quicker to make.
            Boards::crowded(game, done, budget)?
        });
    }

    let silent = Automaton::silent();
    let mut laps: Vec<Lap> = Vec::new();
    for (done, boards) in boards.iter().enumerate().rev() {
        let next = laps.last().map_or(&silent, |lap| &lap.forward);
        let guard = boards.guard(game, budget)?;
        let backward = backward::play_lap(game, &guard, next, budget)?;
        let reversal = Reversal::new(&backward, boards, budget)?;
        let forward = if done == 1 && !game.retreats {
            opening::needed_part(game, &reversal, budget)?
        } else {
            reversal.whole(budget)?
        };
        drop(reversal);
        laps.push(Lap {
            guard,
            backward,
            forward,
        });
    }
    laps.reverse();
    Ok(laps)
}
