use modnim_facade::solve::{Wanted, solve};

use crate::exit::Exit;
use crate::run::{Flags, RulesFile};
use crate::terminal::{note, say};

const EXAMPLES: &str = "\
Examples:
  modnim solve 'Γ(2,3;20)' --grundy
  modnim solve 'modular_nim(4; 3,5,6)' --line
  modnim solve 'wythoff(5,9) + octal(0.77; 12)'
  modnim solve 'Γ(2,3;13)' --format svg > game.svg";

/// Solve one game: its outcome and its winning moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game, such as 'Γ(2,3;20)', 'kotzig(2,3;20)' or 'wythoff(5,9)'; `modnim rules` lists them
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
    #[command(flatten)]
    rules: RulesFile,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Svg,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let (flags, rules) = (flags.unsharded()?, arguments.rules.read()?);
    let wanted = Wanted {
        grundy: arguments.grundy,
        line: arguments.line,
        picture: arguments.format == Format::Svg,
    };
    let solved = flags.with_session(|session| {
        session.use_rules(rules);
        Ok(solve(session, &arguments.game, wanted)?)
    })?;
    match arguments.format {
        Format::Json => say(solved.json())?,
        Format::Text if solved.game().is_some() => say(&solved)?,
        Format::Svg if let Some(picture) = solved.svg() => say(picture.trim_end())?,
        Format::Text | Format::Svg => {
            note(format_args!(
                "undecided: {}",
                solved.why_undecided().unwrap_or_default()
            ));
        }
    }
    Ok(solved.status())
}
