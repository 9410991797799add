use std::path::PathBuf;
use std::time::Duration;

use modnim_facade::guess::Request;

use crate::exit::Exit;
use crate::files;
use crate::run::{self, Flags, RulesFile};
use crate::terminal::{note, say};

/// Print a conjecture file that fits a table: a formula, a period with its exceptions, or a strategy
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  modnim guess 'Γ(1,4;n)' --range n=1..100 > conjectures/steps-1-4.toml\n  modnim guess 'Γ(1,3;n)' --range n=1..60 --strategy"
)]
pub struct Arguments {
    /// A game, such as 'Γ(1,a;n)', a number, such as 'p_count(m, 2)', or a conjecture file
    #[arg(value_name = "EXPR")]
    expression: String,
    /// A parameter and its values, such as n=1..100. A period runs along the last one given
    #[arg(long = "range", value_name = "NAME=RANGE", value_parser = run::range)]
    ranges: Vec<(String, String)>,
    /// Leave out the points where this is false
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    hypothesis: Option<String>,
    /// Describe the Grundy values, and not the outcomes
    #[arg(long)]
    grundy: bool,
    /// Look for a short rule that wins a game of Kotzig's Nim at every point
    #[arg(long, conflicts_with_all = ["grundy", "draw"])]
    strategy: bool,
    /// How long to try for one proof; 0s only fits the table
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = humantime::parse_duration)]
    proof_time: Duration,
    /// If there is an automaton and no formula, draw it in this file, for Graphviz
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesFile,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let request = Request {
        expression: arguments.expression.clone(),
        ranges: arguments.ranges.clone(),
        hypothesis: arguments.hypothesis.clone(),
        grundy: arguments.grundy,
        proof_time: arguments.proof_time,
        rules: arguments.rules.read()?,
    };
    let options = flags.unsharded()?.options();
    let engine = options.engine;
    let guessed = run::with_session(options, |session| {
        Ok(match arguments.strategy {
            true => request.strategy(session, engine, flags.timeout)?,
            false => request.guess(session, engine, flags.timeout)?,
        })
    })?;
    if let Some(file) = &guessed.file {
        say(file.text.trim_end())?;
    }
    guessed.notes.iter().for_each(note);
    match (&arguments.draw, &guessed.automaton) {
        (Some(path), Some(automaton)) => files::write(path, &automaton.drawing())?,
        (Some(_), None) => {
            note("nothing was drawn: an automaton is sought only where no formula is proved")
        }
        (None, _) => {}
    }
    Ok(guessed.status)
}
