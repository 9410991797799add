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

    match (checked, arguments.format) {
        (Ok(theorem), Format::Text) => say(format_args!("{theorem}\n{}", periodicity(&theorem)))?,
        (Ok(theorem), Format::Json) => say(json::theorem(Some(&theorem), None))?,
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
    Ok(Status::Success)
}

pub fn periodicity(theorem: &Theorem) -> String {
    format!(
        "The least period is {}, from {} on.",
        theorem.period(),
        theorem.start()
    )
}
