//! Automata that read visited and free cells, and say marks.

use serde::Deserialize;

use super::mark::Mark;
use super::periodic::Periodic;
use super::rules::FIRST_LARGE;
use crate::error::{Result, require};

/// The most cells that a game's steps may span, and so the most marks that a state says.
pub const MAX_SPAN: usize = 15;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Letter {
    Visited,
    Free,
}

pub const LETTERS: [Letter; 2] = [Letter::Visited, Letter::Free];

pub type State = u32;

/// The marks of a state, padded with `?`.
pub type Saying = [Mark; MAX_SPAN];

pub const SILENCE: Saying = [Mark::UNKNOWN; MAX_SPAN];

/// Reading starts in state 0. The dead state is stored like any other, as the last.
#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub struct Automaton {
    next: Vec<[State; 2]>,
    says: Vec<Says>,
}

impl Automaton {
    /// The dead state alone.
    pub fn silent() -> Self {
        Self {
            next: vec![[0, 0]],
            says: vec![Says::NOTHING],
        }
    }

    pub fn dead(&self) -> State {
        self.next.len() as State - 1
    }

    /// The state that the file calls `number`.
    pub fn state(&self, number: i64) -> Option<State> {
        numbered(number, self.dead())
    }

    pub fn next(&self, state: State, letter: Letter) -> State {
        self.next[state as usize][letter as usize]
    }

    pub fn read(&self, state: State, word: &[Letter]) -> State {
        word.iter().fold(state, |state, &a| self.next(state, a))
    }

    pub fn repeat(&self, state: State, letter: Letter, count: u8) -> State {
        (0..count).fold(state, |state, _| self.next(state, letter))
    }

    pub fn says(&self, state: State) -> &Saying {
        &self.says[state as usize].marks
    }

    /// Requires every live state to say `count` marks, each of them `allowed`.
    pub fn require_marks(&self, count: usize, allowed: fn(Mark) -> bool) -> Result<()> {
        for (state, says) in (0..self.dead()).zip(&self.says) {
            let length = usize::from(says.length);
            require!(
                length == count,
                Malformed,
                "state {state} says {length} marks, not {count}"
            );
            for &mark in &says.marks[..length] {
                require!(allowed(mark), Malformed, "state {state} may not say {mark}");
            }
        }
        Ok(())
    }

    /// The sequence whose term n = `FIRST_LARGE + k` is the `mark` of the state after `word` and k free
    /// cells, and of whether n is odd.
    pub fn lasso(&self, word: &[Letter], mark: impl Fn(State, bool) -> Mark) -> Periodic {
        let mut places = vec![[None; 2]; self.next.len()];
        let mut terms = Vec::new();
        let (mut state, mut odd) = (self.read(0, word), FIRST_LARGE % 2 == 1);
        loop {
            let place = &mut places[state as usize][usize::from(odd)];
            if let Some(first) = place.replace(terms.len() as State) {
                let period = terms.len() - first as usize;
                return Periodic::new(FIRST_LARGE, terms, period);
            }
            terms.push(mark(state, odd));
            (state, odd) = (self.next(state, Letter::Free), !odd);
        }
    }
}

fn numbered(number: i64, dead: State) -> Option<State> {
    match number {
        -1 => Some(dead),
        _ => State::try_from(number).ok().filter(|&state| state < dead),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an automaton")]
struct Written {
    next: Vec<i64>,
    says: Vec<Says>,
}

impl TryFrom<Written> for Automaton {
    type Error = String;

    fn try_from(
        Written {
            next: numbers,
            mut says,
        }: Written,
    ) -> std::result::Result<Self, String> {
        let dead = i32::try_from(says.len()).map_err(|_| "too many states")? as State;
        if dead == 0 || numbers.len() != 2 * says.len() {
            return Err("an automaton needs a state, and two entries of `next` for each".into());
        }
        let state = |n| numbered(n, dead).ok_or_else(|| format!("there is no state {n}"));
        let mut next = Vec::with_capacity(says.len() + 1);
        for &[visited, free] in numbers.as_chunks().0 {
            next.push([state(visited)?, state(free)?]);
        }
        next.push([dead, dead]);
        says.push(Says::NOTHING);
        says.shrink_to_fit();
        Ok(Self { next, says })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Says {
    marks: Saying,
    length: u8,
}

impl Says {
    const NOTHING: Self = Self {
        marks: SILENCE,
        length: 0,
    };
}

impl TryFrom<String> for Says {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        let mut says = Self::NOTHING;
        for (index, sign) in text.chars().enumerate() {
            let place = says
                .marks
                .get_mut(index)
                .ok_or("a state says too many marks")?;
            *place = Mark::parse(sign).ok_or_else(|| format!("`{sign}` is not a mark"))?;
            says.length += 1;
        }
        Ok(says)
    }
}
