use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Report, Session};
use modnim_facade::files;
use modnim_facade::verify::{Gathered, gather};
use modnim_report::publish::Publisher;
use modnim_report::site::{self, Atlas};
use modnim_report::verdict::{counted, hindrance};

use crate::exit::{Exit, Status};
use crate::run::Flags;
use crate::terminal::{self, note, say};

/// Check conjecture files, and write a static site about them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim report --out site")]
pub struct Arguments {
    /// Files or folders [default: conjectures/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for the site. Only pages that an earlier report wrote are replaced or removed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also check the files that say `slow = true`, and do not rely on their snapshots
    #[arg(long)]
    slow: bool,
    /// The largest board in the atlas of two-step games; 0 leaves the atlas out
    #[arg(long, value_name = "N", default_value_t = 72)]
    atlas: u8,
}

pub fn run(arguments: &Arguments, flags: &Flags) -> Exit {
    let flags = flags.unsharded()?;
    let Gathered { files, slow, .. } = gather(&arguments.paths, arguments.slow, &[])?;
    // A mistyped path must not cost the site its pages.
    if let Some((_, Err(error))) = files.iter().find(|(path, _)| !path.is_file()) {
        return Err(error.clone().into());
    }
    let paths = files.iter().map(|(path, _)| path).chain(&slow);
    let named = paths
        .map(|path| (path.clone(), public_name(path)))
        .collect();
    let mut atlas = (arguments.atlas > 0).then(|| Atlas::new(arguments.atlas));
    let mut publisher = Publisher::new(&arguments.out, named, atlas.is_some(), flags.budget())?;

    let mut status = Status::Success;
    flags.with_session(|session| {
        for (place, path) in (files.len()..).zip(&slow) {
            publisher.recall(session, place, &Conjecture::read(path)?)?;
            let name = files::printable(path);
            note(format_args!(
                "{name} is slow and was not run: its page says so"
            ));
        }
        terminal::start_bar("proofs");
        session.prepare(files.iter().filter_map(|(_, loaded)| loaded.as_ref().ok()));
        for (place, (path, loaded)) in files.iter().enumerate() {
            let name = files::printable(path);
            terminal::start_bar(&name);
            let checked = publisher.check(session, place, loaded.as_ref())?;
            status = status.max(match (loaded, &checked) {
                (Ok(conjecture), Ok(report)) => judge(&name, conjecture, report),
                (Err(error), _) | (_, Err(error)) => {
                    terminal::error(error);
                    Status::BadInput
                }
            });
        }
        if let Some(atlas) = &mut atlas {
            status = status.max(fill(session, atlas)?);
        }
        Ok(())
    })?;
    let pages = publisher.finish(atlas.as_ref())?;
    say(format_args!(
        "wrote {}; open {}",
        counted(pages as u64, "page"),
        arguments.out.join(site::INDEX).display()
    ))?;
    Ok(status)
}

/// A file's name from `conjectures/` on, so that a published site does not show where it was made.
fn public_name(path: &Path) -> String {
    let parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
    match parts.iter().rposition(|part| part == "conjectures") {
        Some(top) => parts[top..].join("/"),
        None => files::shown(path),
    }
}

/// Says what is amiss with one file's result, if anything is.
fn judge(name: &str, conjecture: &Conjecture, report: &Report) -> Status {
    if report.verdict.contradicts(conjecture.statement().expect) {
        note(format_args!(
            "{name}: the verdict is `{}`, which the file does not expect",
            report.verdict
        ));
        Status::Unexpected
    } else if let Some(obstacle) = &report.obstacle {
        note(format_args!("{name}: {}", hindrance(conjecture, obstacle)));
        Status::Undecided
    } else {
        Status::Success
    }
}

fn fill(session: &mut Session, atlas: &mut Atlas) -> Exit {
    terminal::start_bar("atlas");
    let conjecture = atlas.conjecture()?;
    let report = session.tabulate(&conjecture, |row| {
        atlas.push(row);
        ControlFlow::Continue(())
    })?;
    Ok(report.obstacle.map_or(Status::Success, |obstacle| {
        note(format_args!(
            "the atlas: {}",
            hindrance(&conjecture, &obstacle)
        ));
        Status::Undecided
    }))
}
