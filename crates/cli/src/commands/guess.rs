use std::path::Path;
use std::time::Duration;

use modnim_conjecture::{Conjecture, Engine};
use modnim_guess::{Guess, Patience, guess};
use modnim_report::verdict::{extent, hindrance};

use crate::exit::{Exit, Status};
use crate::files;
use crate::run::{self, Flags};
use crate::terminal::{note, say};

/// Print a conjecture file that fits a table: its period, and its exceptions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim guess 'Γ(1,4;n)' --range n=1..100 > conjectures/steps-1-4.toml"
)]
pub struct Arguments {
    /// A game, such as 'Γ(1,a;n)', a number, such as 'p_count(m, 2)', or a conjecture file
    #[arg(value_name = "EXPR")]
    expression: String,
    /// A parameter and its values, such as n=1..100. The pattern runs along the last one given
    #[arg(long = "range", value_name = "NAME=RANGE", value_parser = run::range)]
    ranges: Vec<(String, String)>,
    /// Leave out the points where this is false
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    hypothesis: Option<String>,
    /// Describe the Grundy values, and not the outcomes
    #[arg(long)]
    grundy: bool,
    /// How long to try for the proof of one row; 0s only fits the table
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = humantime::parse_duration)]
    proof_time: Duration,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let hypothesis = arguments.hypothesis.as_deref();
    let path = Path::new(&arguments.expression);
    let mut table = match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => {
            Conjecture::table_of_file(&files::locate(path), &arguments.ranges, hypothesis)?
        }
        _ => Conjecture::table(&arguments.expression, &arguments.ranges, hypothesis)?,
    };
    if arguments.grundy {
        table = table.with_grundy_values()?;
    }
    let options = flags.unsharded()?.options();
    let mut patience = Patience::default();
    patience.proof = match options.engine {
        Engine::Auto => arguments.proof_time,
        _ => Duration::ZERO,
    };
    // The rest of the time is for verifying the file.
    if let Some(timeout) = flags.timeout {
        (patience.table, patience.proofs) = (timeout / 2, timeout / 4);
    }
    let Guess {
        file,
        misses,
        unfinished,
        obstacle,
        ..
    } = run::with_session(options, |session| Ok(guess(session, &table, patience)?))?;

    if let Some(file) = &file {
        say(file.text.trim_end())?;
        note(format_args!(
            "{} {}",
            file.report.verdict,
            match extent(&file.conjecture, &file.report) {
                extent if extent.starts_with("for all") => extent,
                extent => format!("for {extent}"),
            }
        ));
    }
    unfinished
        .iter()
        .for_each(|line| note(format_args!("{line}; `--proof-time` allows more time")));
    if let Some(obstacle) = &obstacle {
        note(format_args!(
            "{}; a row is read up to its first undecided point",
            hindrance(&table, obstacle)
        ));
    }
    misses.iter().for_each(note);
    if file.is_none() && obstacle.is_none() {
        note(
            "a pattern must fill more than half of the range, with three periods or more: a longer range may show one",
        );
    }
    Ok(match (file, &misses[..], obstacle) {
        (Some(_), [], None) => Status::Success,
        _ => Status::Undecided,
    })
}
