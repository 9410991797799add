//! Checks conjecture files, and holds the results against their snapshots.

mod gather;
mod lock;

use std::ops::ControlFlow;
use std::path::Path;

use modnim_conjecture::{Conjecture, Datum, Diagnostic, Report, Session, corpus};
use modnim_report::json;
use modnim_report::snapshot::Recorder;
use modnim_report::theorem::{Conclusion, Theorem};
use serde_json::Value;

use crate::{Status, files};
pub use gather::{Gathered, gather};
pub use lock::{Lock, clear_leftovers};

/// What a run does with snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snapshots {
    /// Nothing, since the table is not the file's own or is not whole.
    Ignore,
    /// Compares them, and leaves a `.snap.new` beside one that differs.
    Compare,
    /// Writes them, where the verdict is the expected one.
    Accept,
}

impl Snapshots {
    /// What a run does that is or is not to `accept`, and that has whole tables of the files' own
    /// ranges or has not.
    pub fn of(accept: bool, is_whole: bool) -> Result<Snapshots, Diagnostic> {
        match (accept, is_whole) {
            (false, false) => Ok(Snapshots::Ignore),
            (false, true) => Ok(Snapshots::Compare),
            (true, true) => Ok(Snapshots::Accept),
            (true, false) => Err(Diagnostic::new(
                "`--accept` cannot go with `--range` or `--shard`",
            )
            .with_hint(
                "a snapshot holds the file's own range, whole: edit the file, then accept it",
            )),
        }
    }
}

/// What became of one file.
pub struct Checked {
    /// The verdict, and what it rests on.
    pub report: Report,
    /// How that stands to the snapshot.
    pub lock: Lock,
    /// Whether the file needs attention.
    pub status: Status,
}

impl Checked {
    /// The statement and its verdict, to be set as mathematics.
    pub fn theorem(&self, path: &Path, conjecture: &Conjecture) -> Theorem {
        let name = files::printable(&files::short_name(path).with_extension(""));
        Theorem::new(
            &name,
            conjecture,
            Some(&Conclusion::of(conjecture, &self.report)),
        )
    }

    /// The fields of `verify --format json`.
    pub fn json(&self, file: &str, conjecture: &Conjecture) -> Value {
        let mut object = json::report(file, conjecture, &self.report);
        object["snapshot"] = self.lock.name().into();
        object
    }
}

/// Checks the conjecture of the file at `path`, and tells `on_failure` of each point of the table
/// at which the claim is false.
pub fn check(
    session: &mut Session,
    path: &Path,
    conjecture: &Conjecture,
    snapshots: Snapshots,
    on_failure: &mut dyn FnMut(&[Datum]),
) -> Result<Checked, Diagnostic> {
    let snapshot = corpus::snapshot_of(path).filter(|_| snapshots != Snapshots::Ignore);
    let mut recorder = snapshot.as_ref().map(|_| Recorder::new(conjecture));
    let report = match &mut recorder {
        None => session.list_failures(conjecture, on_failure)?,
        Some(recorder) => session.tabulate(conjecture, |row| {
            recorder.push(row);
            if row.fails {
                on_failure(row.point);
            }
            ControlFlow::Continue(())
        })?,
    };
    let is_expected = !report.verdict.contradicts(conjecture.statement().expect);
    let accept = snapshots == Snapshots::Accept;
    let lock = match snapshot.zip(recorder) {
        Some((path, recorder)) if report.obstacle.is_none() => {
            lock::compare(&path, &recorder.finish(&report), is_expected, accept)?
        }
        None if accept => Lock::Outside,
        _ => Lock::Unused,
    };
    let status = if !is_expected || lock.is_broken() {
        Status::Unexpected
    } else if report.obstacle.is_some() {
        Status::Undecided
    } else {
        Status::Success
    };
    Ok(Checked {
        report,
        lock,
        status,
    })
}
