mod certificates;
mod print;

use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic};
use modnim_facade::verify::{Lock, Snapshots, check, clear_leftovers, gather};
use modnim_report::verdict::quoted;

use crate::exit::Exit;
use crate::run::{self, Flags};
use crate::{files, terminal};
use certificates::Certificates;
use print::Printer;

/// Check conjecture files, and compare their snapshots
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim verify conjectures/kotzig/my-claim.toml --range n=4..200"
)]
pub struct Arguments {
    /// Files or folders [default: conjectures/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the snapshots of these files, where the verdict is the expected one
    #[arg(long)]
    accept: bool,
    /// List every counterexample in the table
    #[arg(long)]
    all: bool,
    /// Also check the files that say `slow = true`
    #[arg(long)]
    slow: bool,
    /// Replace a parameter's range for this run. No snapshot is read or written
    #[arg(long = "range", value_name = "NAME=RANGE", value_parser = run::range)]
    ranges: Vec<(String, String)>,
    /// Write the certificate of each proved file here: DIR/x/y.jsonl for conjectures/x/y.toml
    #[arg(long, value_name = "DIR", conflicts_with_all = ["ranges"])]
    certificates: Option<PathBuf>,
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A verdict for each file, and a summary
    #[default]
    Text,
    /// An object for each file
    Json,
    /// A document for pdflatex, with a theorem for each proved file
    Latex,
}

/// The command that writes the snapshot of `file`.
pub fn accept_command(file: &Path) -> String {
    let program = std::env::var("MODNIM_COMMAND").unwrap_or_else(|_| "modnim".to_owned());
    format!(
        "{program} verify --accept {}",
        quoted(&file.display().to_string())
    )
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let uses_snapshots = arguments.ranges.is_empty() && flags.shard.is_none();
    let snapshots = Snapshots::of(arguments.accept, uses_snapshots)?;
    let mut options = flags.options();
    options.afresh = arguments.accept;
    let gathered = gather(&arguments.paths, arguments.slow, &arguments.ranges)?;
    let mut certificates = None;
    if let Some(folder) = &arguments.certificates {
        flags
            .unsharded()
            .map_err(|_| Diagnostic::new("a shard proves nothing, so it has no certificates"))?;
        certificates = Some(Certificates::new(folder, &gathered)?);
    }
    let mut printer = Printer::new(arguments.format);

    run::with_session(options, |session| {
        terminal::start_bar("proofs");
        session.prepare(
            gathered
                .files
                .iter()
                .filter_map(|(_, loaded)| loaded.as_ref().ok()),
        );
        for (path, loaded) in &gathered.files {
            terminal::start_bar(&files::printable(path));
            // There may be millions, so they are kept as they will be printed.
            let mut all = arguments.all.then(String::new);
            let checked = loaded
                .as_ref()
                .map_err(Diagnostic::clone)
                .and_then(|conjecture| {
                    let checked = check(session, path, conjecture, snapshots, &mut |point| {
                        if let Some(all) = &mut all {
                            print::list_point(all, arguments.format, conjecture, point);
                        }
                    })?;
                    if let Some(certificates) = &certificates {
                        certificates.write(path, &checked.report)?;
                    }
                    Ok((conjecture, checked))
                });
            match checked {
                Ok((conjecture, checked)) => {
                    printer.checked(path, conjecture, &checked, all.as_deref())?
                }
                Err(error) => printer.error(path, &error)?,
            }
        }
        Ok(())
    })?;
    if uses_snapshots {
        for path in &gathered.slow {
            let conjecture = Conjecture::read(path)?;
            let lock = Lock::of_the_statement(path, &conjecture);
            if lock.is_broken() {
                printer.stale(path, &conjecture, &lock)?;
            }
        }
        for orphan in &gathered.orphans {
            printer.orphan(orphan)?;
        }
        clear_leftovers(&gathered);
    }
    Ok(printer.finish(&gathered.slow)?)
}
