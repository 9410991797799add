//! The snapshots or conjecture files of a folder or of a git revision.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic};
use modnim_report::snapshot::{ReadError, Snapshot};
use walkdir::WalkDir;

use super::git;

/// More than a conjecture file may hold, so that a longer one is still refused.
const MOST_BYTES: u64 = 2 << 20;

/// Files by their names without the extension, such as `kotzig/steps-1-3`.
pub type Tree = BTreeMap<String, Stored>;

/// Where one file is. Two that are equal have the same contents.
#[derive(PartialEq, Eq)]
pub enum Stored {
    /// On the disk.
    File(PathBuf),
    /// In git, under this id.
    Blob(String),
}

impl Stored {
    /// Reads it as a snapshot.
    pub fn read(&self) -> Result<Snapshot, ReadError> {
        self.open(|file| Snapshot::read(file))?
    }

    /// Reads it as the conjecture file `name`.
    pub(super) fn conjecture(&self, name: &str) -> Result<Conjecture, Diagnostic> {
        let text = self.open(|file| io::read_to_string(file.take(MOST_BYTES)));
        Conjecture::parse(name, &text.flatten().map_err(Diagnostic::new)?)
    }

    fn open<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        match self {
            // Opening a pipe would wait for ever.
            Stored::File(path) if !path.metadata()?.is_file() => Ok(read(&mut io::empty())),
            Stored::File(path) => Ok(read(&mut File::open(path)?)),
            Stored::Blob(id) => git::read_blob(id, read),
        }
    }
}

/// The snapshots in a folder, at any depth.
pub fn in_folder(folder: &Path) -> Result<Tree, Diagnostic> {
    on_disk(folder, "snap")
}

pub(super) fn on_disk(folder: &Path, extension: &str) -> Result<Tree, Diagnostic> {
    let mut tree = Tree::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(Diagnostic::new)?;
        let name = name(entry.path(), folder, extension);
        if let Some(name) = name.filter(|_| !entry.file_type().is_dir()) {
            tree.insert(name, Stored::File(entry.into_path()));
        }
    }
    Ok(tree)
}

pub(super) fn in_commit(commit: &str, folder: &Path, extension: &str) -> Result<Tree, Diagnostic> {
    let blobs = git::blobs(commit, folder)?.into_iter();
    let named =
        |(path, id): (PathBuf, _)| Some((name(&path, folder, extension)?, Stored::Blob(id)));
    Ok(blobs.filter_map(named).collect())
}

/// The name of the file at `path` below `top`, unless that is hidden or another kind of file.
fn name(path: &Path, top: &Path, extension: &str) -> Option<String> {
    let below = path.strip_prefix(top).ok()?;
    let is_shown = |part: &std::ffi::OsStr| !part.as_encoded_bytes().starts_with(b".");
    if !below.iter().all(is_shown) || !below.extension()?.eq_ignore_ascii_case(extension) {
        return None;
    }
    let bare = below.with_extension("");
    Some(Vec::from_iter(bare.iter().map(|part| part.to_string_lossy())).join("/"))
}
