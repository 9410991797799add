use std::io;

use modnim_conjecture::Session;
use modnim_facade::play::{Seat, name};
use modnim_solver::strategy::Side;

use crate::exit::{Exit, Status};
use crate::run::{Flags, RulesFile};
use crate::terminal::{self, note, say};

/// Longer lines are hard to read, however wide the terminal is.
const WIDEST: usize = 100;

/// Play a game against perfect play, with hints and undo
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim play 'Γ(2,3;13)' --player second\n  modnim play 'mine(5,9)' --rules mine.toml"
)]
pub struct Arguments {
    /// A game, such as 'Γ(2,3;20)', 'kotzig(2,3;20)' or 'wythoff(5,9)'; `modnim rules` lists them
    game: String,
    /// The side that you take
    #[arg(long, value_enum, default_value_t)]
    player: Player,
    #[command(flatten)]
    rules: RulesFile,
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
    let side = match arguments.player {
        Player::First => Side::First,
        Player::Second => Side::Second,
    };
    session.use_rules(arguments.rules.read()?);
    let end = match session.game(&arguments.game)? {
        Ok(game) => {
            say(name(&game, &arguments.game))?;
            let seat = Seat {
                side,
                width: terminal::width().min(WIDEST),
                input: &mut io::stdin().lock(),
                output: &mut io::stdout(),
            };
            seat.play(&mut session, &game)??
        }
        Err(why) => Err(why.to_string()),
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
