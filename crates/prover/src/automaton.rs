//! Partial Moore machines over the letters *visited* and *free*.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use modnim_solver::{Budget, Reservation, Undecided};

use crate::marks::{Marks, UNKNOWN};
use crate::partition::equivalent_states;
use crate::stop::Stop;

/// The number of a state.
pub type State = u32;
/// The state that claims nothing and is never left. It has no row in the tables.
pub const DEAD: State = State::MAX;

/// The letter of a visited cell.
pub const VISITED: usize = 0;
/// The letter of a free cell.
pub const FREE: usize = 1;
/// The alphabet.
pub const LETTERS: [usize; 2] = [VISITED, FREE];

/// A deterministic automaton that starts in state 0 and says something in each state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Automaton {
    pub next: Vec<[State; 2]>,
    pub says: Vec<Marks>,
}

impl Automaton {
    /// The automaton that claims nothing.
    pub fn silent() -> Self {
        Automaton {
            next: vec![[DEAD; 2]],
            says: vec![UNKNOWN],
        }
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.says.len()
    }

    /// The state after `letter`.
    pub fn step(&self, state: State, letter: usize) -> State {
        self.next.get(state as usize).map_or(DEAD, |to| to[letter])
    }

    /// What `state` says.
    pub fn say(&self, state: State) -> Marks {
        self.says.get(state as usize).copied().unwrap_or(UNKNOWN)
    }

    /// The smallest automaton that says the same of every word.
    pub fn minimal(&self, budget: &Budget) -> Result<Self, Undecided> {
        Ok(self.minimal_from(&[0], budget)?.0)
    }

    /// Merges the states that no word tells apart, and keeps those that `starts` reach. Also gives
    /// what became of `starts`.
    pub fn minimal_from(
        &self,
        starts: &[State],
        budget: &Budget,
    ) -> Result<(Self, Vec<State>), Undecided> {
        let _held = budget.reserve(self.len() * 128)?;
        let dead = self.len();
        let row = |state: State| dead.min(state as usize);
        let blocks = equivalent_states(&self.next, &self.says, budget)?;

        // Numbered depth first, states that follow one another stay together. The vectors of the
        // later constructions, and of the checker, are then read in order and share more pieces.
        let mut numbers = vec![DEAD; dead + 1];
        let block = |state| blocks[row(state)] as usize;
        let mut members = Vec::new();
        let mut waiting = Vec::from_iter(starts.iter().rev().copied());
        while let Some(state) = waiting.pop() {
            if block(state) != block(DEAD) && numbers[block(state)] == DEAD {
                numbers[block(state)] = members.len() as State;
                members.push(state as usize);
                waiting.extend(self.next[state as usize]);
            }
        }
        let number = |state| numbers[block(state)];
        let starts = starts.iter().copied().map(number).collect();
        let mut minimal = Automaton {
            next: members
                .iter()
                .map(|&it| self.next[it].map(number))
                .collect(),
            says: members.iter().map(|&it| self.says[it]).collect(),
        };
        if members.is_empty() {
            minimal = Automaton::silent();
        }
        Ok((minimal, starts))
    }
}

/// Numbers keys from 0 in the order in which they first come.
pub struct Numbering<K> {
    numbers: HashMap<K, u32>,
    pub keys: Vec<K>,
}

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Numbering {
            numbers: HashMap::default(),
            keys: Vec::new(),
        }
    }
}

impl<K: Clone + Eq + Hash> Numbering<K> {
    /// The number of `key`, which gets the next one if it has none.
    pub fn of(&mut self, key: K) -> u32 {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.keys.len() as u32 - 1
        })
    }

    /// The number of `key`, if it has one.
    pub fn get(&self, key: &K) -> Option<u32> {
        self.numbers.get(key).copied()
    }
}

/// A state of a subset construction. Its `class` says what the `items` stand for.
#[derive(Clone, Hash)]
pub struct Vector<T> {
    pub class: State,
    pub items: Vec<T>,
}

impl<T: Hash> Vector<T> {
    /// A hash that stands in for the vector. A collision would make a wrong automaton, which the
    /// checker would refuse.
    pub fn fingerprint(&self) -> u64 {
        FixedState::default().hash_one(self)
    }

    /// The memory that the vector holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.items.capacity() * size_of::<T>()
    }
}

/// The smallest automaton for all the vectors that `step` leads to from `start`; `None` is the dead
/// state. Only the vectors that are still to be followed are kept whole.
pub fn determinise<T: Hash>(
    start: Vector<T>,
    mut step: impl FnMut(&Vector<T>, usize) -> Option<Vector<T>>,
    says: impl Fn(&Vector<T>) -> Marks,
    budget: &Budget,
) -> Result<Automaton, Stop> {
    let mut held = Meter::new(budget)?;
    let mut automaton = Automaton::default();
    let mut states = Numbering::default();
    states.of(start.fingerprint());
    let mut waiting_bytes = start.bytes();
    let mut waiting = VecDeque::from([start]);
    while let Some(vector) = waiting.pop_front() {
        let count = states.keys.len();
        (held.tick(waiting_bytes + count * 96)).map_err(Stop::after(count))?;
        waiting_bytes -= vector.bytes();
        automaton.says.push(says(&vector));
        automaton.next.push(LETTERS.map(|letter| {
            let Some(after) = step(&vector, letter) else {
                return DEAD;
            };
            let known = states.keys.len();
            let state = states.of(after.fingerprint());
            if state as usize == known {
                waiting_bytes += after.bytes();
                waiting.push_back(after);
            }
            state
        }));
    }
    drop((states, held));
    (automaton.minimal(budget)).map_err(Stop::after(automaton.len()))
}

/// Keeps a growing computation within its budget.
pub struct Meter<'a> {
    budget: &'a Budget,
    reservation: Reservation,
    reserved: usize,
    ticks: u32,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Result<Self, Undecided> {
        budget.check()?;
        Ok(Meter {
            budget,
            reservation: budget.reserve(0)?,
            reserved: 0,
            ticks: 0,
        })
    }

    /// Notes one more small piece of work, for which `bytes` are needed in all.
    pub fn tick(&mut self, bytes: usize) -> Result<(), Undecided> {
        if bytes > self.reserved {
            let ahead = bytes + bytes / 16;
            self.reservation.resize(ahead)?;
            self.reserved = ahead;
        }
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(256) {
            self.budget.check()?;
        }
        Ok(())
    }
}
