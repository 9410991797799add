use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use modnim_checker::Limits;
use modnim_conjecture::{Conjecture, Diagnostic, Expect, Session};
use modnim_facade::verify::{Snapshots, check, gather};
use modnim_lean::{Exported, HEADER, Package};
use modnim_report::accepted::digest;
use modnim_report::verdict::{counted, quoted};

use crate::exit::{Exit, Status};
use crate::run::Flags;
use crate::{files, terminal};

/// Write a Lean 4 package with a theorem for each proved file
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  modnim lean conjectures/kotzig/tan-ward --out proofs\n  cd proofs && lake build"
)]
pub struct Arguments {
    /// Files or folders [default: conjectures/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write: a new one, an empty one, or an earlier export
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also export the files that say `slow = true`
    #[arg(long)]
    slow: bool,
}

/// Why a file has no theorem.
struct Gap {
    status: Status,
    word: &'static str,
    reason: String,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let out = &arguments.out;
    require_room(out)?;
    let gathered = gather(&arguments.paths, arguments.slow, &[])?;
    let mut asked = Vec::new();
    for (path, loaded) in gathered.files {
        let conjecture = loaded?;
        let statement = conjecture.statement();
        if statement.prove.is_some() && statement.expect != Expect::Fails {
            asked.push((path, conjecture));
        }
    }
    if asked.is_empty() {
        let hint = match gathered.slow.is_empty() {
            true => "a file asks for one with `prove = \"n\"`",
            false => "`--slow` takes in the slow files",
        };
        return Err(Diagnostic::new("none of these files asks for a proof")
            .with_hint(hint)
            .into());
    }

    let (mut package, mut status, mut theorems) = (Package::default(), Status::Success, 0);
    flags.unsharded()?.with_session(|session| {
        terminal::start_bar("proofs");
        session.prepare(asked.iter().map(|(_, conjecture)| conjecture));
        for (path, conjecture) in &asked {
            let shown = files::printable(path);
            terminal::start_bar(&shown);
            match export(session, flags, &mut package, path, conjecture)? {
                Ok(Exported { file, trust, .. }) => {
                    theorems += 1;
                    terminal::say(format_args!(
                        "exported  {shown}\n          {file}, by {trust}"
                    ))?;
                }
                Err(gap) => {
                    status = status.max(gap.status);
                    terminal::say(format_args!(
                        "{:9} {shown}\n          {}",
                        gap.word, gap.reason
                    ))?;
                }
            }
        }
        Ok(())
    })?;
    if theorems > 0 {
        write(&package, out)?;
        terminal::say(format_args!(
            "wrote {}, which Lean has yet to check: cd {} && lake build",
            counted(theorems, "theorem"),
            quoted(&files::printable(out))
        ))?;
    }
    Ok(status)
}

fn export(
    session: &mut Session,
    flags: &Flags,
    package: &mut Package,
    path: &Path,
    conjecture: &Conjecture,
) -> Exit<Result<Exported, Gap>> {
    let checked = check(session, path, conjecture, Snapshots::Ignore, &mut |_| {})?;
    let Some(certificate) = checked.report.certificate() else {
        return Ok(Err(Gap {
            status: checked.status.max(Status::Undecided),
            word: "unproved",
            reason: format!(
                "its verdict is `{}`; `modnim verify` says why",
                checked.report.verdict
            ),
        }));
    };
    let budget = flags.budget();
    let limits = Limits {
        memory: budget.memory_left(),
        stop: &|| budget.check().is_err(),
    };
    let name = name(path);
    let title = conjecture.statement().title.as_deref();
    let title = title.map_or_else(|| name.join("/"), str::to_owned);
    let name = Vec::from_iter(name.iter().map(String::as_str));
    let digest = digest(conjecture.statement());
    Ok(package
        .add(&name, &title, &digest, &certificate, &limits)
        .map_err(|why| Gap {
            status: Status::Undecided,
            word: "left out",
            reason: format!("it is proved, but {why}"),
        }))
}

/// The folders of `path` inside `conjectures/`, and then its stem.
fn name(path: &Path) -> Vec<String> {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let whole = whole.with_extension("");
    let parts = Vec::from_iter(whole.iter().map(|part| part.to_string_lossy().into_owned()));
    let last = parts.len().saturating_sub(1);
    let inside = parts[..last].iter().rposition(|part| part == "conjectures");
    parts[inside.map_or(last, |place| place + 1)..].to_vec()
}

/// Whether this command wrote the file.
fn is_ours(path: &Path) -> bool {
    let first_line = |text: String| {
        text.lines()
            .next()
            .is_some_and(|line| line.ends_with(HEADER))
    };
    fs::read_to_string(path).is_ok_and(first_line)
}

/// Refuses a folder whose files would be overwritten.
fn require_room(out: &Path) -> Result<(), Diagnostic> {
    let is_empty = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    if !out.exists() || is_empty || is_ours(&out.join("lakefile.toml")) {
        return Ok(());
    }
    let error = Diagnostic::new(format!("{} is in use", files::shown(out)));
    Err(error.with_hint("give `--out` a new folder, an empty one, or an earlier export"))
}

fn write(package: &Package, out: &Path) -> Result<(), Diagnostic> {
    let mut written = HashSet::new();
    for (name, text) in package.files() {
        let path = out.join(name);
        files::write(&path, &text)?;
        written.insert(path);
    }
    // Lean no longer checks a theorem of an earlier export, so it must not seem to.
    ["Theorems", "Certificates"]
        .iter()
        .try_for_each(|name| clear(&out.join(name), &written))
}

fn clear(folder: &Path, kept: &HashSet<PathBuf>) -> Result<(), Diagnostic> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            clear(&path, kept)?;
        } else if !kept.contains(&path) && is_ours(&path) {
            fs::remove_file(&path).map_err(|error| {
                Diagnostic::new(format!("cannot remove {}: {error}", files::shown(&path)))
            })?;
        }
    }
    Ok(())
}
