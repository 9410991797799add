mod print;

use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic};
pub use modnim_facade::verify as gather;
use modnim_facade::verify::{Lock, Snapshots, check, clear_leftovers};
use modnim_report::verdict::quoted;

use crate::exit::Exit;
use crate::run::{self, Flags, Format};
use crate::{files, terminal};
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
    /// The format of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
    if arguments.accept && !uses_snapshots {
        let error = Diagnostic::new("`--accept` cannot go with `--range` or `--shard`");
        return Err(error
            .with_hint(
                "a snapshot holds the file's own range, whole: edit the file, then accept it",
            )
            .into());
    }
    let mut options = flags.options();
    options.afresh = arguments.accept;
    let gathered = gather::gather(&arguments.paths, arguments.slow, &arguments.ranges)?;
    let snapshots = match (uses_snapshots, arguments.accept) {
        (false, _) => Snapshots::Ignore,
        (true, false) => Snapshots::Compare,
        (true, true) => Snapshots::Accept,
    };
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
