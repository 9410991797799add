//! The Grundy values of a game on one heap, a block of heaps to a row.
//!
//! Blocks start at fixed heaps, so that any two runs write the same rows, and a disagreement shows.

use modnim_solver::one_heap::Rules;

use crate::{Key, Problem};

/// The heaps in a block.
pub const BLOCK: usize = 1024;

/// The key of the block that holds `heap`.
pub(crate) fn key(rules: &Rules, heap: usize) -> Key {
    let first = heap - heap % BLOCK;
    Key::values(format!("{rules} from {first}"))
}

pub(crate) fn write(values: &[u32; BLOCK]) -> String {
    Vec::from_iter(values.iter().map(u32::to_string)).join(",")
}

pub(crate) fn read(text: &str) -> Option<[u32; BLOCK]> {
    let values = text.split(',').map(|value| value.parse().ok());
    values.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The first heap at which two texts for one block differ. `None` if they are not that.
pub(crate) fn conflict(key: &Key, kept: &str, offered: &str) -> Option<Problem> {
    let (rules, first) = key.game.rsplit_once(" from ")?;
    let (kept, offered) = (read(kept)?, read(offered)?);
    let place = (0..BLOCK).find(|&place| kept[place] != offered[place])?;
    let heap = first.parse::<usize>().ok()?.checked_add(place)?;
    Some(Problem::Conflict {
        game: format!("the heap of {heap} in {rules}"),
        kept: kept[place].to_string(),
        refused: offered[place].to_string(),
    })
}
