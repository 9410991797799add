//! Why a position has no answer, when its rules may be to blame.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use crate::Undecided;

/// The most moves in a row that are followed from one position.
pub(crate) const LONGEST_PLAY: usize = 1 << 24;
/// A longer cycle is shown by its two ends.
const LONGEST_SHOWN: usize = 8;
const LONGEST_WORD: usize = 72;

/// Why a position has no answer.
#[derive(Clone, Debug)]
pub enum Stop {
    /// A limit of the run was reached.
    Undecided(Undecided),
    /// The rules lead past a limit.
    OutOfReach(Arc<Fault>),
    /// The rules are wrong.
    Error(Arc<Fault>),
}

impl From<Undecided> for Stop {
    fn from(why: Undecided) -> Self {
        Stop::Undecided(why)
    }
}

/// What happened in some rules. The message names the position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// The part of the rules that led to it, if a user wrote them.
    pub place: Option<Place>,
}

/// The number of a text, and some bytes of it.
pub type Place = (usize, Range<usize>);

impl Fault {
    /// A fault, ready for a [`Stop`]. A position too long to read is cut short.
    pub fn new(message: String, hint: Option<String>, place: Option<Place>) -> Arc<Self> {
        let shortened = |word: &str| match word.char_indices().nth(LONGEST_WORD) {
            Some((end, _)) => format!("{}…", &word[..end]),
            None => word.to_owned(),
        };
        Arc::new(Fault {
            message: Vec::from_iter(message.split(' ').map(shortened)).join(" "),
            hint,
            place,
        })
    }
}

/// The positions `0..len` each have a move to the next, and the last has one, at `place`, to the first.
pub(crate) fn cycle(len: usize, position: &dyn Fn(usize) -> String, place: Option<Place>) -> Stop {
    let mut shown: Vec<String> = (0..len.min(LONGEST_SHOWN - 2)).map(position).collect();
    if len > LONGEST_SHOWN {
        shown.push(format!("… {} more", len - LONGEST_SHOWN));
    }
    shown.extend((len.saturating_sub(2).max(LONGEST_SHOWN - 2)..len).map(position));
    shown.push(position(0));
    let message = format!(
        "a position can be reached from itself: {}",
        shown.join(" → ")
    );
    let hint = "play must always end: look for a move that takes nothing, or undoes another";
    Stop::Error(Fault::new(message, Some(hint.to_owned()), place))
}

/// Play from `start` had not ended after `moves` moves, when `why` stopped the solver at `last`.
pub(crate) fn endless(
    why: Option<Undecided>,
    [start, last]: [&dyn Display; 2],
    moves: usize,
    place: Option<Place>,
) -> Stop {
    let why = why.map_or(String::new(), |why| format!("{why}; "));
    let message = format!("{why}play from {start} has not ended after {moves} moves, at {last}");
    let hint = "if it never ends, look for a move that makes the position larger";
    Stop::OutOfReach(Fault::new(message, Some(hint.to_owned()), place))
}
