use modnim_conjecture::{Diagnostic, Game, Move, Position, Session, Solution};
use modnim_report::line::Line;
use modnim_report::position::Cycle;
use modnim_report::{json, picture};
use modnim_solver::{HeapGame, Outcome, Undecided};
use serde_json::{Value, json};

use crate::adviser::{Board, Solvable, advise, name};
use crate::exit::{Exit, Status};
use crate::run::Flags;
use crate::terminal::{note, say};

const EXAMPLES: &str = "\
Examples:
  modnim solve 'Γ(2,3;20)' --grundy
  modnim solve 'modular_nim(4; 3,5,6)' --line
  modnim solve 'Γ(2,3;13)' --format svg > game.svg";

/// The most winning moves that are listed in words.
const MOST_MOVES: usize = 20;

/// Solve one game: its outcome and its winning moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game, such as 'Γ(2,3;20)', 'kotzig(2,3;20)' or 'modular_nim(3; 4,4)'
    game: String,
    /// Give its Grundy value too
    #[arg(long)]
    grundy: bool,
    /// Show a game of best play too
    #[arg(long)]
    line: bool,
    /// The format of the output; svg draws a game of best play on the cycle
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Svg,
}

/// A game of best play.
enum Played {
    Cycle(Line<Cycle>),
    Heaps(Line<HeapGame>),
}

struct Solved {
    game: Game,
    solution: Solution,
    /// If it was asked for.
    line: Option<Result<Played, Undecided>>,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let flags = flags.unsharded()?;
    let solved = flags.with_session(|session| Ok(solve(session, arguments)?))?;
    match (&solved, arguments.format) {
        (Ok(solved), Format::Text) => say(solved.text(&arguments.game))?,
        (Ok(solved), Format::Json) => say(solved.json())?,
        (Ok(solved), Format::Svg) => match &solved.line {
            Some(Ok(Played::Cycle(line))) => {
                say(picture::line(line, &solved.game.to_string()).trim_end())?;
            }
            Some(Err(why)) => note(format_args!("undecided: {why}")),
            _ => unreachable!("a picture is of a line on a cycle"),
        },
        (Err(why), Format::Json) => say(json!({
            "game": arguments.game,
            "outcome": null,
            "winning_moves": null,
            "reason": why.to_string(),
        }))?,
        (Err(why), _) => note(format_args!("undecided: {why}")),
    }
    let is_whole = |solved: Solved| {
        solved.solution.winning_moves.is_ok() && !matches!(solved.line, Some(Err(_)))
    };
    Ok(match solved.is_ok_and(is_whole) {
        true => Status::Success,
        false => Status::Undecided,
    })
}

fn solve(
    session: &mut Session,
    arguments: &Arguments,
) -> Result<Result<Solved, Undecided>, Diagnostic> {
    let game = match session.game(&arguments.game)? {
        Ok(game) => game,
        Err(why) => return Ok(Err(why)),
    };
    let draws = arguments.format == Format::Svg;
    if draws && !matches!(game.position(), Position::Kotzig(_)) {
        return Err(
            Diagnostic::new("only a game of Kotzig's Nim can be drawn").with_hint(
                "`--line` prints the moves, and `modnim table --format svg` draws P-positions",
            ),
        );
    }
    let solution = session.solve(&game, arguments.grundy)?;
    let line = match solution.answer.and_then(|_| Board::of(&game)) {
        _ if !(arguments.line || draws) => None,
        Ok(Board::Cycle(start)) => Some(best_line(session, &game, start)?.map(Played::Cycle)),
        Ok(Board::Heaps(start)) => Some(best_line(session, &game, start)?.map(Played::Heaps)),
        Err(why) => Some(Err(why)),
    };
    Ok(Ok(Solved {
        game,
        solution,
        line,
    }))
}

fn best_line<P: Solvable>(
    session: &mut Session,
    game: &Game,
    start: P,
) -> Result<Result<Line<P>, Undecided>, Diagnostic> {
    advise(session, game, |winning_option| {
        Line::best(start, game.convention(), winning_option)
    })
}

impl Solved {
    fn text(&self, typed: &str) -> String {
        let words = in_words(&name(&self.game, typed), &self.solution);
        let line = match &self.line {
            Some(Ok(Played::Cycle(line))) => line.to_string(),
            Some(Ok(Played::Heaps(line))) => line.to_string(),
            Some(Err(why)) if self.solution.answer.is_ok() => {
                format!("a game of best play: undecided, {why}")
            }
            _ => return words,
        };
        format!("{words}\n\n{}", line.trim_end())
    }

    fn json(&self) -> Value {
        let mut object = json::solution(&self.game, &self.solution);
        let Some(line) = &self.line else {
            return object;
        };
        object["line"] = match line {
            Ok(Played::Cycle(line)) => (line.positions().windows(2))
                .map(|pair| pair[0].step_to(&pair[1]))
                .collect(),
            Ok(Played::Heaps(line)) => line.positions()[1..].iter().map(HeapGame::heaps).collect(),
            Err(_) => Value::Null,
        };
        if let Err(why) = line {
            object["reason"] = why.to_string().into();
        }
        object
    }
}

fn in_words(game: &str, solution: &Solution) -> String {
    let answer = match solution.answer {
        Ok(answer) => answer,
        Err(why) => return format!("{game} is undecided: {why}"),
    };
    let winner = if answer.outcome() == Outcome::P {
        "second"
    } else {
        "first"
    };
    let mut lines = vec![format!(
        "{game} is {}: the {winner} player wins",
        answer.outcome()
    )];
    lines.extend(
        answer
            .grundy()
            .map(|value| format!("Grundy value: {value}")),
    );
    let written = |winning: &Move| match winning {
        Move::Step(step) => format!("step {step}"),
        Move::Heaps(heaps) => format!("to {heaps:?}"),
        other => format!("{other:?}"),
    };
    lines.push(match &solution.winning_moves {
        Ok(moves) if moves.is_empty() => "winning moves: none".to_owned(),
        Ok(moves) => {
            let mut listed: Vec<_> = moves.iter().take(MOST_MOVES).map(written).collect();
            if let rest @ 1.. = moves.len() - listed.len() {
                listed.push(format!("and {rest} more (`--format json` lists all)"));
            }
            format!("winning moves: {}", listed.join(", "))
        }
        Err(why) => format!("winning moves: undecided, {why}"),
    });
    lines.join("\n")
}
