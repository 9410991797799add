//! Turns an automaton that reads boards backward into one that reads them forward.
//!
//! After the front part of a board, the state is a vector: for each state that the backward
//! automaton could reach on the rest, what it would say of the whole. Most of those rests cannot
//! follow this front part, so a vector has a class, the state of [`Boards`], and holds only the
//! places that can say something in that class.

use modnim_solver::{Budget, Undecided};

use super::Boards;
use crate::automaton::{Automaton, DEAD, LETTERS, Meter, State, Vector, determinise};
use crate::marks::{Marks, UNKNOWN};
use crate::stop::Stop;

/// The forward automaton, a step at a time.
pub struct Reversal<'a> {
    backward: &'a Automaton,
    classes: &'a Automaton,
    /// For each class, the backward states that its vectors hold, in increasing order. The last
    /// is the dead state, which stands for all the others.
    places: Vec<Vec<State>>,
    /// For each class and letter, where each place of the next vector is found in this one.
    sources: Vec<[Vec<u32>; 2]>,
    _held: Meter<'a>,
}

impl<'a> Reversal<'a> {
    pub fn new(
        backward: &'a Automaton,
        Boards(classes): &'a Boards,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        let mut held = Meter::new(budget)?;
        let mut bytes = backward.len() * (classes.len() + 128);
        held.tick(bytes)?;
        let states = || 0..backward.len() as State;
        let mut before = vec![[Vec::new(), Vec::new()]; backward.len()];
        for (state, letter) in states().flat_map(|state| LETTERS.map(|letter| (state, letter))) {
            if let Some(before) = before.get_mut(backward.step(state, letter) as usize) {
                before[letter].push(state);
            }
        }

        let mut seen = vec![vec![false; backward.len()]; classes.len()];
        let mut places = vec![Vec::new(); classes.len()];
        let speaking = states().filter(|&state| backward.say(state) != UNKNOWN);
        let mut waiting: Vec<(State, State)> = speaking.map(|state| (0, state)).collect();
        while let Some((class, state)) = waiting.pop() {
            if class == DEAD || std::mem::replace(&mut seen[class as usize][state as usize], true) {
                continue;
            }
            bytes += 24;
            held.tick(bytes)?;
            places[class as usize].push(state);
            for (letter, before) in before[state as usize].iter().enumerate() {
                let class = classes.step(class, letter);
                waiting.extend(before.iter().map(|&state| (class, state)));
            }
        }
        for list in &mut places {
            list.push(DEAD);
            list.sort_unstable();
        }

        let mut sources = Vec::new();
        let mut index = vec![DEAD; backward.len()];
        for (here, next) in places.iter().zip(&classes.next) {
            let held = &here[..here.len() - 1];
            for (&state, place) in held.iter().zip(0..) {
                index[state as usize] = place;
            }
            sources.push(LETTERS.map(|letter| {
                let source = |&state| {
                    let place = index.get(backward.step(state, letter) as usize);
                    place.map_or(DEAD, |&place| place).min(held.len() as u32)
                };
                let there = places.get(next[letter] as usize).into_iter().flatten();
                there.map(source).collect()
            }));
            held.iter().for_each(|&state| index[state as usize] = DEAD);
        }
        Ok(Reversal {
            backward,
            classes,
            sources,
            places,
            _held: held,
        })
    }

    /// The state before any letter.
    fn start(&self) -> Vector<Marks> {
        let says = |&state| self.backward.say(state);
        Vector {
            class: 0,
            items: self.places[0].iter().map(says).collect(),
        }
    }

    /// The state after one more letter, unless it is dead.
    fn step(&self, now: &Vector<Marks>, letter: usize) -> Option<Vector<Marks>> {
        let class = self.classes.step(now.class, letter);
        let marks = &now.items[..];
        let at = |&place: &u32| marks[place as usize];
        let items = self.sources[now.class as usize][letter].iter().map(at);
        (class != DEAD).then(|| Vector {
            class,
            items: items.collect(),
        })
    }

    /// The marks of the entries if the board ends here.
    fn says(&self, now: &Vector<Marks>) -> Marks {
        match self.places[now.class as usize].first() {
            Some(0) => now.items[0],
            _ => UNKNOWN,
        }
    }

    /// The whole forward automaton.
    pub fn whole(&self, budget: &Budget) -> Result<Automaton, Stop> {
        let step = |now: &Vector<Marks>, letter| self.step(now, letter);
        determinise(self.start(), step, |now| self.says(now), budget)
    }
}
