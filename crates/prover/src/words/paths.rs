//! The words that can come up in a game.
//!
//! The visited cells lie on a path that ends at the token. An automaton can guess the path as it
//! reads, keeping only the moves that cross from the cells read to those unread. It lets through
//! closed loops beside the path, which does no harm: a move from any such word leads to another.

use modnim_solver::Budget;

use super::TwoWay;
use crate::automaton::{Automaton, VISITED, Vector, determinise};
use crate::stop::Stop;

/// The moves across a cut. Bit i is about the cell i + 1 places after the cut.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cut {
    /// The cells that a move from before the cut enters.
    entered: u8,
    /// The cells that a move to before the cut leaves.
    left: u8,
    /// Whether the path begins before the cut.
    begun: bool,
}

impl Cut {
    /// The cuts after one more cell, given whether the path enters it and whether it leaves it.
    fn past(self, game: &TwoWay, enters: bool, leaves: bool) -> Vec<Cut> {
        // The other end of the move is either before the cut, or a later cell that gets a bit.
        let other_ends = |crossing: u8, wanted: bool, sign: i64| match (crossing & 1 != 0, wanted) {
            (true, false) => Vec::new(),
            (true, true) | (false, false) => vec![0],
            (false, true) => {
                let distances = game.steps.iter().map(|step| sign * step).filter(|&d| d > 0);
                distances.map(|distance| 1 << (distance - 1)).collect()
            }
        };
        let (entered, left) = (self.entered >> 1, self.left >> 1);
        let mut cuts = Vec::new();
        for source in other_ends(self.entered, enters, -1) {
            for target in other_ends(self.left, leaves, 1) {
                if left & source == 0 && entered & target == 0 {
                    cuts.push(Cut {
                        entered: entered | target,
                        left: left | source,
                        begun: self.begun || (leaves && !enters),
                    });
                }
            }
        }
        cuts
    }
}

/// An automaton that says 1 of every position but the start, and of few other words.
pub fn positions(game: &TwoWay, budget: &Budget) -> Result<Automaton, Stop> {
    // A guess is the cut just before the token, and the cut after the letters read.
    let guesses = |mut items: Vec<(Cut, Cut)>| {
        items.sort_unstable();
        items.dedup();
        Vector { class: 0, items }
    };
    let (forward, back) = game.reach();
    let mut start = Vec::new();
    for entered in 0..1 << forward {
        for left in 0..1 << back {
            let first = Cut {
                entered,
                left,
                begun: false,
            };
            start.extend(
                first
                    .past(game, true, false)
                    .into_iter()
                    .map(|cut| (first, cut)),
            );
        }
    }
    let step = |now: &Vector<(Cut, Cut)>, letter| {
        let visited = letter == VISITED;
        let mut after = Vec::new();
        for &(first, cut) in &now.items {
            let mut cuts = cut.past(game, visited, visited);
            if visited && !cut.begun {
                cuts.extend(cut.past(game, false, true));
            }
            after.extend(cuts.into_iter().map(|cut| (first, cut)));
        }
        (!after.is_empty()).then(|| guesses(after))
    };
    let closes = |&(first, cut): &(Cut, Cut)| {
        cut == Cut {
            begun: true,
            ..first
        }
    };
    let accepts = |now: &Vector<(Cut, Cut)>| now.items.iter().any(closes).into();
    determinise(guesses(start), step, accepts, budget)
}
