//! A game of best play, and the table in which any game is written down.

use std::fmt;

use modnim_solver::strategy::Side;
use modnim_solver::{Convention, Undecided};

use crate::position::Position;

/// Finds an option that is a P-position, or `None` if there is none.
pub type WinningOption<'a, P> = dyn Fn(&P) -> Result<Option<P>, Undecided> + 'a;

/// A game played to its end. It prints as a table of moves.
#[derive(Clone, Debug)]
pub struct Line<P> {
    positions: Vec<P>,
    convention: Convention,
}

impl<P: Position> Line<P> {
    /// A game in which the winner never errs and the loser [stalls](Position::stall).
    pub fn best(
        start: P,
        convention: Convention,
        winning_option: &WinningOption<P>,
    ) -> Result<Self, Undecided> {
        let mut positions = Vec::new();
        let (mut next, mut lost) = (Some(start), false);
        while let Some(position) = next {
            // The position after a winning move needs no search.
            let winning = if lost {
                None
            } else {
                winning_option(&position)?
            };
            lost = winning.is_some();
            next = winning.or_else(|| position.stall());
            positions.push(position);
        }
        Ok(Line {
            positions,
            convention,
        })
    }

    /// Every position of the game, from the start to the one with no move.
    pub fn positions(&self) -> &[P] {
        &self.positions
    }

    /// How the game ends, as a sentence.
    pub(crate) fn ending(&self) -> String {
        ending(self.positions.len() - 1, self.convention)
    }
}

impl<P: Position> fmt::Display for Line<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.positions.windows(2);
        let moves: Vec<_> = pairs.map(|pair| pair[0].name_move(&pair[1])).collect();
        writeln!(f, "{}{}", table(&moves, &[]), self.ending())
    }
}

pub(crate) fn ending(moves: usize, convention: Convention) -> String {
    let result = match convention {
        Convention::Normal => "loses",
        Convention::Misere => "so wins in misère play",
    };
    let stuck = Side::to_move(moves);
    format!("The {stuck} player cannot move, and {result}.")
}

/// A turn a row and a player a column. A note stands at the end of the row of the move it indexes.
pub(crate) fn table(moves: &[String], notes: &[(usize, String)]) -> String {
    if moves.is_empty() {
        return String::new();
    }
    let widths = moves.iter().map(|name| name.chars().count());
    let width = widths.fold("second".len(), usize::max);
    let row = |turn: &str, first: &str, second: &str, note: &str| {
        let row = format!("{turn:>4}  {first:width$}  {second:width$}  {note}");
        format!("{}\n", row.trim_end())
    };
    let mut text = row("turn", "first", "second", "");
    for (turn, pair) in moves.chunks(2).enumerate() {
        let here = notes.iter().filter(|(index, _)| index / 2 == turn);
        let here: Vec<_> = here.map(|(_, note)| note.as_str()).collect();
        let second = pair.get(1).map_or("", String::as_str);
        text += &row(&(turn + 1).to_string(), &pair[0], second, &here.join("; "));
    }
    text
}
