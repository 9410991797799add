//! The boards that a lap can leave, from which a prover makes the guard of the next.

use super::lap::Lap;
use super::play::{Frame, Play};
use crate::claim::{Asked, Tube};
use crate::error::Result;
use crate::limits::{Budget, Limits};

/// A nondeterministic automaton for the boards that the last guarded lap of a tube can leave.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trails {
    /// Each board begins with one of these words, and goes on from the state beside it.
    pub starts: Vec<(Vec<u8>, usize)>,
    /// For each state, a ring and a state that it may lead to.
    pub next: Vec<Vec<(u8, usize)>>,
    /// Whether each state accepts.
    pub accepts: Vec<bool>,
    /// Whether the opening or some lap meets a move that it cannot follow.
    pub escapes: bool,
}

impl Trails {
    /// Plays the laps of `tube` that go forward, or those that go `back`.
    pub fn new(tube: &Tube, about: &Asked, back: bool, limits: &Limits) -> Result<Self> {
        tube.validate(about)?;
        let (play, mut budget) = (Play::new(tube, about, back), Budget::new(limits));
        let opening = Play::new(tube, about, false).opening(Frame::Zone, &mut budget)?;
        let laps = Lap::all(play, play.roots(&opening), &mut budget)?;
        let mut circuits = laps.iter().flat_map(|lap| lap.circuits.values());
        let mut trails = Self {
            escapes: opening.escapes || circuits.any(|circuit| circuit.escapes),
            ..Self::default()
        };
        let Some(lap) = laps.last() else {
            return Ok(trails);
        };
        let number = |station| lap.stations.get_index_of(&station);
        let start =
            |(written, control): &(Vec<u8>, usize)| Some((written.clone(), number((0, *control))?));
        trails.starts = lap.roots.iter().filter_map(start).collect();
        for &(state, control) in &lap.stations {
            let edges = lap.guard.next[state].iter().flat_map(|&(letter, to)| {
                let exits = lap.circuits[&(control, letter)].exits();
                exits.filter_map(move |&(written, next)| {
                    Some((written, number((to as usize, next))?))
                })
            });
            trails.next.push(edges.collect());
            trails.accepts.push(lap.guard.accepts[state]);
            budget.take_each(trails.next[trails.next.len() - 1].len() + 2, 32)?;
        }
        Ok(trails)
    }
}
