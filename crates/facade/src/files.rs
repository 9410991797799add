//! Finding the user's files, and writing files without losing any.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modnim_conjecture::Diagnostic;
use tempfile::NamedTempFile;

/// How the name of a file that is being written begins and ends.
const STAGED: [&str; 2] = [".modnim-", ".tmp"];

/// The nearest folder that holds `conjectures/`, from the current one up, as a relative path.
/// With none, it is the current folder.
pub fn root() -> PathBuf {
    let current = std::env::current_dir().unwrap_or_default();
    let levels = current
        .ancestors()
        .position(|folder| folder.join("conjectures").is_dir());
    std::iter::repeat_n("..", levels.unwrap_or(0)).collect()
}

/// `path` itself or, if nothing is there, the same path from the [`root`].
pub fn locate(path: &Path) -> PathBuf {
    let from_the_root = root().join(path);
    if !path.exists() && from_the_root.exists() {
        from_the_root
    } else {
        path.to_owned()
    }
}

/// The path of `file` below the nearest folder `conjectures` that holds it, or else its bare name.
pub fn short_name(file: &Path) -> PathBuf {
    in_the_corpus(file).unwrap_or_else(|| file.file_name().unwrap_or_default().into())
}

fn in_the_corpus(file: &Path) -> Option<PathBuf> {
    let mut file = std::path::absolute(file).ok()?;
    // As for its snapshot, links stay as they are unless `..` has to be resolved.
    if file.iter().any(|part| part == "..") {
        file = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
    }
    let top = file.ancestors().find(|it| it.ends_with("conjectures"))?;
    Some(file.strip_prefix(top).ok()?.to_owned())
}

/// `path` as the user would type it, on one line.
pub fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    printable(path.strip_prefix(current).unwrap_or(path))
}

/// `path` with escapes for its line ends and other control characters.
pub fn printable(path: &Path) -> String {
    let escaped = |c: char| match c.is_control() {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    path.to_string_lossy().chars().map(escaped).collect()
}

/// Replaces the file at `path` in one step, so that it is never left half written.
pub fn write(path: &Path, contents: &str) -> Result<(), Diagnostic> {
    // A link stays a link.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = match target.metadata() {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a plain file")),
        _ => staged(&target, contents).and_then(|file| Ok(file.persist(&target)?)),
    };
    written
        .map(drop)
        .map_err(|error| cannot_write(path, &error))
}

/// Writes a file in one step, unless there is one. Says whether it did.
pub fn create(path: &Path, contents: &str) -> Result<bool, Diagnostic> {
    match staged(path, contents)
        .map_err(|error| cannot_write(path, &error))?
        .persist_noclobber(path)
    {
        Ok(_) => Ok(true),
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(refusal) => Err(cannot_write(path, &refusal.error)),
    }
}

/// A temporary file beside `path` that holds `contents`.
fn staged(path: &Path, contents: &str) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    clear_staged(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(STAGED[0]).suffix(STAGED[1]);
    // Unlike the library's own files, these get the permissions of any other new file.
    let mut file = builder.make_in(folder, |path| {
        let file = File::create_new(path)?;
        // Where files cannot be locked, none is cleared.
        let _ = file.lock();
        match path.exists() {
            true => Ok(file),
            // Another run cleared it before it was locked. This error asks for another name.
            false => Err(io::ErrorKind::AlreadyExists.into()),
        }
    })?;
    file.write_all(contents.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Removes what a run that was killed while writing left in `folder`. A live run holds a lock.
pub(crate) fn clear_staged(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(STAGED[0])
            && name.ends_with(STAGED[1])
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            // It does no harm if it stays.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {error}", shown(path)))
}
