//! Perfect play, worked out by a session: a game of best play, or a match against a person.

use std::cell::{OnceCell, RefCell};
use std::fmt;
use std::io::{self, BufRead, Write};

use modnim_conjecture::{Diagnostic, Game, Move, Position, Session};
use modnim_report::line::{Line, WinningOption};
use modnim_report::listed::Listed;
use modnim_report::picture;
use modnim_report::play::Match;
use modnim_report::position::{self, Cycle};
use modnim_report::verdict::one_line;
use modnim_solver::strategy::Side;
use modnim_solver::{HeapGame, HeapRules, Undecided};
use serde_json::Value;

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
enum Board {
    Cycle(Cycle),
    Heaps(HeapGame),
    /// Any game that has no board of its own.
    Listed(Listed),
}

impl Board {
    fn of(game: &Game) -> Result<Board, Undecided> {
        match game.position().clone() {
            Position::Kotzig(start) => Cycle::new(start, game.written_steps()).map(Board::Cycle),
            Position::Heaps(start) => Ok(Board::Heaps(start)),
            start => Ok(Board::Listed(Listed::new(start))),
        }
    }
}

/// A position that can be shown, and that a session can solve.
trait Solvable: position::Position {
    fn to_position(&self) -> Result<Position, Undecided>;

    /// The position after a move, if it is a move of this game.
    fn after(&self, chosen: &Move) -> Option<Self>;

    /// The move to the option `next`, as `winning_moves` has it in JSON.
    fn json(&self, next: &Self) -> Value;
}

impl Solvable for Cycle {
    fn to_position(&self) -> Result<Position, Undecided> {
        Ok(Position::Kotzig(self.position().clone()))
    }

    fn after(&self, chosen: &Move) -> Option<Self> {
        (self.options()).find_map(|(step, next)| (Move::Step(step) == *chosen).then_some(next))
    }

    fn json(&self, next: &Self) -> Value {
        self.step_to(next).into()
    }
}

impl Solvable for HeapGame {
    fn to_position(&self) -> Result<Position, Undecided> {
        Ok(Position::Heaps(self.clone()))
    }

    fn after(&self, chosen: &Move) -> Option<Self> {
        let Move::Heaps(left) = chosen else {
            return None;
        };
        HeapGame::new(self.rules().clone(), left.iter().copied()).ok()
    }

    fn json(&self, next: &Self) -> Value {
        next.heaps().into()
    }
}

impl Solvable for Listed {
    fn to_position(&self) -> Result<Position, Undecided> {
        self.options().map(|_| self.position().clone())
    }

    fn after(&self, chosen: &Move) -> Option<Self> {
        let mut options = self.options().ok()?.iter();
        let next = options.find(|option| Move::To(option.to_string()) == *chosen);
        next.cloned().map(Listed::new)
    }

    fn json(&self, next: &Self) -> Value {
        next.position().to_string().into()
    }
}

/// Does `work` with a way to find a winning move in any position of `game`.
fn advise<P: Solvable, T>(
    session: &mut Session,
    game: &Game,
    work: impl FnOnce(&WinningOption<P>) -> T,
) -> Result<T, Diagnostic> {
    let (session, failure) = (RefCell::new(session), OnceCell::new());
    let result = work(&|position: &P| {
        let game = game.with_position(position.to_position()?);
        let solution = session.borrow_mut().solve(&game, false).map_err(|error| {
            failure.get_or_init(|| error);
            Undecided::Interrupted
        })?;
        let play = |winning| position.after(winning).expect("a winning move is legal");
        Ok(solution.winning_moves?.first().map(play))
    });
    failure.into_inner().map_or(Ok(result), Err)
}

/// A game of best play. It prints as a table of moves.
pub struct BestPlay {
    table: String,
    moves: Value,
    on_a_cycle: Option<Line<Cycle>>,
}

impl BestPlay {
    /// Plays `game`, which has been solved, to its end.
    pub fn of(session: &mut Session, game: &Game) -> Result<Result<Self, Undecided>, Diagnostic> {
        match Board::of(game) {
            Ok(Board::Cycle(start)) => BestPlay::from(session, game, start, Some),
            Ok(Board::Heaps(start)) => BestPlay::from(session, game, start, |_| None),
            Ok(Board::Listed(start)) => BestPlay::from(session, game, start, |_| None),
            Err(why) => Ok(Err(why)),
        }
    }

    fn from<P: Solvable>(
        session: &mut Session,
        game: &Game,
        start: P,
        on_a_cycle: fn(Line<P>) -> Option<Line<Cycle>>,
    ) -> Result<Result<Self, Undecided>, Diagnostic> {
        let line = advise(session, game, |winning_option| {
            Line::best(start, game.convention(), winning_option)
        })?;
        Ok(line.map(|line| BestPlay {
            table: line.to_string(),
            moves: (line.positions().windows(2))
                .map(|pair| pair[0].json(&pair[1]))
                .collect(),
            on_a_cycle: on_a_cycle(line),
        }))
    }

    /// Its moves.
    pub fn json(&self) -> Value {
        self.moves.clone()
    }

    /// Its picture, if it is played on a cycle.
    pub fn svg(&self, title: &str) -> Option<String> {
        (self.on_a_cycle.as_ref()).map(|line| picture::line(line, title))
    }
}

impl fmt::Display for BestPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.table.trim_end())
    }
}

/// Where a person sits down to play.
pub struct Seat<'s> {
    /// The side that they start with.
    pub side: Side,
    /// The columns that a line may fill.
    pub width: usize,
    /// What they type.
    pub input: &'s mut dyn BufRead,
    /// What they see.
    pub output: &'s mut dyn Write,
}

/// How a match ended: by the person's leaving, or for the reason why the computer could not go on.
type Ending = io::Result<Result<(), String>>;

impl Seat<'_> {
    /// Plays `game` against the person until they leave.
    pub fn play(self, session: &mut Session, game: &Game) -> Result<Ending, Diagnostic> {
        match Board::of(game) {
            Ok(Board::Cycle(start)) => self.play_from(session, game, start),
            Ok(Board::Heaps(start)) => self.play_from(session, game, start),
            Ok(Board::Listed(start)) => {
                // A slip in the rules should show before the first move.
                let solution = session.solve(game, false)?;
                match solution.why_undecided() {
                    Some(why) => Ok(Ok(Err(why))),
                    None => self.play_from(session, game, start),
                }
            }
            Err(why) => Ok(Ok(Err(why.to_string()))),
        }
    }

    fn play_from<P: Solvable>(
        self,
        session: &mut Session,
        game: &Game,
        start: P,
    ) -> Result<Ending, Diagnostic> {
        advise(session, game, |winning_option| {
            let terms = Match {
                start,
                convention: game.convention(),
                person: self.side,
                width: self.width,
                winning_option,
            };
            Ok((terms.play(self.input, self.output)?).map_err(|why| why.to_string()))
        })
    }
}
