use std::io::Read;
use std::path::PathBuf;

use modnim_checker::{CheckError, Limits, Theorem, check};
use modnim_conjecture::Diagnostic;
use modnim_report::json;

use crate::exit::{Exit, Status};
use crate::run::{Flags, Format};
use crate::terminal::{self, note, say};

/// Check a certificate, and print what it proves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim check-proof steps-3-5.jsonl")]
pub struct Arguments {
    /// A file that `modnim prove --certificate` wrote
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
    let checked = if text.len() < room {
        check(&text, &limits)
    } else {
        Err(CheckError::OutOfMemory)
    };

    let gap = checked
        .as_ref()
        .is_ok_and(has_gap)
        .then_some("the certificate leaves some values open");
    match (checked, arguments.format) {
        (Ok(theorem), Format::Text) => say(format_args!("{theorem}\n{}", periodicity(&theorem)))?,
        (Ok(theorem), Format::Json) => say(json::theorem(Some(&theorem), gap))?,
        (Err(why @ (CheckError::Stopped | CheckError::OutOfMemory)), _) => {
            note(format_args!(
                "undecided: {}",
                budget
                    .check()
                    .map_or_else(|why| why.to_string(), |()| why.to_string())
            ));
            return Ok(Status::Undecided);
        }
        (Err(error), _) => {
            terminal::error(&Diagnostic::new(format!("{name}: {error}")));
            return Ok(if matches!(error, CheckError::Wrong { .. }) {
                Status::Unexpected
            } else {
                Status::BadInput
            });
        }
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

pub fn periodicity(theorem: &Theorem) -> String {
    format!(
        "The least period is {}, from {} on.",
        theorem.period(),
        theorem.start()
    )
}
