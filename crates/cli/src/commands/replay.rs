use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Counterexample, Diagnostic, Report};
use modnim_report::verdict::{extent, hindrance, quoted};
use modnim_report::{picture, strategy};

use crate::exit::{Exit, Status};
use crate::files;
use crate::run::{self, Flags};
use crate::terminal::{note, say};

/// Show or draw the first game that beats a file's strategy
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim replay my-strategy.toml --range n=13 --format svg > loss.svg"
)]
pub struct Arguments {
    /// A conjecture file with a [strategy]
    file: PathBuf,
    /// Replace a parameter's range, to choose the game
    #[arg(long = "range", value_name = "NAME=RANGE", value_parser = run::range)]
    ranges: Vec<(String, String)>,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Svg,
}

/// The line that tells how to draw the losing game of `report`, if it has one.
pub fn advice(file: &Path, conjecture: &Conjecture, report: &Report) -> Option<String> {
    let counterexample = report.counterexample.as_ref()?;
    counterexample.refutation.as_ref()?;
    let ranges = conjecture.statement().ranges.iter();
    let pinned = ranges.zip(&counterexample.point).map(|((name, _), value)| {
        let range = match value.integer() {
            Some(_) => format!("{name}={value}"),
            None => quoted(&format!("{name}=[{value}]")),
        };
        format!(" --range {range}")
    });
    Some(format!(
        "  modnim replay {}{} --format svg > loss.svg",
        quoted(&file.display().to_string()),
        pinned.collect::<String>()
    ))
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let conjecture = claim_that_it_wins(arguments)?;
    let report = flags.unsharded()?.with_session(|session| {
        Ok(session.tabulate(&conjecture, |row| match row.fails {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?)
    })?;
    match (&report.counterexample, &report.obstacle) {
        (
            Some(Counterexample {
                point,
                game: Some(game),
                refutation: Some(refutation),
                ..
            }),
            _,
        ) => {
            let shown = match (arguments.format, conjecture.describe(point)) {
                (Format::Svg, _) => picture::losing_game(refutation, &game.to_string()),
                (Format::Text, point) => {
                    let colon = if point.is_empty() { "" } else { ": " };
                    let moves = strategy::losing_game(refutation);
                    format!("{point}{colon}{game}\n{moves}")
                }
            };
            say(shown.trim_end())?;
            Ok(Status::Success)
        }
        (_, Some(obstacle)) => {
            note(hindrance(&conjecture, obstacle));
            Ok(Status::Undecided)
        }
        (_, None) => {
            let extent = extent(&conjecture, &report);
            note(format_args!("no game beats the strategy ({extent})"));
            Ok(Status::Unexpected)
        }
    }
}

/// The file with the ranges that were asked for, and the claim `wins` in place of its own.
fn claim_that_it_wins(arguments: &Arguments) -> Result<Conjecture, Diagnostic> {
    let mut conjecture = Conjecture::read(&files::locate(&arguments.file))?;
    let file = arguments.file.display();
    if conjecture.statement().strategy.is_none() {
        return Err(Diagnostic::new(format!("{file} has no `[strategy]`"))
            .with_hint("`modnim solve GAME --line` shows a game of best play"));
    }
    let mut statement = conjecture.statement().clone();
    // Only a conjecture that was read from the file can show the line of an error.
    if statement.prove.take().is_some() || statement.claim.as_deref() != Some("wins") {
        statement.claim = Some("wins".to_owned());
        conjecture = Conjecture::new(statement)?;
    }
    for (name, range) in &arguments.ranges {
        let ranges = &conjecture.statement().ranges;
        if ranges.iter().all(|(known, _)| known != name) {
            return Err(Diagnostic::new(format!("{file} has no range for `{name}`"))
                .with_hint("`--range` replaces a line of `[range]`"));
        }
        conjecture = conjecture.with_range(name, range)?;
    }
    Ok(conjecture)
}
