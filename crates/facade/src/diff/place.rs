//! What the arguments of `diff` name.

use std::path::{Path, PathBuf};

use modnim_conjecture::Diagnostic;

use super::git;
use super::tree::{self, Tree};
use crate::files;

/// The two sides of a comparison.
pub struct Sides {
    pub(super) old: Tree,
    pub(super) new: Tree,
    /// The conjecture files of the new side, if it has any.
    pub(super) files: Option<Tree>,
    /// Whether the old revision has commits that the new one lacks, which will seem undone.
    pub have_diverged: bool,
}

enum Place {
    Folder(PathBuf),
    Commit(String),
}

impl Sides {
    /// The sides that `OLD NEW`, `OLD..NEW` or `OLD...NEW` name. As in git, three dots start from
    /// the merge base, and a revision left out beside dots is `HEAD`. A `new` replaces `NEW`.
    pub fn named(old: &str, new: Option<&str>) -> Result<Sides, Diagnostic> {
        let range = (old.split_once("...").map(|ends| (ends, true)))
            .or(old.split_once("..").map(|ends| (ends, false)))
            .filter(|_| !old.starts_with("../") && !files::locate(Path::new(old)).exists());
        match (range, new) {
            (Some(((from, to), is_from_the_base)), new) => {
                let [from, to] = [from, to].map(|end| if end.is_empty() { "HEAD" } else { end });
                let (mut first, last) = (commit(from)?, commit(to)?);
                if is_from_the_base {
                    first = git::merge_base(&first, &last).map_err(|why| {
                        Diagnostic::new(format!("`{from}` and `{to}` have no merge base"))
                            .with_hint(why)
                    })?;
                }
                let new = new.map_or(Ok(Place::Commit(last)), place)?;
                Sides::read(Place::Commit(first), new)
            }
            (None, Some(new)) => Sides::read(place(old)?, place(new)?),
            (None, None) => Err(Diagnostic::new(format!(
                "there is nothing to compare `{old}` with"
            ))
            .with_hint("give two folders or revisions, or write `main...HEAD`")),
        }
    }

    fn read(old: Place, new: Place) -> Result<Sides, Diagnostic> {
        // Held against a part of `snapshots/`, a revision stands for the same part.
        let part = [&old, &new].into_iter().find_map(|place| {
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
        let part = part.unwrap_or_default();
        let snapshots = |place: &Place| match place {
            Place::Folder(folder) => tree::in_folder(folder),
            Place::Commit(id) => tree::in_commit(id, &Path::new("snapshots").join(&part), "snap"),
        };
        let files = match &new {
            Place::Folder(folder) => conjectures_of(folder)
                .map(|folder| tree::on_disk(&folder, "toml"))
                .transpose()?,
            // A link to files outside the checkout leaves the snapshots to be compared alone.
            Place::Commit(id) => {
                tree::in_commit(id, &Path::new("conjectures").join(&part), "toml").ok()
            }
        };
        Ok(Sides {
            old: snapshots(&old)?,
            new: snapshots(&new)?,
            files: files.filter(|files| !files.is_empty()),
            have_diverged: matches!((&old, &new), (Place::Commit(old), Place::Commit(new))
                if git::merge_base(old, new).is_ok_and(|base| ![old, new].contains(&&base))),
        })
    }
}

fn commit(revision: &str) -> Result<String, Diagnostic> {
    git::commit(revision).ok_or_else(|| {
        Diagnostic::new(format!("`{revision}` is not a git revision"))
            .with_hint(git::why_unknown(revision))
    })
}

fn place(argument: &str) -> Result<Place, Diagnostic> {
    let folder = files::locate(Path::new(argument));
    match (
        !argument.is_empty() && folder.is_dir(),
        git::commit(argument),
    ) {
        (true, Some(_)) => Err(Diagnostic::new(format!(
            "`{argument}` is both a folder and a git revision"
        ))
        .with_hint(format!(
            "write `./{argument}` for the folder, or `{argument}~0` for the revision"
        ))),
        (true, None) => Ok(Place::Folder(snapshots_in(folder))),
        (false, Some(id)) => Ok(Place::Commit(id)),
        (false, None) => Err(Diagnostic::new(format!(
            "`{argument}` is neither a folder nor a git revision"
        ))
        .with_hint(git::why_unknown(argument))),
    }
}

/// The folder `snapshots` if `folder` is a whole project, or else `folder` itself.
fn snapshots_in(folder: PathBuf) -> PathBuf {
    let inner = folder.join("snapshots");
    if inner.is_dir() { inner } else { folder }
}

/// The folder under `conjectures` that answers to one under `snapshots`, if there is one.
fn conjectures_of(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let top = folder.ancestors().find(|it| it.ends_with("snapshots"))?;
    let mirror = (top.with_file_name("conjectures")).join(folder.strip_prefix(top).ok()?);
    mirror.is_dir().then_some(mirror)
}
