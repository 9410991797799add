//! Where conjecture files and their snapshots live: `conjectures/x/y.toml` is locked in by
//! `snapshots/x/y.snap`.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::diagnostic::Diagnostic;

/// The conjecture files in a folder, at any depth and in order of their names.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    with_extension(folder, "toml")
}

/// The snapshot of a conjecture file, as an absolute path, if it is in a `conjectures` folder.
pub fn snapshot_of(file: &Path) -> Option<PathBuf> {
    let folder = mirror(std::path::absolute(file).ok()?.parent()?)?;
    Some(folder.join(file.file_name()?).with_extension("snap"))
}

/// The snapshots that belong to `folder` and have lost their conjecture file.
pub fn orphans(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let Some(snapshots) = mirror(folder).filter(|snapshots| snapshots.is_dir()) else {
        return Ok(Vec::new());
    };
    let owned: foldhash::HashSet<PathBuf> = files(folder)?
        .iter()
        .filter_map(|file| snapshot_of(file))
        .collect();
    let mut found = with_extension(&snapshots, "snap")?;
    found.retain(|snapshot| !owned.contains(snapshot));
    Ok(found)
}

/// The folder under `snapshots` that answers to one under the nearest `conjectures`.
fn mirror(folder: &Path) -> Option<PathBuf> {
    let mut folder = std::path::absolute(folder).ok()?;
    // Links stay as they are, so that `conjectures` may be one, unless `..` has to be resolved.
    if folder
        .components()
        .any(|part| part == std::path::Component::ParentDir)
    {
        folder = folder.canonicalize().ok()?;
    }
    let top = folder
        .ancestors()
        .find(|ancestor| ancestor.ends_with("conjectures"))?;
    Some(
        top.with_file_name("snapshots")
            .join(folder.strip_prefix(top).ok()?),
    )
}

fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    // Editors and macOS leave hidden files beside the real ones.
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let path = entry.map_err(Diagnostic::new)?.into_path();
        if path.is_symlink() && path.is_dir() && path != folder {
            return Err(
                Diagnostic::new(format!("{} is a link to a folder", path.display()))
                    .with_hint("links to folders are not followed: move the files here"),
            );
        }
        if !path.is_dir()
            && path
                .extension()
                .is_some_and(|found| found.eq_ignore_ascii_case(extension))
        {
            found.push(path);
        }
    }
    Ok(found)
}
