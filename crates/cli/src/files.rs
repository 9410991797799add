//! Finding the user's files, and writing files without losing any.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use modnim_conjecture::Diagnostic;
use tempfile::NamedTempFile;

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

/// `path` as the user would type it.
pub fn shown(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(current)
        .unwrap_or(path)
        .display()
        .to_string()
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
    std::fs::create_dir_all(folder)?;
    // Unlike the library's own files, these get the permissions of any other new file.
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(contents.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {error}", shown(path)))
}
