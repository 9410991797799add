//! The controls that come up in one lap, on the words that its guard accepts.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::circuit::Circuit;
use super::play::{Control, Play};
use crate::claim::Guard;
use crate::error::Result;
use crate::found::{Found, insert};
use crate::limits::Budget;

/// A way into a lap: the rings that it counts as left behind already, and a control.
pub type Root = (Vec<u8>, Control);

pub struct Lap<'a> {
    pub guard: &'a Guard,
    /// With the controls by number.
    pub roots: Vec<(Vec<u8>, usize)>,
    /// Each state of the guard, with each control that can come with it.
    pub stations: Found<(usize, usize)>,
    /// For a control and the letter that it reads. An exit is the letter written, and a control.
    pub circuits: HashMap<(usize, u8), Circuit<(u8, usize)>>,
    /// The entries of the next lap.
    pub entries: Found<Control>,
    /// For each control that can end the lap, the number of its entry.
    pub entry_of: HashMap<usize, usize>,
}

impl<'a> Lap<'a> {
    /// The laps of `play` in order, from the `roots` of the first.
    pub fn all(play: Play<'a>, mut roots: Vec<Root>, budget: &mut Budget) -> Result<Vec<Self>> {
        let mut laps = Vec::new();
        for (number, guard) in play.tube.guards[usize::from(play.back)].iter().enumerate() {
            let lap = Self::explore(play, number, guard, roots, budget)?;
            roots = Vec::from_iter(lap.entries.iter().map(|&entry| (Vec::new(), entry)));
            laps.push(lap);
        }
        Ok(laps)
    }

    fn explore(
        play: Play,
        number: usize,
        guard: &'a Guard,
        roots: Vec<Root>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut controls = Found::default();
        let mut lap = Self {
            guard,
            roots: Vec::new(),
            stations: Found::default(),
            circuits: HashMap::default(),
            entries: Found::default(),
            entry_of: HashMap::default(),
        };
        for (written, control) in roots {
            let control = insert(&mut controls, control, budget)?;
            insert(&mut lap.stations, (0, control), budget)?;
            lap.roots.push((written, control));
        }
        let mut done = 0;
        while let Some(&(state, control)) = lap.stations.get_index(done) {
            budget.poll()?;
            if guard.accepts[state] {
                let entry = insert(&mut lap.entries, play.entry(controls[control]), budget)?;
                lap.entry_of.insert(control, entry);
            }
            for &(letter, state) in &guard.next[state] {
                if let Entry::Vacant(place) = lap.circuits.entry((control, letter)) {
                    let circuit = play.read(number, controls[control], letter, budget)?;
                    let circuit = circuit
                        .renamed(|exit| (exit.written[0], controls.insert_full(exit.control).0));
                    place.insert(circuit);
                }
                for &(_, next) in lap.circuits[&(control, letter)].exits() {
                    insert(&mut lap.stations, (state as usize, next), budget)?;
                }
            }
            done += 1;
        }
        Ok(lap)
    }
}
