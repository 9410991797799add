use std::io;

use modnim_conjecture::{Game, Session};
use modnim_report::play::Match;
use modnim_solver::Undecided;
use modnim_solver::strategy::Side;

use crate::adviser::{Board, Solvable, advise, name};
use crate::exit::{Exit, Status};
use crate::run::Flags;
use crate::terminal::{self, note, say};

/// Longer lines are hard to read, however wide the terminal is.
const WIDEST: usize = 100;

/// Play a game against perfect play, with hints and undo
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim play 'Γ(2,3;13)' --player second")]
pub struct Arguments {
    /// A game, such as 'Γ(2,3;20)', 'kotzig(2,3;20)' or 'modular_nim(3; 4,4)'
    game: String,
    /// The side that you take
    #[arg(long, value_enum, default_value_t)]
    player: Player,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Player {
    #[default]
    First,
    Second,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    // With no progress bar and no handler, the prompt stays in view and Ctrl-C leaves at once.
    let mut session = Session::new(flags.unsharded()?.options())?;
    let person = match arguments.player {
        Player::First => Side::First,
        Player::Second => Side::Second,
    };
    let start = session.game(&arguments.game)?;
    if let Ok(game) = &start {
        say(name(game, &arguments.game))?;
    }
    let end = match start.and_then(|game| Ok((Board::of(&game)?, game))) {
        Ok((Board::Cycle(start), game)) => play(&mut session, &game, start, person)?,
        Ok((Board::Heaps(start), game)) => play(&mut session, &game, start, person)?,
        Err(why) => Err(why),
    };
    session.finish()?;
    Ok(match end {
        Ok(()) => Status::Success,
        Err(why) => {
            note(format_args!("undecided: {why}"));
            Status::Undecided
        }
    })
}

fn play<P: Solvable>(
    session: &mut Session,
    game: &Game,
    start: P,
    person: Side,
) -> Exit<Result<(), Undecided>> {
    Ok(advise(session, game, |winning_option| {
        let terms = Match {
            start,
            convention: game.convention(),
            person,
            width: terminal::width().min(WIDEST),
            winning_option,
        };
        terms.play(&mut io::stdin().lock(), &mut io::stdout())
    })??)
}
