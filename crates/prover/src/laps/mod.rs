//! Automata for positive steps, built one lap at a time from the last lap to the first.
//!
//! A *board* is the word of cells 1 … n−1 as a lap finds it, and *entry* d is the move onto cell d
//! that starts the lap. The value of an entry depends on what the later laps make of the board as
//! this lap leaves it. That is an alternating automaton on top of the next lap's automaton. It is
//! determinised from the right ([`backward`]), minimised, and turned round ([`reversal`]).
//!
//! The automata stay small only because each lap looks at just the boards, and the entries to
//! them, that earlier laps can leave ([`boards`]). The first lap is searched instead ([`opening`]).

mod backward;
mod boards;
mod opening;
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
    let mut first = None;
    for (done, boards) in boards.iter().enumerate().skip(1).rev() {
        let next = laps.last().map_or(&silent, |lap| &lap.forward);
        let guard = boards.guard(game, budget)?;
        let backward = backward::play_lap(game, &guard, next, budget)?;
        let reversal = Reversal::new(&backward, boards, budget)?;
        let forward = if done > 1 {
            reversal.whole(budget)?
        } else {
            let (lap, part) = opening::play(game, &reversal, budget)?;
            first = Some(lap);
            part
        };
        drop(reversal);
        laps.push(Lap {
            guard,
            backward,
            forward,
        });
    }
    laps.extend(first);
    laps.reverse();
    Ok(laps)
}
