//! Cuts the second lap's forward automaton down to the boards that one strategy can leave.
//!
//! The search of the first lap also makes fronts for the moves that fail, and for different winning
//! moves from one front. The checker would pay for each of them.

use std::ops::Range;

use modnim_solver::{Budget, Undecided};

use super::opening::Opening;
use crate::automaton::{Automaton, DEAD, Meter, Numbering, State};
use crate::marks::UNKNOWN;

/// A part of the second lap's forward automaton that settles every first move. The marks of
/// `opening` repeat for the cells ahead in `cycle`.
pub fn needed_part(
    opening: &Opening,
    cycle: Range<usize>,
    budget: &Budget,
) -> Result<Automaton, Undecided> {
    let Needed { steps, ends } = needed(opening, cycle, budget)?;
    let (game, fronts) = (opening.game, &opening.fronts);
    let _held = budget.reserve(fronts.len() * (64 + 24 * game.width()))?;
    // Each front has a state for every number of free cells after it.
    let width = game.width() as State;
    let (mut kept, mut part) = (Numbering::default(), Automaton::default());
    kept.of(0);
    while let Some(&front) = kept.keys.get(part.len() / game.width()) {
        for free in 0..game.width() {
            let index = game.steps.iter().position(|&step| step == free + 1);
            let index = index.filter(|index| steps[front as usize] >> index & 1 != 0);
            let landed = index.map_or(DEAD, |index| width * kept.of(fronts.after(front, index)));
            let passed = Some(part.len() as State + 1).filter(|state| state % width != 0);
            part.next.push([landed, passed.unwrap_or(DEAD)]);
            part.says.push(match ends[front as usize] >> free & 1 {
                0 => UNKNOWN,
                _ => fronts.says(front, free),
            });
        }
    }
    part.minimal(budget)
}

/// What the strategy uses of each front, as bits.
struct Needed {
    /// The indices of the steps from it.
    steps: Vec<u16>,
    /// The numbers of free cells after it with which a board ends.
    ends: Vec<u16>,
}

/// Follows one winning move wherever there is one, and otherwise all moves.
fn needed(opening: &Opening, cycle: Range<usize>, budget: &Budget) -> Result<Needed, Undecided> {
    let (game, fronts) = (opening.game, &opening.fronts);
    let mut held = Meter::new(budget)?;
    let bytes = fronts.len() * (cycle.end + 4);
    held.tick(bytes)?;
    let mut seen = vec![vec![false; fronts.len()]; cycle.end];
    let (mut steps, mut ends) = (vec![0u16; fronts.len()], vec![0u16; fronts.len()]);
    let first_moves = |length| opening.moves().map(move |index| (0, length, index));
    let mut waiting = Vec::from_iter((opening.shortest()..cycle.end).flat_map(first_moves));
    while let Some((from, ahead, index)) = waiting.pop() {
        held.tick(bytes + waiting.capacity() * 48)?;
        let Some(left) = ahead.checked_sub(game.steps[index]) else {
            ends[from as usize] |= u16::from(ahead + 1 < game.steps[index]) << ahead;
            continue;
        };
        steps[from as usize] |= 1 << index;
        let front = fronts.after(from, index);
        // A length in the cycle also stands for the longer ones, from which the move stays in it.
        let longer = (left..).step_by(cycle.len()).find(|&it| it >= cycle.start);
        let longer = longer.filter(|_| ahead >= cycle.start);
        for ahead in [left].into_iter().chain(longer) {
            if std::mem::replace(&mut seen[ahead][front as usize], true) {
                continue;
            }
            let wins = |&index: &usize| opening.wins(opening.known(front, ahead, index));
            let novelty = |&index: &usize| {
                let after = fronts.after(front, index) as usize;
                let left = ahead.checked_sub(game.steps[index])?;
                let is_new_step = steps[front as usize] >> index & 1 == 0;
                let is_new_front = steps[after] | ends[after] == 0;
                Some((!seen[left][after], is_new_step, is_new_front, after))
            };
            match opening.moves().filter(wins).min_by_key(novelty) {
                Some(index) => waiting.push((front, ahead, index)),
                None => waiting.extend(opening.moves().map(|index| (front, ahead, index))),
            }
        }
    }
    Ok(Needed { steps, ends })
}
