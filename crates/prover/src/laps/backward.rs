//! Plays one lap on top of the next lap's automaton, reading the board from its far end.
//!
//! A *pair* (guard state, next lap's state) is all that matters of the part of the board behind
//! the token. For the unread rest of the board we keep, for each pair, the marks of landing on each
//! of its first cells. Putting a letter in front shifts those marks along and adds one.
//!
//! Few guard states accept any one rest, so a vector holds the blocks of just those.

use modnim_solver::{Budget, Undecided};

use super::{Guard, OneWay};
use crate::automaton::{
    Automaton, DEAD, FREE, LETTERS, Meter, Numbering, State, VISITED, Vector, determinise,
};
use crate::marks::{self, ILLEGAL, Marks, UNKNOWN};

/// The smallest automaton that reads a board backward and marks each entry that `guard` admits.
pub fn play_lap(
    game: &OneWay,
    guard: &Guard,
    next: &Automaton,
    budget: &Budget,
) -> Result<Automaton, Undecided> {
    let mut held = Meter::new(budget)?;
    let blocks = reachable_pairs(game, guard, next, &mut held)?;
    let layouts = Layouts::new(&guard.automaton, &blocks, budget)?;
    let bits = game.bits();
    let rules: Vec<Marks> = (0..1u32 << (bits * game.width()))
        .map(|cells| {
            let mark = |step: &usize| marks::unpack(cells as Marks, step - 1, bits);
            marks::rule(game.question, game.steps.iter().map(mark))
        })
        .collect();

    // Past the end of the board comes cell 0, and then the entries of the next lap.
    let live = layouts.live[0].iter();
    let items = live
        .flat_map(|&state| &blocks[state as usize])
        .map(|pair| (next.say(pair.next) << bits | ILLEGAL) & pair.aims)
        .collect();

    let step = |rest: &Vector<Marks>, letter| {
        let class = layouts.after[rest.class as usize][letter];
        let live = &layouts.live[class as usize];
        let mut items = Vec::with_capacity(layouts.lengths[class as usize]);
        for &state in live {
            let after = guard.automaton.step(state, letter);
            let marks = &rest.items[layouts.offset(rest.class, after)?..];
            let at = |place: u32| marks.get(place as usize).copied().unwrap_or(UNKNOWN);
            let pairs = blocks[state as usize].iter();
            if letter == VISITED {
                items.extend(pairs.map(|p| (at(p.passed[VISITED]) << bits | ILLEGAL) & p.aims));
            } else {
                items.extend(pairs.map(|p| {
                    (at(p.passed[FREE]) << bits | rules[usize::from(at(p.landed))]) & p.aims
                }));
            }
        }
        (!live.is_empty()).then_some(Vector { class, items })
    };

    // The pair of an entry is the first of its block.
    let entries = |board: &Vector<Marks>| {
        let mark = |(entry, &start)| {
            let offset = layouts.offset(board.class, start)?;
            Some(board.items[offset] & cell(entry, bits))
        };
        guard.starts.iter().enumerate().filter_map(mark).sum()
    };
    determinise(Vector { class: 0, items }, step, entries, budget)?.minimal(budget)
}

/// The bits of the mark of the cell at `index`, from 0.
fn cell(index: usize, bits: usize) -> Marks {
    ((1 << bits) - 1) << (index * bits)
}

/// A pair in the block of its guard state. Its successors are places in the block of the guard's
/// next state, or [`DEAD`] if they are never needed.
struct Pair {
    next: State,
    /// The bits of the cells that the token can be aimed at from here.
    aims: Marks,
    /// After the token passes over a cell, by letter.
    passed: [u32; 2],
    /// After the token lands on a free cell.
    landed: u32,
}

/// The pairs that a lap can come to, in one block for each guard state.
fn reachable_pairs(
    game: &OneWay,
    guard: &Guard,
    next: &Automaton,
    held: &mut Meter,
) -> Result<Vec<Vec<Pair>>, Undecided> {
    let mut places: Vec<Numbering<State>> = Vec::new();
    places.resize_with(guard.automaton.len(), Numbering::default);
    let mut aims: Vec<Vec<Marks>> = vec![Vec::new(); places.len()];
    let mut waiting = Vec::new();
    for (entry, &start) in guard.starts.iter().enumerate() {
        if start != DEAD {
            places[start as usize].of(0);
            waiting.push((start, 0, entry));
        }
    }
    let mut count = 0;
    while let Some((state, ahead, aim)) = waiting.pop() {
        let Some(block) = places.get_mut(state as usize) else {
            continue;
        };
        let place = block.of(ahead) as usize;
        let aims = &mut aims[state as usize];
        aims.resize(block.keys.len(), 0);
        if aims[place] & cell(aim, game.bits()) != 0 {
            continue;
        }
        aims[place] |= cell(aim, game.bits());
        count += 1;
        held.tick(count * 64)?;
        let read = |letter| guard.automaton.step(state, letter);
        if aim > 0 {
            waiting.extend(LETTERS.map(|letter| (read(letter), next.step(ahead, letter), aim - 1)));
        } else {
            let ahead = next.step(ahead, VISITED);
            waiting.extend(game.steps.iter().map(|step| (read(FREE), ahead, step - 1)));
        }
    }

    let block = |state: usize| {
        let place = |found, left, ahead| {
            let block = places.get(guard.automaton.step(state as State, found) as usize);
            let place = block.and_then(|block| block.get(&next.step(ahead, left)));
            place.unwrap_or(DEAD)
        };
        let pair = |(&ahead, &aims)| Pair {
            next: ahead,
            aims,
            passed: LETTERS.map(|letter| place(letter, letter, ahead)),
            landed: place(FREE, VISITED, ahead),
        };
        let pairs = places[state].keys.iter().zip(&aims[state]);
        pairs.map(pair).collect()
    };
    Ok((0..places.len()).map(block).collect())
}

/// The guard read backward. A class is a set of guard states: those that accept the rest.
struct Layouts {
    after: Vec<[State; 2]>,
    /// Each class's guard states, in increasing order.
    live: Vec<Vec<State>>,
    /// Where each of their blocks begins in a vector.
    offsets: Vec<Vec<usize>>,
    lengths: Vec<usize>,
}

impl Layouts {
    fn new(guard: &Automaton, blocks: &[Vec<Pair>], budget: &Budget) -> Result<Self, Undecided> {
        let states = || 0..guard.len() as State;
        let mut classes: Numbering<Vec<State>> = Numbering::default();
        classes.of(states().filter(|&state| guard.say(state) != 0).collect());
        let (mut after, mut offsets, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        let (mut held, mut bytes) = (Meter::new(budget)?, 0);
        while let Some(live) = classes.keys.get(after.len()).cloned() {
            bytes += 128 + live.len() * 16;
            held.tick(bytes)?;
            after.push(LETTERS.map(|letter| {
                let accepts =
                    |&state: &State| live.binary_search(&guard.step(state, letter)).is_ok();
                classes.of(states().filter(accepts).collect())
            }));
            let mut length = 0;
            let place = |&state: &State| {
                length += blocks[state as usize].len();
                length - blocks[state as usize].len()
            };
            offsets.push(live.iter().map(place).collect());
            lengths.push(length);
        }
        Ok(Layouts {
            after,
            live: classes.keys,
            offsets,
            lengths,
        })
    }

    /// Where the block of `state` begins in a vector of `class`, if it has one.
    fn offset(&self, class: State, state: State) -> Option<usize> {
        let index = self.live[class as usize].binary_search(&state).ok()?;
        Some(self.offsets[class as usize][index])
    }
}
