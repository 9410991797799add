//! Holds a result against its snapshot on disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use modnim_conjecture::Diagnostic;
use modnim_report::snapshot;

use crate::files;

/// How a result stands to its snapshot.
pub enum Lock {
    /// The file has none, or the table is incomplete.
    Unused,
    Matches,
    Written(PathBuf),
    /// It is missing, or differs as `diff` shows. `pending` is where the new one waits, if it may
    /// be accepted.
    Broken {
        path: PathBuf,
        diff: Option<String>,
        pending: Option<PathBuf>,
    },
}

impl Lock {
    pub fn is_broken(&self) -> bool {
        matches!(self, Lock::Broken { .. })
    }

    /// Its name in JSON.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Lock::Unused => None,
            Lock::Matches => Some("matches"),
            Lock::Written(_) => Some("written"),
            Lock::Broken { diff: None, .. } => Some("missing"),
            Lock::Broken { .. } => Some("differs"),
        }
    }
}

/// Compares `body` with the snapshot at `path`. Only an expected result is ever written, even as
/// a `.snap.new`, which `cargo insta accept` would take unread.
pub fn compare(
    path: &Path,
    body: &str,
    is_expected: bool,
    accept: bool,
) -> Result<Lock, Diagnostic> {
    let old = match std::fs::read(path) {
        Ok(bytes) => Some(snapshot::body(&String::from_utf8_lossy(&bytes))),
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
        std::fs::remove_file(&pending).map_err(failure)?;
    }
    Ok(lock)
}
