//! Plays one lap on top of the next lap's automaton, reading the board from its far end.
//!
//! A *pair* (guard state, next lap's state) is all that matters of the part of the board behind
//! the token. For the unread rest of the board we keep, for each pair, the marks of landing on each
//! of its first cells. Putting a letter in front shifts those marks along and adds one.
//!
//! Few guard states accept any one rest, so a vector holds the blocks of just those.

use std::iter::zip;

use modnim_solver::{Budget, Undecided};
use smallvec::SmallVec;

use super::behind::Behind;
use super::{Guard, OneWay};
use crate::automaton::{
    Automaton, DEAD, FREE, LETTERS, Meter, Numbering, State, VISITED, Vector, determinise,
};
use crate::marks::{self, ILLEGAL, Marks, UNKNOWN};
use crate::stop::Stop;

/// The smallest automaton that reads a board backward and marks each entry that `guard` admits.
pub fn play_lap(
    game: &OneWay,
    guard: &Guard,
    next: &Automaton,
    budget: &Budget,
) -> Result<Automaton, Stop> {
    // The entries have few pairs in common, so each is played alone, and made small before the product.
    let mut entries = Vec::new();
    for (entry, &start) in guard.starts.iter().enumerate() {
        let (guard, _) = guard.automaton.minimal_from(&[start], budget)?;
        entries.push(play_entry(game, &guard, entry, next, budget)?);
    }
    let step = |now: &Vector<State>, letter| {
        let items = zip(&entries, &now.items).map(|(entry, &state)| entry.step(state, letter));
        let items = Vec::from_iter(items);
        (items.iter().any(|&state| state != DEAD)).then_some(Vector { class: 0, items })
    };
    let says = |now: &Vector<State>| {
        let marks = zip(&entries, &now.items).map(|(entry, &state)| entry.say(state));
        marks.sum()
    };
    let items = vec![0; entries.len()];
    determinise(Vector { class: 0, items }, step, says, budget)
}

/// The same for the one `entry`, from 0, on the boards that `guard` accepts.
fn play_entry(
    game: &OneWay,
    guard: &Automaton,
    entry: usize,
    next: &Automaton,
    budget: &Budget,
) -> Result<Automaton, Stop> {
    let mut held = Meter::new(budget)?;
    let behind = Behind::new(game, next);
    let blocks = reachable_pairs(game, guard, entry, &behind, &mut held)?;
    let layouts = Layouts::new(guard, &blocks, budget)?;
    let bits = game.bits();
    let rules: Vec<u8> = (0..1u32 << (bits * game.width()))
        .map(|cells| {
            let mark = |step: &usize| marks::unpack(cells as Marks, step - 1, bits);
            marks::rule(game.question, game.steps.iter().map(mark)) as u8
        })
        .collect();

    // Past the end of the board comes cell 0, and then the entries of the next lap.
    let live = layouts.live[0].iter().map(|&state| &blocks[state as usize]);
    let items = live
        .flat_map(|block| zip(&block.behind, &block.aims))
        .map(|(&state, aims)| (behind.says(state) << bits | ILLEGAL) & aims)
        .collect();

    let step = |rest: &Vector<Marks>, letter: usize| {
        let class = layouts.after[rest.class as usize][letter];
        let live = &layouts.live[class as usize];
        let mut items = Vec::with_capacity(layouts.lengths[class as usize]);
        for &state in live {
            let after = guard.step(state, letter);
            let marks = &rest.items[layouts.offset(rest.class, after)?..];
            let at = move |place: u32| marks.get(place as usize).copied().unwrap_or(UNKNOWN);
            let block = &blocks[state as usize];
            let first = items.len();
            let pairs = zip(&block.passed[letter], &block.aims);
            items.extend(pairs.map(|(&passed, aims)| (at(passed) << bits | ILLEGAL) & aims));
            if letter == VISITED {
                continue;
            }
            // A free cell is not illegal after all.
            let items = &mut items[first..];
            for &(pair, place) in &block.landed {
                items[pair as usize] ^= ILLEGAL ^ Marks::from(rules[usize::from(at(place))]);
            }
            for (pair, runs) in &block.runs {
                let runs = runs.iter().enumerate().rev();
                let landing = runs.fold(ILLEGAL, |back, (run, &place)| {
                    let jump = marks::unpack(at(place), game.width() - 1 - run, bits);
                    marks::rule(game.question, [back, jump])
                });
                items[*pair as usize] ^= ILLEGAL ^ landing;
            }
        }
        (!live.is_empty()).then_some(Vector { class, items })
    };

    // The pair of the entry is the first of its block.
    let says = |board: &Vector<Marks>| {
        let offset = layouts.offset(board.class, 0);
        offset.map_or(UNKNOWN, |offset| board.items[offset] & cell(entry, bits))
    };
    determinise(Vector { class: 0, items }, step, says, budget)
}

/// The bits of the mark of the cell at `index`, from 0.
fn cell(index: usize, bits: usize) -> Marks {
    ((1 << bits) - 1) << (index * bits)
}

/// The places after the token lands and then goes 0, 1, … steps back.
type Runs = SmallVec<[u32; 4]>;

/// The pairs of one guard state, in columns. Successors are places in the block of the guard's next
/// state. One that is never needed is 0, since a test for it would cost more than the work saved.
#[derive(Default)]
struct Block {
    behind: Vec<State>,
    /// The bits of the cells that the token can be aimed at from here.
    aims: Vec<Marks>,
    /// After the token passes over a cell, by letter.
    passed: [Vec<u32>; 2],
    /// The pairs at which the token can land, each with what comes after, if it cannot step back.
    landed: Vec<(u32, u32)>,
    /// The same if it can.
    runs: Vec<(u32, Runs)>,
}

/// The pairs that a lap can come to, in one block for each guard state.
fn reachable_pairs(
    game: &OneWay,
    guard: &Automaton,
    entry: usize,
    behind: &Behind,
    held: &mut Meter,
) -> Result<Vec<Block>, Undecided> {
    let mut places: Vec<Numbering<State>> = Vec::new();
    places.resize_with(guard.len(), Numbering::default);
    let mut aims: Vec<Vec<Marks>> = vec![Vec::new(); places.len()];
    let mut waiting = vec![(0, 0, entry)];
    let mut count = 0;
    while let Some((state, left, aim)) = waiting.pop() {
        let Some(block) = places.get_mut(state as usize) else {
            continue;
        };
        let place = block.of(left) as usize;
        let aims = &mut aims[state as usize];
        aims.resize(block.keys.len(), 0);
        if aims[place] & cell(aim, game.bits()) != 0 {
            continue;
        }
        aims[place] |= cell(aim, game.bits());
        count += 1;
        held.tick(count * 64)?;
        let read = |letter| guard.step(state, letter);
        if aim > 0 {
            let pass = |letter| (read(letter), behind.passed(left, letter), aim - 1);
            waiting.extend(LETTERS.map(pass));
        } else {
            for (run, left) in behind.landed(left).enumerate() {
                let jump = |step| (read(FREE), left, step - 1 - run);
                waiting.extend(game.steps.iter().map(jump));
            }
        }
    }

    let mut blocks = Vec::new();
    for ((here, aims), state) in zip(&places, aims).zip(0..) {
        let place = |letter, left| {
            let there = places.get(guard.step(state, letter) as usize);
            there.and_then(|there| there.get(&left)).unwrap_or(0)
        };
        let mut block = Block {
            behind: here.keys.clone(),
            aims,
            ..Block::default()
        };
        for (&left, pair) in zip(&here.keys, 0..) {
            for letter in LETTERS {
                block.passed[letter].push(place(letter, behind.passed(left, letter)));
            }
            let runs = behind.landed(left).map(|left| place(FREE, left));
            if block.aims[pair as usize] & cell(0, game.bits()) == 0 {
                continue;
            } else if game.retreats {
                block.runs.push((pair, runs.collect()));
            } else {
                block.landed.extend(runs.map(|place| (pair, place)));
            }
        }
        blocks.push(block);
    }
    Ok(blocks)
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
    fn new(guard: &Automaton, blocks: &[Block], budget: &Budget) -> Result<Self, Undecided> {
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
                length += blocks[state as usize].aims.len();
                length - blocks[state as usize].aims.len()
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
