//! Holds a result against its snapshot on disk.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic, corpus};
use modnim_report::snapshot::{self, ReadError, Snapshot};
use walkdir::WalkDir;

use super::Gathered;
use crate::files;

/// More than any snapshot holds.
const MOST_BYTES: u64 = 20 << 20;

/// How a result stands to its snapshot.
pub enum Lock {
    /// The file has none, or the table is incomplete.
    Unused,
    /// One was asked for, and the file is in no `conjectures` folder.
    Outside,
    /// They agree.
    Matches,
    /// It has just been written here.
    Written(PathBuf),
    /// It is missing, or differs.
    Broken {
        /// Where it belongs.
        path: PathBuf,
        /// The lines that differ, unless it is missing.
        diff: Option<String>,
        /// Where the new one waits, if it may be accepted.
        pending: Option<PathBuf>,
    },
}

impl Lock {
    /// How the statement of the file at `path` stands to its snapshot. Nothing is solved.
    pub fn of_the_statement(path: &Path, conjecture: &Conjecture) -> Lock {
        let Some(path) = corpus::snapshot_of(path) else {
            return Lock::Unused;
        };
        let diff = match open(&path).map_err(ReadError::Io).and_then(Snapshot::read) {
            Ok(snapshot) => match snapshot.is_behind(conjecture.statement()) {
                None => return Lock::Matches,
                diff => diff,
            },
            Err(ReadError::Io(error)) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => Some(error.to_string()),
        };
        Lock::Broken {
            path,
            diff,
            pending: None,
        }
    }

    /// Whether it fails the run.
    pub fn is_broken(&self) -> bool {
        matches!(self, Lock::Broken { .. })
    }

    /// What a user should know of it.
    pub fn sentence(&self) -> Option<String> {
        Some(match self {
            Lock::Unused | Lock::Matches => return None,
            Lock::Outside => {
                "no snapshot was written: only a file under a folder `conjectures/` has one"
                    .to_owned()
            }
            Lock::Written(path) => format!("wrote {}", files::shown(path)),
            Lock::Broken { path, diff, .. } => {
                let fault = if diff.is_some() {
                    "differs"
                } else {
                    "is missing"
                };
                format!("the snapshot {} {fault}", files::shown(path))
            }
        })
    }

    /// Its name in JSON.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Lock::Unused | Lock::Outside => None,
            Lock::Matches => Some("matches"),
            Lock::Written(_) => Some("written"),
            Lock::Broken { diff: None, .. } => Some("missing"),
            Lock::Broken { .. } => Some("differs"),
        }
    }
}

/// Compares `body` with the snapshot at `path`. Only an expected result is ever written, even as
/// a `.snap.new`, which `cargo insta accept` would take unread.
pub(super) fn compare(
    path: &Path,
    body: &str,
    is_expected: bool,
    accept: bool,
) -> Result<Lock, Diagnostic> {
    let mut bytes = Vec::new();
    let old = match open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)) {
        Ok(_) => Some(snapshot::body(&String::from_utf8_lossy(&bytes))),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => {
            return Err(Diagnostic::new(format!(
                "cannot read {}: {error}",
                files::shown(path)
            )));
        }
    };
    let pending = path.with_added_extension("new");
    let lock = if old.as_deref() == Some(body) {
        Lock::Matches
    } else if accept && is_expected {
        files::write(path, &snapshot::file(body))?;
        Lock::Written(path.to_owned())
    } else {
        Lock::Broken {
            path: path.to_owned(),
            diff: old.map(|old| snapshot::diff(&old, body)),
            pending: is_expected.then(|| pending.clone()),
        }
    };
    if let Lock::Broken {
        pending: Some(_), ..
    } = lock
    {
        files::write(&pending, &snapshot::file(body))?;
    } else if pending.exists() {
        let failure =
            |error| Diagnostic::new(format!("cannot remove {}: {error}", files::shown(&pending)));
        fs::remove_file(&pending).map_err(failure)?;
    }
    Ok(lock)
}

fn open(path: &Path) -> io::Result<File> {
    // Opening a pipe would wait for ever.
    match path.metadata()?.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it is not a plain file")),
    }
}

/// Removes what earlier runs left for these files: half-written files, and pending snapshots whose
/// conjecture file is gone. Neither does harm, so a failure to remove one is no error.
pub fn clear_leftovers(gathered: &Gathered) {
    for folder in &gathered.folders {
        let Some(snapshots) = corpus::snapshot_of(&folder.join("any.toml")) else {
            continue;
        };
        let Ok(owners) = corpus::files(folder) else {
            continue;
        };
        let owned: HashSet<_> = owners.iter().map(|it| corpus::snapshot_of(it)).collect();
        let entries = WalkDir::new(snapshots.with_file_name("")).into_iter();
        for entry in entries.chain(WalkDir::new(folder)).flatten() {
            let path = entry.path();
            if entry.file_type().is_dir() {
                files::clear_staged(path);
            } else if path.to_string_lossy().ends_with(".snap.new")
                && !owned.contains(&Some(path.with_extension("")))
                && open(path).is_ok_and(|file| Snapshot::read(file).is_ok())
            {
                let _ = fs::remove_file(path);
            }
        }
    }
}
