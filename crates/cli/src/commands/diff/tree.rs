//! The snapshots of a folder or of a git revision.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use modnim_conjecture::Diagnostic;
use modnim_report::snapshot::{ReadError, Snapshot};
use walkdir::WalkDir;

use super::git;
use crate::files;

/// Snapshots by their names, such as `kotzig/steps-1-3`.
pub type Tree = BTreeMap<String, Stored>;

/// Where one snapshot is. Two that are equal have the same contents.
#[derive(PartialEq, Eq)]
pub enum Stored {
    File(PathBuf),
    Blob(String),
}

impl Stored {
    pub fn read(&self) -> Result<Snapshot, ReadError> {
        match self {
            // Opening a pipe would wait for ever.
            Stored::File(path) if !path.metadata()?.is_file() => Err(ReadError::Foreign),
            Stored::File(path) => Snapshot::read(File::open(path)?),
            Stored::Blob(id) => git::read_blob(id),
        }
    }
}

enum Place {
    Folder(PathBuf),
    Commit(String),
}

/// The snapshots that the two arguments name.
pub fn pair(old: &str, new: &str) -> Result<[Tree; 2], Diagnostic> {
    let places = [place(old)?, place(new)?];
    // Held against a part of `snapshots/`, a revision stands for the same part.
    let part = places.iter().find_map(|place| {
        let Place::Folder(folder) = place else {
            return None;
        };
        let top = git::project().join("snapshots").canonicalize().ok()?;
        Some(
            folder
                .canonicalize()
                .ok()?
                .strip_prefix(top)
                .ok()?
                .to_owned(),
        )
    });
    let part = Path::new("snapshots").join(part.unwrap_or_default());
    let [old, new] = places.map(|place| match place {
        Place::Folder(folder) => in_folder(&folder),
        Place::Commit(id) => {
            let blobs = git::blobs(&id, &part)?.into_iter();
            let named =
                |(path, blob): (PathBuf, _)| Some((name(&path, &part)?, Stored::Blob(blob)));
            Ok(blobs.filter_map(named).collect())
        }
    });
    Ok([old?, new?])
}

fn place(argument: &str) -> Result<Place, Diagnostic> {
    let folder = files::locate(Path::new(argument));
    match (
        !argument.is_empty() && folder.is_dir(),
        git::commit(argument),
    ) {
        (true, Ok(_)) => Err(Diagnostic::new(format!(
            "`{argument}` is both a folder and a git revision"
        ))
        .with_hint(format!(
            "write `./{argument}` for the folder, or `{argument}~0` for the revision"
        ))),
        (true, Err(_)) => Ok(Place::Folder(snapshots_in(folder))),
        (false, Ok(id)) => Ok(Place::Commit(id)),
        (false, Err(why)) => Err(Diagnostic::new(format!(
            "`{argument}` is neither a folder nor a git revision"
        ))
        .with_hint(why)),
    }
}

/// The folder `snapshots` if `folder` is a whole project, or else `folder` itself.
fn snapshots_in(folder: PathBuf) -> PathBuf {
    let inner = folder.join("snapshots");
    if inner.is_dir() { inner } else { folder }
}

pub fn in_folder(folder: &Path) -> Result<Tree, Diagnostic> {
    let mut tree = Tree::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(Diagnostic::new)?;
        if let Some(name) = name(entry.path(), folder).filter(|_| !entry.file_type().is_dir()) {
            tree.insert(name, Stored::File(entry.into_path()));
        }
    }
    Ok(tree)
}

/// The name of the snapshot at `path` below `top`, unless that is hidden or another kind of file.
fn name(path: &Path, top: &Path) -> Option<String> {
    let parts: Vec<_> = path
        .strip_prefix(top)
        .ok()?
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    let is_shown = parts.iter().all(|part| !part.starts_with('.'));
    let path = parts.join("/");
    path.strip_suffix(".snap")
        .filter(|_| is_shown)
        .map(str::to_owned)
}
