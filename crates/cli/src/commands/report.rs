use std::collections::HashSet;
use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic, Session, corpus};
use modnim_report::site::{self, Atlas, Finding, Page, Site};
use modnim_report::snapshot::Snapshot;
use modnim_report::table::Table;
use modnim_report::verdict::{counted, hindrance};

use super::verify::gather::{Gathered, gather};
use crate::exit::{Exit, Status};
use crate::files;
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
    let mut site = Site::new(paths.map(|path| public_name(path)), arguments.atlas > 0);
    let folder = Folder(&arguments.out);
    folder.check(site.paths())?;

    let mut status = Status::Success;
    let mut atlas = (arguments.atlas > 0).then(|| Atlas::new(arguments.atlas));
    flags.with_session(|session| {
        terminal::start_bar("proofs");
        session.prepare(files.iter().filter_map(|(_, loaded)| loaded.as_ref().ok()));
        for (place, (path, loaded)) in files.iter().enumerate() {
            let add = |finding: Finding| site.add(place, finding);
            status = status.max(check(session, path, loaded, add));
        }
        if let Some(atlas) = &mut atlas {
            status = status.max(fill(session, atlas)?);
        }
        Ok(())
    })?;
    for (place, path) in (files.len()..).zip(&slow) {
        let snapshot =
            corpus::snapshot_of(path).and_then(|path| Snapshot::read(File::open(path).ok()?).ok());
        site.add(
            place,
            Finding::LeftOut(&Conjecture::read(path)?, snapshot.as_ref()),
        );
        note(format_args!(
            "{} is slow and was not run: its page says so",
            path.display()
        ));
    }

    let pages = site.finish(atlas.as_ref());
    folder.write(&pages)?;
    say(format_args!(
        "wrote {}; open {}",
        counted(pages.len() as u64, "page"),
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

/// Checks one file, and hands what it found to `add`.
fn check(
    session: &mut Session,
    path: &Path,
    loaded: &Result<Conjecture, Diagnostic>,
    add: impl FnOnce(Finding),
) -> Status {
    let name = path.display();
    terminal::start_bar(&name.to_string());
    let checked = loaded
        .as_ref()
        .map_err(Diagnostic::clone)
        .and_then(|conjecture| {
            let mut table = Table::new(conjecture);
            let report = session.tabulate(conjecture, |row| {
                table.push(row);
                ControlFlow::Continue(())
            })?;
            Ok((conjecture, table, report))
        });
    let (conjecture, table, report) = match checked {
        Ok(checked) => checked,
        Err(error) => {
            terminal::error(&error);
            add(Finding::Error(&error));
            return Status::BadInput;
        }
    };
    add(Finding::Checked(&table, &report));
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

/// The site's folder, which may hold other people's files too.
struct Folder<'a>(&'a Path);

impl Folder<'_> {
    fn owns(&self, page: &str) -> bool {
        let path = self.0.join(page);
        path.symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
            && fs::read_to_string(path).is_ok_and(|contents| site::is_own(page, &contents))
    }

    /// Refuses to put `pages` where something else is.
    fn check<'p>(&self, pages: impl IntoIterator<Item = &'p str>) -> Result<(), Diagnostic> {
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        let folders = [self.0.to_owned(), self.0.join(site::CLAIMS)];
        let mut folders = folders
            .into_iter()
            .filter(|path| is_there(path) && !path.is_dir());
        let mut pages = pages.into_iter().filter(|page| !self.owns(page));
        let problem = match folders.next() {
            Some(path) => format!("{} is not a folder", path.display()),
            None => {
                match pages.find_map(|page| Some(self.0.join(page)).filter(|path| is_there(path))) {
                    Some(path) => format!(
                        "{} was not written by `modnim report`, or has been edited",
                        path.display()
                    ),
                    None => return Ok(()),
                }
            }
        };
        Err(Diagnostic::new(problem).with_hint("move it away, or give another `--out`"))
    }

    /// Writes `pages`, and removes the earlier ones that they do not replace, whose verdicts may be stale.
    fn write(&self, pages: &[Page]) -> Result<(), Diagnostic> {
        let paths: HashSet<&str> = pages.iter().map(|page| &*page.path).collect();
        self.check(paths.iter().copied())?;
        for page in pages {
            files::write(&self.0.join(&page.path), &page.html)?;
        }
        let failure = |error| {
            Diagnostic::new(format!(
                "cannot clear old pages from {}: {error}",
                self.0.display()
            ))
        };
        for prefix in [String::new(), format!("{}/", site::CLAIMS)] {
            for entry in fs::read_dir(self.0.join(&prefix)).map_err(failure)? {
                let page = prefix.clone() + &entry.map_err(failure)?.file_name().to_string_lossy();
                if page.ends_with(".html") && !paths.contains(&*page) && self.owns(&page) {
                    fs::remove_file(self.0.join(page)).map_err(failure)?;
                }
            }
        }
        Ok(())
    }
}
