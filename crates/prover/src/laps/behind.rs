//! The next lap's automaton, as it reads the part of the board behind the token.
//!
//! If the token can step back, it may still visit the free cells just behind it. So those are
//! counted, and read only once a visited cell shuts them in.

use super::OneWay;
use crate::automaton::{Automaton, FREE, State, VISITED};
use crate::marks::Marks;

/// A state is the next lap's state (its length if that is dead) times `depth`, plus the count.
pub struct Behind<'a> {
    next: &'a Automaton,
    depth: State,
}

impl<'a> Behind<'a> {
    pub fn new(game: &OneWay, next: &'a Automaton) -> Self {
        let depth = if game.retreats { game.width() } else { 1 };
        Behind {
            next,
            depth: depth as State,
        }
    }

    /// The state after the token passes over a cell.
    pub fn passed(&self, state: State, letter: usize) -> State {
        let unread = state % self.depth;
        match letter {
            VISITED => self.after(state, unread, 1),
            _ if unread + 1 < self.depth => state + 1,
            _ => self.after(state, unread + 1, 0),
        }
    }

    /// The states after the token lands on a cell and then goes 0, 1, … steps back.
    pub fn landed(&self, state: State) -> impl Iterator<Item = State> {
        let unread = state % self.depth;
        (0..=unread).map(move |back| self.after(state, unread - back, back + 1))
    }

    /// The marks of the next lap's entries if the board ends here.
    pub fn says(&self, state: State) -> Marks {
        let ended = self.after(state, state % self.depth, 0);
        self.next.say(ended / self.depth)
    }

    /// The state with nothing unread, after some free cells and then some visited ones.
    fn after(&self, state: State, free: State, visited: State) -> State {
        let letters = (0..free).map(|_| FREE).chain((0..visited).map(|_| VISITED));
        let read = letters.fold(state / self.depth, |at, letter| self.next.step(at, letter));
        read.min(self.next.len() as State) * self.depth
    }
}
