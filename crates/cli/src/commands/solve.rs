use modnim_conjecture::{Game, Move, Solution};
use modnim_report::json;
use modnim_solver::Outcome;

use crate::exit::{Exit, Status};
use crate::run::{Flags, Format};
use crate::terminal::{note, say};

/// Solve one game: its outcome and its winning moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim solve 'Γ(2,3;20)' --grundy")]
pub struct Arguments {
    /// A game, such as 'Γ(2,3;20)', 'kotzig(2,3;20)' or 'modular_nim(3; 4,4)'
    game: String,
    /// Give its Grundy value too
    #[arg(long)]
    grundy: bool,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let solved =
        flags
            .unsharded()?
            .with_session(|session| match session.game(&arguments.game)? {
                Ok(game) => Ok(Ok((session.solve(&game, arguments.grundy)?, game))),
                Err(why) => Ok(Err(why)),
            })?;
    let (solution, game) = match solved {
        Ok(solved) => solved,
        Err(why) => {
            note(format_args!("undecided: {why}"));
            return Ok(Status::Undecided);
        }
    };
    match arguments.format {
        Format::Text => say(in_words(&game, &solution))?,
        Format::Json => say(json::solution(&game, &solution))?,
    }
    Ok(if solution.winning_moves.is_ok() {
        Status::Success
    } else {
        Status::Undecided
    })
}

fn in_words(game: &Game, solution: &Solution) -> String {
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
        Ok(moves) => format!(
            "winning moves: {}",
            moves.iter().map(written).collect::<Vec<_>>().join(", ")
        ),
        Err(why) => format!("winning moves: undecided, {why}"),
    });
    lines.join("\n")
}
