//! Perfect play for `solve --line` and `play`, worked out by a session.

use std::cell::{OnceCell, RefCell};

use modnim_conjecture::{Diagnostic, Game, Move, Position, Session};
use modnim_report::line::WinningOption;
use modnim_report::position::{self, Cycle};
use modnim_report::verdict::one_line;
use modnim_solver::{HeapGame, HeapRules, Undecided};

/// What to call a game that was `typed`. Extended Nim's own name lists every allowed total.
pub fn name(game: &Game, typed: &str) -> String {
    match game.position() {
        Position::Heaps(heaps) if matches!(heaps.rules(), HeapRules::Extended(_)) => {
            one_line(typed)
        }
        _ => game.to_string(),
    }
}

/// Where a game starts, in the form in which it is shown.
pub enum Board {
    Cycle(Cycle),
    Heaps(HeapGame),
}

impl Board {
    pub fn of(game: &Game) -> Result<Board, Undecided> {
        match game.position().clone() {
            Position::Kotzig(start) => Cycle::new(start, game.written_steps()).map(Board::Cycle),
            Position::Heaps(start) => Ok(Board::Heaps(start)),
            _ => Err(Undecided::TooLarge("this game cannot be shown")),
        }
    }
}

/// A position that can be shown, and that a session can solve.
pub trait Solvable: position::Position {
    fn to_position(&self) -> Position;

    /// The position after a move, if it is a move of this game.
    fn after(&self, chosen: &Move) -> Option<Self>;
}

impl Solvable for Cycle {
    fn to_position(&self) -> Position {
        Position::Kotzig(self.position().clone())
    }

    fn after(&self, chosen: &Move) -> Option<Self> {
        (self.options()).find_map(|(step, next)| (Move::Step(step) == *chosen).then_some(next))
    }
}

impl Solvable for HeapGame {
    fn to_position(&self) -> Position {
        Position::Heaps(self.clone())
    }

    fn after(&self, chosen: &Move) -> Option<Self> {
        let Move::Heaps(left) = chosen else {
            return None;
        };
        HeapGame::new(self.rules().clone(), left.iter().copied()).ok()
    }
}

/// Does `work` with a way to find a winning move in any position of `game`.
pub fn advise<P: Solvable, T>(
    session: &mut Session,
    game: &Game,
    work: impl FnOnce(&WinningOption<P>) -> T,
) -> Result<T, Diagnostic> {
    let (session, failure) = (RefCell::new(session), OnceCell::new());
    let result = work(&|position: &P| {
        let game = game.with_position(position.to_position());
        let solution = session.borrow_mut().solve(&game, false).map_err(|error| {
            failure.get_or_init(|| error);
            Undecided::Interrupted
        })?;
        let play = |winning| position.after(winning).expect("a winning move is legal");
        Ok(solution.winning_moves?.first().map(play))
    });
    failure.into_inner().map_or(Ok(result), Err)
}
