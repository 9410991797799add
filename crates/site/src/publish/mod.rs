//! Checks conjecture files, and writes the site about them with its downloads.

mod folder;
mod recall;

use std::fs::{self, File};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic, Report, Session, corpus};
use modnim_snapshot::snapshot::Snapshot;
use modnim_solver::Budget;
use modnim_table::rows::Rows;
use modnim_table::table::Table;
use modnim_text::theorem::{Conclusion, Theorem, document};

use crate::results::conclusion;
use crate::site::{Atlas, Download, Finding, Site};
use folder::{Draft, Folder};

const WHOLE_TABLE: &str = "The whole table, as CSV";

/// A site that is being written.
pub struct Publisher {
    site: Site,
    folder: Folder,
    paths: Vec<PathBuf>,
    budget: Budget,
    /// Those of the page in hand.
    downloads: Vec<Download>,
}

impl Publisher {
    /// Starts a site in the folder `out` for some `files`, each with the name that its page shows.
    /// It is refused if other files are in the way. `budget` is that of the session.
    pub fn new(
        out: &Path,
        files: Vec<(PathBuf, String)>,
        has_atlas: bool,
        budget: Budget,
    ) -> Result<Self, Diagnostic> {
        let (paths, names): (_, Vec<_>) = files.into_iter().unzip();
        let site = Site::new(names, has_atlas);
        Ok(Publisher {
            folder: Folder::new(out, site.paths())?,
            site,
            paths,
            budget,
            downloads: Vec::new(),
        })
    }

    /// Checks the file at `place` in the list, and makes its page. The inner error is the file's
    /// own, which its page shows.
    pub fn check(
        &mut self,
        session: &mut Session,
        place: usize,
        loaded: Result<&Conjecture, &Diagnostic>,
    ) -> Result<Result<Report, Diagnostic>, Diagnostic> {
        let error = match loaded {
            Ok(conjecture) => match self.tabulate(session, place, conjecture)? {
                Ok(report) => return Ok(Ok(report)),
                Err(error) => error,
            },
            Err(error) => error.clone(),
        };
        self.add(place, Finding::Error(&error));
        Ok(Err(error))
    }

    fn tabulate(
        &mut self,
        session: &mut Session,
        place: usize,
        conjecture: &Conjecture,
    ) -> Result<Result<Report, Diagnostic>, Diagnostic> {
        let statement = conjecture.statement();
        let has_table = statement.game.is_some() || statement.value.is_some();
        let (mut table, mut draft) = (
            Table::excerpt(conjecture, &self.budget),
            self.folder.draft()?,
        );
        let (mut rows, mut written) = (Rows::csv(conjecture, &mut draft), Ok(()));
        let report = session.tabulate(conjecture, |row| {
            table.push(row);
            written = rows.push(row);
            match written {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        let written = written.and_then(|()| rows.flush());
        written.map_err(|error| self.folder.failure(&error))?;
        drop(rows);
        let Ok(report) = report else {
            return Ok(report);
        };
        if has_table && report.checked > 0 {
            let label = match &report.obstacle {
                Some(obstacle) if !obstacle.in_proof => "The points that were decided, as CSV",
                _ => WHOLE_TABLE,
            };
            self.offer(place, label, "csv", draft)?;
        }
        self.offer_statement(
            place,
            conjecture,
            Some(&Conclusion::of(conjecture, &report)),
        )?;
        if let Some(certificate) = report.certificate() {
            let label = "The certificate, for modnim check-proof";
            self.offer_bytes(place, label, "jsonl", certificate.as_bytes())?;
        }
        self.add(place, Finding::Checked(&table, &report));
        Ok(Ok(report))
    }

    /// Makes the page of a slow file from its snapshot, and solves none of its table.
    pub fn recall(
        &mut self,
        session: &mut Session,
        place: usize,
        conjecture: &Conjecture,
    ) -> Result<(), Diagnostic> {
        let path = corpus::snapshot_of(&self.paths[place]);
        let snapshot = path.and_then(|path| Snapshot::read(File::open(path).ok()?).ok());
        let Some(snapshot) = snapshot.filter(|it| it.is_behind(conjecture.statement()).is_none())
        else {
            self.offer_statement(place, conjecture, None)?;
            self.add(place, Finding::LeftOut(conjecture, None));
            return Ok(());
        };
        let table = recall::table(session, &self.budget, conjecture, &snapshot);
        if table.points() > 0 {
            let label = match table.points() as u64 == snapshot.checked {
                true => WHOLE_TABLE,
                false => "The start of the table, as CSV",
            };
            let mut draft = self.folder.draft()?;
            let written = table.write_csv(&mut draft);
            written.map_err(|error| self.folder.failure(&error))?;
            self.offer(place, label, "csv", draft)?;
        }
        self.offer_statement(place, conjecture, Some(&conclusion(&snapshot)))?;
        self.add(place, Finding::Recalled(&table, &snapshot));
        Ok(())
    }

    /// Writes the pages, removes those of an earlier run that are left over, and counts the new ones.
    pub fn finish(self, atlas: Option<&Atlas>) -> Result<usize, Diagnostic> {
        let pages = self.site.finish(atlas);
        self.folder.finish(&pages)?;
        Ok(pages.len())
    }

    fn add(&mut self, place: usize, finding: Finding) {
        self.site
            .add_with(place, finding, &std::mem::take(&mut self.downloads));
    }

    fn offer_statement(
        &mut self,
        place: usize,
        conjecture: &Conjecture,
        conclusion: Option<&Conclusion>,
    ) -> Result<(), Diagnostic> {
        let path = &self.paths[place];
        let unreadable =
            |error| Diagnostic::new(format!("cannot read {}: {error}", path.display()));
        let file = fs::read(path).map_err(unreadable)?;
        self.offer_bytes(place, "The conjecture file", "toml", &file)?;
        let latex = document(&[Theorem::new(self.site.stem(place), conjecture, conclusion)]);
        self.offer_bytes(place, "The statement in LaTeX", "tex", latex.as_bytes())
    }

    fn offer_bytes(
        &mut self,
        place: usize,
        label: &'static str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<(), Diagnostic> {
        let mut draft = self.folder.draft()?;
        draft
            .write_all(bytes)
            .map_err(|error| self.folder.failure(&error))?;
        self.offer(place, label, extension, draft)
    }

    fn offer(
        &mut self,
        place: usize,
        label: &'static str,
        extension: &str,
        draft: Draft,
    ) -> Result<(), Diagnostic> {
        let stem = self.site.stem(place);
        let (path, bytes) = self.folder.keep(draft, stem, extension)?;
        let name = format!("{stem}.{extension}");
        self.downloads.push(Download {
            label,
            path,
            name,
            bytes,
        });
        Ok(())
    }
}
