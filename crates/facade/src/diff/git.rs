//! Asks the git program for the files of a revision.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use modnim_conjecture::Diagnostic;
use modnim_report::verdict::quoted;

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

/// The id of the commit that `revision` names.
pub fn commit(revision: &str) -> Option<String> {
    let commit = format!("{revision}^{{commit}}");
    let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
    Some(output(git(&arguments).arg(commit)).ok()?.trim().to_owned())
}

/// Whether the clone lacks older history, or why git cannot tell.
fn is_shallow() -> Result<bool, String> {
    Ok(output(&mut git(&["rev-parse", "--is-shallow-repository"]))?.trim() == "true")
}

const DEEPEN: &str = "this clone is shallow: `git fetch --unshallow` brings the older history";

/// Why `revision` names no commit, and what to do about it.
pub fn why_unknown(revision: &str) -> String {
    let is_shallow = match is_shallow() {
        Ok(is_shallow) => is_shallow,
        Err(why) => return why,
    };
    let name = revision.split(['~', '^']).next().unwrap_or_default();
    let is_id = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let remotes = output(&mut git(&["remote"])).unwrap_or_default();
    let has_it = |remote: &&str| commit(&format!("{remote}/{name}")).is_some();
    let unknown = format!("this clone has no branch, tag or commit `{name}`");
    if is_shallow && (is_id || commit(name).is_some()) {
        DEEPEN.to_owned()
    } else if commit(name).is_some() {
        format!(
            "the history of `{name}` has no such commit: `git log --oneline {}` shows it",
            quoted(name)
        )
    } else if let Some(remote) = remotes.lines().find(has_it) {
        format!("{remote} has a branch of that name: write `{remote}/{revision}`")
    } else if let Some(remote) = remotes.lines().next().filter(|_| !is_id) {
        let (branch, local) = match name.strip_prefix(&format!("{remote}/")) {
            Some(branch) => (branch, format!("refs/remotes/{name}")),
            None => (name, name.to_owned()),
        };
        let deepen = if is_shallow { " --unshallow" } else { "" };
        let refspec = quoted(&format!("{branch}:{local}"));
        format!(
            "{unknown}. If it is a branch of {remote}, run `git fetch{deepen} {remote} {refspec}`"
        )
    } else {
        format!("{unknown}: `git log --oneline --all --decorate` shows what it has")
    }
}

/// The last commit that two have in common, or a hint on why there is none.
pub fn merge_base(one: &str, other: &str) -> Result<String, &'static str> {
    match output(&mut git(&["merge-base", one, other])) {
        Ok(id) => Ok(id.trim().to_owned()),
        Err(_) if is_shallow() == Ok(true) => Err(DEEPEN),
        Err(_) => Err("their histories are unrelated: give them as two arguments"),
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

pub fn read_blob<T>(id: &str, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
    let mut child = git(&["cat-file", "blob", id])
        .stdout(Stdio::piped())
        .spawn()?;
    let mut contents = child.stdout.take().expect("it is piped");
    let result = read(&mut contents);
    // git fails too if the reader stopped early, and then the reader knows why.
    let is_whole = contents.read(&mut [0])? == 0;
    drop(contents);
    match child.wait()?.success() || !is_whole {
        true => Ok(result),
        false => Err(io::Error::other("git failed to read it")),
    }
}
