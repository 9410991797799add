//! Automata for positive steps, built one lap at a time from the last lap to the first.
//!
//! A *board* is the word of cells 1 … n−1 as a lap finds it, and *entry* d is the move onto cell d
//! that starts the lap. The value of an entry depends on what the later laps make of the board as
//! this lap leaves it. That is an alternating automaton on top of the next lap's automaton. It is
//! determinised from the right ([`backward`]), minimised, and turned round ([`reversal`]).
//!
//! The automata stay small only because each lap looks at just the boards, and the entries to
//! them, that earlier laps can leave ([`boards`]).

mod backward;
mod boards;
mod reversal;

use modnim_solver::{Budget, Question, Undecided};

use crate::automaton::Automaton;
use crate::marks;
use boards::{Boards, Guard};
use reversal::Reversal;

/// A game whose steps all go one way.
pub struct OneWay {
    pub question: Question,
    /// In increasing order.
    pub steps: Vec<usize>,
}

impl OneWay {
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
    let mut boards = vec![Boards::empty(game)];
    for lap in 0..game.width() {
        boards.push(boards[lap].after_a_lap(game, budget)?);
    }

    let silent = Automaton::silent();
    let mut laps: Vec<Lap> = Vec::new();
    for boards in boards.iter().rev() {
        let next = laps.last().map_or(&silent, |lap| &lap.forward);
        let guard = boards.guard(game, budget)?;
        let backward = backward::play_lap(game, &guard, next, budget)?;
        let forward = Reversal::new(&backward, boards, budget)?.whole(budget)?;
        laps.push(Lap {
            guard,
            backward,
            forward,
        });
    }
    laps.reverse();
    Ok(laps)
}
