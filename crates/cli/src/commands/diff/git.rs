//! Asks the git program for the files of a revision.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use modnim_conjecture::Diagnostic;
use modnim_report::snapshot::{ReadError, Snapshot};

/// The folder whose `snapshots/` is meant: the nearest one in the checkout that holds that or
/// `conjectures/`, or else the top of the checkout.
pub fn project() -> &'static Path {
    static PROJECT: LazyLock<PathBuf> = LazyLock::new(|| {
        let up = output(Command::new("git").args(["rev-parse", "--show-cdup"])).unwrap_or_default();
        let folders = (0..=up.matches("..").count())
            .map(|levels| PathBuf::from("./".to_owned() + &"../".repeat(levels)));
        let holds = |name| folders.clone().find(|folder| folder.join(name).is_dir());
        let found = holds("conjectures").or(holds("snapshots"));
        found.unwrap_or_else(|| Path::new(".").join(up.trim_end()))
    });
    &PROJECT
}

fn git(arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.current_dir(project())
        .arg("--literal-pathspecs")
        .args(arguments);
    git
}

/// What `git` prints, or why it failed.
fn output(git: &mut Command) -> Result<String, String> {
    let output = git
        .output()
        .map_err(|error| format!("cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}

/// The id of the commit that `revision` names, or a hint on why there is none.
pub fn commit(revision: &str) -> Result<String, String> {
    let commit = format!("{revision}^{{commit}}");
    match output(&mut git(&[
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &commit,
    ])) {
        Ok(id) => Ok(id.trim().to_owned()),
        Err(why) if why.is_empty() => {
            Err("a shallow clone needs `git fetch` for an older revision".to_owned())
        }
        Err(why) => Err(why),
    }
}

/// The path and the id of each file below `folder` in a commit. Paths start at the [`project`].
pub fn blobs(commit: &str, folder: &Path) -> Result<Vec<(PathBuf, String)>, Diagnostic> {
    let listing =
        output(git(&["ls-tree", "-r", "-z", commit, "--"]).arg(folder.components().as_path()));
    let listing = listing.map_err(|why| Diagnostic::new(format!("cannot list {commit}: {why}")))?;
    let mut blobs = Vec::new();
    // An entry is `MODE TYPE ID`, a tab and the path.
    for (about, path) in listing
        .split('\0')
        .filter_map(|entry| entry.split_once('\t'))
    {
        match about.split(' ').collect::<Vec<_>>()[..] {
            [_, "blob", id] if Path::new(path) != folder => {
                blobs.push((path.into(), id.to_owned()))
            }
            _ => {
                return Err(Diagnostic::new(format!(
                    "{path} is a link or a submodule in {commit}"
                ))
                .with_hint("check out both revisions, and compare the folders"));
            }
        }
    }
    Ok(blobs)
}

pub fn read_blob(id: &str) -> Result<Snapshot, ReadError> {
    let mut child = git(&["cat-file", "blob", id])
        .stdout(Stdio::piped())
        .spawn()?;
    let snapshot = Snapshot::read(child.stdout.take().expect("it is piped"));
    match (child.wait()?.success(), snapshot) {
        (false, Ok(_) | Err(ReadError::Foreign)) => {
            Err(io::Error::other("git failed to read it").into())
        }
        (_, snapshot) => snapshot,
    }
}
