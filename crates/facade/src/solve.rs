//! One game: its outcome, its winning moves, and perhaps a game of best play.

use std::fmt;

use modnim_conjecture::{Diagnostic, Game, Move, Position, Session, Solution};
use modnim_report::json;
use modnim_solver::{Outcome, Undecided};
use serde_json::{Value, json};

use crate::Status;
use crate::play::{BestPlay, name};

/// The most winning moves that are listed in words.
const MOST_MOVES: usize = 20;

/// What to find besides the outcome and the winning moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// The Grundy value.
    pub grundy: bool,
    /// A game of best play.
    pub line: bool,
    /// A picture of that game. A game that has none is refused.
    pub picture: bool,
}

/// What was found of a game. It prints in words.
pub struct Solved {
    typed: String,
    /// The error is a limit that was reached before there was a game.
    found: Result<(Game, Solution), Undecided>,
    /// If it was asked for.
    line: Option<Result<BestPlay, Undecided>>,
}

/// Solves the game that the expression `typed` stands for, under the session's rules.
pub fn solve(session: &mut Session, typed: &str, wanted: Wanted) -> Result<Solved, Diagnostic> {
    let (found, line) = match session.game(typed)? {
        Ok(game) => {
            if wanted.picture && !matches!(game.position(), Position::Kotzig(_)) {
                let hint =
                    "`--line` prints the moves, and `modnim table --format svg` draws P-positions";
                return Err(
                    Diagnostic::new("only a game of Kotzig's Nim can be drawn").with_hint(hint)
                );
            }
            let solution = session.solve(&game, wanted.grundy)?;
            let line = match solution.answer {
                _ if !(wanted.line || wanted.picture) => None,
                Ok(_) => Some(BestPlay::of(session, &game)?),
                Err(why) => Some(Err(why)),
            };
            (Ok((game, solution)), line)
        }
        Err(why) => (Err(why), None),
    };
    let typed = typed.to_owned();
    Ok(Solved { typed, found, line })
}

impl Solved {
    /// The game, unless a limit was reached in making it.
    pub fn game(&self) -> Option<&Game> {
        self.found.as_ref().ok().map(|(game, _)| game)
    }

    /// Why something that was asked for is missing.
    pub fn why_undecided(&self) -> Option<String> {
        match (&self.found, &self.line) {
            (Ok((_, solution)), _) if let Some(why) = solution.why_undecided() => Some(why),
            (Err(why), _) | (_, Some(Err(why))) => Some(why.to_string()),
            _ => None,
        }
    }

    /// Whether all that was asked for was found.
    pub fn status(&self) -> Status {
        self.why_undecided()
            .map_or(Status::Success, |_| Status::Undecided)
    }

    /// The picture of its game of best play, if there is one.
    pub fn svg(&self) -> Option<String> {
        (self.line.as_ref()?.as_ref().ok()?).svg(&self.game()?.to_string())
    }

    /// The object that `docs/commands.md` describes.
    pub fn json(&self) -> Value {
        let mut object = match &self.found {
            Ok((game, solution)) => json::solution(game, solution),
            Err(_) => json!({ "game": self.typed, "outcome": null, "winning_moves": null }),
        };
        if let Some(line) = &self.line {
            object["line"] = line.as_ref().map_or(Value::Null, BestPlay::json);
        }
        if let Some(why) = self.why_undecided() {
            object["reason"] = why.into();
        }
        object
    }
}

impl fmt::Display for Solved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = self.why_undecided().unwrap_or_default();
        let Ok((game, solution)) = &self.found else {
            return write!(f, "undecided: {why}");
        };
        let game = name(game, &self.typed);
        let Ok(answer) = solution.answer else {
            return write!(f, "{game} is undecided: {why}");
        };
        let winner = match answer.outcome() {
            Outcome::P => "second",
            Outcome::N => "first",
        };
        writeln!(
            f,
            "{game} is {}: the {winner} player wins",
            answer.outcome()
        )?;
        if let Some(value) = answer.grundy() {
            writeln!(f, "Grundy value: {value}")?;
        }
        match &solution.winning_moves {
            Ok(moves) => write!(f, "winning moves: {}", in_words(moves))?,
            Err(_) => write!(f, "winning moves: undecided, {why}")?,
        }
        match &self.line {
            Some(Ok(line)) => write!(f, "\n\n{line}"),
            Some(Err(why)) => write!(f, "\n\na game of best play: undecided, {why}"),
            None => Ok(()),
        }
    }
}

fn in_words(moves: &[Move]) -> String {
    if moves.is_empty() {
        return "none".to_owned();
    }
    let mut listed = Vec::from_iter(moves.iter().take(MOST_MOVES).map(Move::to_string));
    if let rest @ 1.. = moves.len() - listed.len() {
        listed.push(format!("and {rest} more (`--format json` lists all)"));
    }
    listed.join(", ")
}
