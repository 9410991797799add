pub mod gather;
mod lock;
mod print;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic, Report, Session, corpus};
use modnim_report::snapshot::Recorder;
use modnim_report::verdict::quoted;

use crate::exit::{Exit, Status};
use crate::run::{self, Flags, Format};
use crate::terminal;
use lock::Lock;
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

/// What became of one file.
struct Checked {
    report: Report,
    /// With `--all`, every point of the table at which the claim is false. There may be millions,
    /// so they are kept as they will be printed.
    counterexamples: Option<String>,
    lock: Lock,
}

impl Checked {
    fn status(&self, conjecture: &Conjecture) -> Status {
        if self
            .report
            .verdict
            .contradicts(conjecture.statement().expect)
            || self.lock.is_broken()
        {
            Status::Unexpected
        } else if self.report.obstacle.is_some() {
            Status::Undecided
        } else {
            Status::Success
        }
    }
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
            terminal::start_bar(&path.display().to_string());
            let snapshot = corpus::snapshot_of(path).filter(|_| uses_snapshots);
            let checked = loaded
                .as_ref()
                .map_err(Diagnostic::clone)
                .and_then(|conjecture| {
                    Ok((
                        conjecture,
                        check(session, conjecture, snapshot.as_deref(), arguments)?,
                    ))
                });
            match checked {
                Ok((conjecture, checked)) => printer.checked(path, conjecture, &checked)?,
                Err(error) => printer.error(path, &error)?,
            }
        }
        Ok(())
    })?;
    for orphan in gathered.orphans.iter().filter(|_| uses_snapshots) {
        printer.orphan(orphan)?;
    }
    Ok(printer.finish(&gathered.slow)?)
}

fn check(
    session: &mut Session,
    conjecture: &Conjecture,
    snapshot: Option<&Path>,
    arguments: &Arguments,
) -> Result<Checked, Diagnostic> {
    let mut recorder = snapshot.map(|_| Recorder::new(conjecture));
    let mut counterexamples = arguments.all.then(String::new);
    let report = session.tabulate(conjecture, |row| {
        if let Some(recorder) = &mut recorder {
            recorder.push(row);
        }
        if let Some(counterexamples) = counterexamples.as_mut().filter(|_| row.fails) {
            print::list_point(counterexamples, arguments.format, conjecture, row.point);
        }
        ControlFlow::Continue(())
    })?;
    let lock = match snapshot.zip(recorder).filter(|_| report.obstacle.is_none()) {
        Some((path, recorder)) => {
            let is_expected = !report.verdict.contradicts(conjecture.statement().expect);
            lock::compare(
                path,
                &recorder.finish(&report),
                is_expected,
                arguments.accept,
            )?
        }
        None => Lock::Unused,
    };
    Ok(Checked {
        report,
        counterexamples,
        lock,
    })
}
