//! The boards that earlier laps can leave.
//!
//! A lap must start where the one before it ended. So the entries that can occur depend on the far
//! end of the board, and keeping track of that shrinks the later automata about tenfold.

use modnim_solver::{Budget, Undecided};

use super::OneWay;
use crate::automaton::{Automaton, DEAD, FREE, LETTERS, State, VISITED, Vector, determinise};
use crate::stop::Stop;

/// Reads a board and says which entries can occur with it: bit d − 1 for entry d.
pub struct Boards(pub Automaton);

/// The same knowledge as [`Boards`], as one start state for each entry. A state says 1 to accept.
pub struct Guard {
    pub automaton: Automaton,
    pub starts: Vec<State>,
}

/// One guess at how the latest lap ran through the cells read so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Track {
    /// The state of the earlier laps' automaton, on the board without this lap's cells.
    before: State,
    /// The entry by which the lap began.
    entry: u8,
    /// The token lands next on this unread cell, counted from 1.
    aim: u8,
    /// How many of the cells just read it will then go back over.
    run: u8,
}

impl Boards {
    /// The boards of the first lap: the empty one, and those after some steps back from the start.
    pub fn first(game: &OneWay) -> Self {
        let mut boards = Automaton {
            next: vec![[DEAD, 0]],
            says: vec![game.steps.iter().map(|step| 1 << (step - 1)).sum()],
        };
        for back in (1..game.width()).filter(|_| game.retreats) {
            boards.next[back - 1][VISITED] = back as State;
            boards.next.push([DEAD; 2]);
            boards.says.push(boards.says[0] >> back);
        }
        Boards(boards)
    }

    /// The boards that one more lap can leave.
    pub fn after_a_lap(&self, game: &OneWay, budget: &Budget) -> Result<Self, Stop> {
        let tracks = |mut items: Vec<Track>| {
            items.retain(|track| track.before != DEAD);
            items.sort_unstable();
            items.dedup();
            Vector { class: 0, items }
        };
        let begin = |entry| Track {
            before: 0,
            entry,
            aim: entry,
            run: 0,
        };
        let step = |now: &Vector<Track>, letter| {
            let mut after = Vec::new();
            for &track in &now.items {
                let read = |letter, aim, run| Track {
                    before: self.0.step(track.before, letter),
                    aim,
                    run,
                    ..track
                };
                let Track { aim, run, .. } = track;
                if aim > 1 && run == 0 {
                    after.push(read(letter, aim - 1, 0));
                }
                if letter == VISITED && aim == 1 {
                    after.extend(
                        game.steps
                            .iter()
                            .map(|&step| read(FREE, step as u8 - run, 0)),
                    );
                } else if letter == VISITED && game.retreats {
                    after.push(read(FREE, aim - 1, run + 1));
                }
            }
            Some(tracks(after)).filter(|after| !after.items.is_empty())
        };
        // The first cell past the end is cell 0, where no lap can begin.
        let entries = |now: &Vector<Track>| {
            let possible = |track: &&Track| {
                track.run == 0 && self.0.say(track.before) >> (track.entry - 1) & 1 != 0
            };
            let possible = now.items.iter().filter(possible);
            possible.fold(0, |entries, track| entries | 1 << track.aim >> 2)
        };
        let start = tracks((1..=game.width() as u8).map(begin).collect());
        determinise(start, step, entries, budget).map(Boards)
    }

    /// A rough bound on the boards that `laps` laps can leave: each lap visits one of any `width`
    /// cells in a row.
    pub fn crowded(game: &OneWay, laps: usize, budget: &Budget) -> Result<Self, Stop> {
        // A state has a bit for each free cell among the last `width`.
        let windows: State = 1 << game.width();
        let after = |window: State, letter: usize| {
            let window = (window << 1 | letter as State) % windows;
            let crowded = window.count_ones() as usize + laps <= game.width();
            if crowded { window } else { DEAD }
        };
        let next = (0..windows).map(|window| LETTERS.map(|letter| after(window, letter)));
        let boards = Automaton {
            next: next.collect(),
            says: vec![(1 << game.width()) - 1; windows as usize],
        };
        Ok(Boards(boards.minimal(budget)?))
    }

    /// Splits the automaton by entry.
    pub fn guard(&self, game: &OneWay, budget: &Budget) -> Result<Guard, Undecided> {
        let mut copies = Automaton::default();
        let mut starts = Vec::new();
        for entry in 0..game.width() {
            let start = copies.len() as State;
            starts.push(start);
            let moved = |to: &[State; 2]| to.map(|state| state.saturating_add(start));
            copies.next.extend(self.0.next.iter().map(moved));
            let accepts = self.0.says.iter().map(|entries| entries >> entry & 1);
            copies.says.extend(accepts);
        }
        let (automaton, starts) = copies.minimal_from(&starts, budget)?;
        Ok(Guard { automaton, starts })
    }
}
