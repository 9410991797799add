//! Plays the first lap, and makes only as much of the second lap's forward automaton as that needs.
//!
//! The whole of that automaton is far larger than all the others together, but the winner has to
//! know only the boards that the winning strategy can leave. So an alpha-beta search settles the
//! least sizes that are still open, making states as it meets them, until those settle every size.

use foldhash::HashMap;
use modnim_solver::{Budget, Question, Undecided};
use smallvec::SmallVec;

use super::backward::play_lap;
use super::reversal::Reversal;
use super::{Boards, OneWay};
use crate::automaton::{Automaton, DEAD, FREE, Meter, Numbering, State, VISITED, Vector};
use crate::marks::{self, ILLEGAL, Marks, UNKNOWN};

/// The search recurses once for each move, so it is kept to boards that any thread's stack holds.
const LONGEST: usize = 4000;

/// A part of the second lap's forward automaton that settles every first move.
pub fn needed_part(
    game: &OneWay,
    second: &Reversal,
    budget: &Budget,
) -> Result<Automaton, Undecided> {
    let guard = Boards::first(game).guard(game, budget)?;
    let mut search = Search::new(game, second, budget)?;
    loop {
        let made = search.made.minimal(budget)?;
        let backward = play_lap(game, &guard, &made, budget)?;
        let mut open = open_lengths(game, &backward).peekable();
        let Some(&least) = open.peek() else {
            return Ok(made);
        };
        if least > LONGEST {
            return Err(Undecided::TooLarge("the automaton needs too long a board"));
        }
        for length in open.take_while(|&length| length <= least + least / 4) {
            for &step in &game.steps {
                search.mark_of_step(step, length)?;
            }
        }
    }
}

/// The lengths of the empty boards on which `first` does not know every first move, up to a length
/// by which it has gone round its cycle.
fn open_lengths(game: &OneWay, first: &Automaton) -> impl Iterator<Item = usize> {
    let states = std::iter::successors(Some(0), |&state| Some(first.step(state, FREE)));
    let open = |state| {
        let mark = |step: &usize| marks::unpack(first.say(state), step - 1, game.bits());
        game.steps.iter().map(mark).any(|mark| mark == UNKNOWN)
    };
    let shortest = 2 * game.width();
    let lengths = states
        .enumerate()
        .skip(shortest)
        .take(2 * first.len() + shortest);
    lengths.filter_map(move |(length, state)| open(state).then_some(length))
}

struct Search<'a> {
    game: &'a OneWay,
    second: &'a Reversal<'a>,
    /// The part of the second lap's automaton that has been met; the rest is dead.
    made: Automaton,
    fingerprints: Numbering<u64>,
    /// The board up to the token: each letter, with the state after it.
    trail: Vec<(usize, State)>,
    /// The vectors after 0, 1, … letters of `trail`, as far as they have been needed.
    vectors: Vec<Vector<Marks>>,
    /// Marks of positions, by the state after the token's cell and the number of cells ahead.
    solved: HashMap<(State, u32), Marks>,
    held: Meter<'a>,
}

impl<'a> Search<'a> {
    fn new(game: &'a OneWay, second: &'a Reversal, budget: &'a Budget) -> Result<Self, Undecided> {
        let mut search = Search {
            game,
            second,
            made: Automaton::default(),
            fingerprints: Numbering::default(),
            trail: Vec::new(),
            vectors: vec![second.start()],
            solved: HashMap::default(),
            held: Meter::new(budget)?,
        };
        search.number(0);
        Ok(search)
    }

    /// The state of the vector after `length` letters.
    fn number(&mut self, length: usize) -> State {
        let vector = &self.vectors[length];
        let state = self.fingerprints.of(vector.fingerprint());
        if state as usize == self.made.len() {
            self.made.next.push([DEAD; 2]);
            self.made.says.push(self.second.says(vector));
        }
        state
    }

    fn state(&self) -> State {
        self.trail.last().map_or(0, |&(_, state)| state)
    }

    /// Adds a letter to the trail.
    fn write(&mut self, letter: usize) {
        let from = self.state();
        if self.made.step(from, letter) == DEAD {
            let known = self.vectors.len() - 1;
            let letters = self.trail[known..].iter().map(|&(letter, _)| letter);
            for (length, letter) in (known..).zip(letters.chain([letter])) {
                let vector = self.second.step(&self.vectors[length], letter);
                self.vectors
                    .push(vector.expect("the second lap has every board that the first leaves"));
            }
            self.made.next[from as usize][letter] = self.number(self.trail.len() + 1);
        }
        self.trail.push((letter, self.made.step(from, letter)));
    }

    /// The mark of `step` when there are `ahead` cells between the token and cell 0.
    fn mark_of_step(&mut self, step: usize, ahead: usize) -> Result<Marks, Undecided> {
        if step == ahead + 1 {
            return Ok(ILLEGAL);
        }
        let length = self.trail.len();
        (0..ahead.min(step - 1)).for_each(|_| self.write(FREE));
        let mark = if step > ahead {
            let entries = self.made.say(self.state());
            marks::unpack(entries, step - ahead - 2, self.game.bits())
        } else {
            self.write(VISITED);
            self.mark_of_position(ahead - step, step)?
        };
        self.trail.truncate(length);
        self.vectors.truncate(length + 1);
        Ok(mark)
    }

    /// The mark of the position after the step `last`.
    fn mark_of_position(&mut self, ahead: usize, last: usize) -> Result<Marks, Undecided> {
        let key = (self.state(), ahead as u32);
        if let Some(&mark) = self.solved.get(&key) {
            return Ok(mark);
        }
        let vectors = self.vectors.len() * self.vectors[0].bytes();
        self.held
            .tick(vectors + self.solved.len() * 48 + self.made.len() * 96)?;

        // Steps that make no new state come first. After them comes the diamond reply, which keeps
        // the boards alike.
        let mut steps = SmallVec::<[usize; 4]>::from_slice(&self.game.steps);
        let diamond = steps[0] + self.game.width();
        steps.sort_by_key(|&step| {
            let passed = (1..step).fold(key.0, |state, _| self.made.step(state, FREE));
            let landed = self.made.step(passed, VISITED);
            let solved =
                step <= ahead && self.solved.contains_key(&(landed, (ahead - step) as u32));
            (!solved, landed == DEAD, step + last != diamond)
        });
        let mut moves = SmallVec::<[Marks; 4]>::new();
        for step in steps {
            moves.push(self.mark_of_step(step, ahead)?);
            if self.game.question != Question::Grundy && moves.contains(&marks::value(0)) {
                break;
            }
        }
        let mark = marks::rule(self.game.question, moves);
        assert_ne!(
            mark, UNKNOWN,
            "the second lap knows every entry that the first can make"
        );
        self.solved.insert(key, mark);
        Ok(mark)
    }
}
