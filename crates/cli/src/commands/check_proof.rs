use std::io::Read;
use std::path::PathBuf;

use modnim_checker::{Certified, CheckError, Checker, Limits, Refusal, Theorem, check, version};
use modnim_conjecture::Diagnostic;
use modnim_facade::prove::periodicity;
use modnim_report::json;
use serde_json::json;

use crate::exit::{Exit, Status};
use crate::run::{Flags, Format};
use crate::terminal::{self, note, say};

/// Check a certificate, and print what it proves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim check-proof steps-3-5.jsonl")]
pub struct Arguments {
    /// A file that `modnim prove --certificate` or `modnim verify --certificates` wrote
    file: PathBuf,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let (budget, name) = (flags.unsharded()?.budget(), arguments.file.display());
    // Reading may hold the text twice for a moment.
    let (room, mut text) = (budget.memory_left() / 2, String::new());
    std::fs::File::open(&arguments.file)
        .and_then(|file| file.take(room as u64).read_to_string(&mut text))
        .map_err(|error| {
            Diagnostic::new(format!("cannot read {name} as a certificate: {error}"))
        })?;
    let limits = Limits {
        memory: budget.memory_left() - text.len(),
        stop: &|| budget.check().is_err(),
    };
    let checked = match (text.len() < room).then(|| version(&text, &limits)) {
        None => Err(CheckError::OutOfMemory.into()),
        Some(Ok(2)) => Checker::default()
            .check_claims(&text, &limits)
            .map(Checked::Claims),
        Some(_) => check(&text, &limits)
            .map(|it| Checked::Theorem(it.into()))
            .map_err(Refusal::from),
    };
    match checked {
        Ok(Checked::Theorem(theorem)) => print_theorem(&theorem, arguments.format),
        Ok(Checked::Claims(claims)) => {
            for (place, claim) in claims.iter().enumerate() {
                match arguments.format {
                    Format::Json => {
                        say(json!({ "verdict": "proved", "statement": claim.to_string() }))?
                    }
                    Format::Text => say(format_args!(
                        "{}{claim}",
                        if place == 0 { "" } else { "\n" }
                    ))?,
                }
            }
            Ok(Status::Success)
        }
        Err(Refusal::Check(why @ (CheckError::Stopped | CheckError::OutOfMemory))) => {
            let why = (budget.check()).map_or_else(|why| why.to_string(), |()| why.to_string());
            note(format_args!("undecided: {why}"));
            Ok(Status::Undecided)
        }
        Err(refusal) => {
            terminal::error(&Diagnostic::new(format!("{name}: {refusal}")));
            Ok(match refusal {
                Refusal::Check(error) if !matches!(error, CheckError::Wrong { .. }) => {
                    Status::BadInput
                }
                _ => Status::Unexpected,
            })
        }
    }
}

/// What a certificate of version 1 proves, or one of version 2.
enum Checked {
    Theorem(Box<Theorem>),
    Claims(Vec<Certified>),
}

fn print_theorem(theorem: &Theorem, format: Format) -> Exit {
    let gap = has_gap(theorem).then_some("the certificate leaves some values open");
    match format {
        Format::Text => say(format_args!("{theorem}\n{}", periodicity(theorem)))?,
        Format::Json => say(json::theorem(Some(theorem), gap))?,
    }
    if let Some(gap) = gap {
        note(format_args!("undecided: {gap}"));
        return Ok(Status::Undecided);
    }
    Ok(Status::Success)
}

fn has_gap(theorem: &Theorem) -> bool {
    let end = theorem
        .start()
        .saturating_add_unsigned(theorem.period() - 1);
    (theorem.from()..=end).any(|t| theorem.value(t).is_none())
}
