//! The site's folder, which may hold other people's files too.
//!
//! A page ends with its checksum and a download has its checksum in its name, so a later run can
//! tell its own work from a file that someone has copied or edited.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use modnim_conjecture::Diagnostic;
use tempfile::NamedTempFile;
use xxhash_rust::xxh64::Xxh64;

use crate::site::{CLAIMS, Page, is_own};

/// The folder of the downloads.
const FILES: &str = "files";

pub(super) struct Folder {
    root: PathBuf,
    /// The paths that this run has written.
    written: HashSet<String>,
}

/// Passes bytes on, and takes their checksum.
pub(super) struct Summing<W>(W, Xxh64);

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W> Summing<W> {
    fn mark(&self) -> String {
        format!("{:08x}", self.1.digest() as u32)
    }
}

/// A file that is being written, and has no name yet.
pub(super) type Draft = BufWriter<Summing<NamedTempFile>>;

impl Folder {
    /// Refuses a folder that has something else where one of `pages` goes.
    pub(super) fn new<'p>(
        root: &Path,
        pages: impl IntoIterator<Item = &'p str>,
    ) -> Result<Self, Diagnostic> {
        let folder = Folder {
            root: root.to_owned(),
            written: HashSet::new(),
        };
        for path in [root.to_owned(), root.join(CLAIMS), root.join(FILES)] {
            if path.symlink_metadata().is_ok() && !path.is_dir() {
                return Err(in_the_way(&path, "is not a folder"));
            }
        }
        pages.into_iter().try_for_each(|page| folder.check(page))?;
        Ok(folder)
    }

    fn check(&self, name: &str) -> Result<(), Diagnostic> {
        let path = self.root.join(name);
        match path.symlink_metadata().is_ok() && !self.owns(name) {
            true => Err(in_the_way(
                &path,
                "was not written by `modnim report`, or has been edited",
            )),
            false => Ok(()),
        }
    }

    fn owns(&self, name: &str) -> bool {
        let path = self.root.join(name);
        if !path.symlink_metadata().is_ok_and(|it| it.is_file()) {
            return false;
        }
        if name
            .split_once('/')
            .is_none_or(|(folder, _)| folder != FILES)
        {
            return name.ends_with(".html")
                && fs::read_to_string(path).is_ok_and(|page| is_own(name, &page));
        }
        let mut sum = Summing(io::sink(), Xxh64::new(0));
        let copied = File::open(path).and_then(|mut file| io::copy(&mut file, &mut sum));
        copied.is_ok() && name.split('.').nth(1) == Some(&sum.mark())
    }

    pub(super) fn draft(&self) -> Result<Draft, Diagnostic> {
        // Unlike the library's own files, this gets the permissions of any other new file.
        let file = fs::create_dir_all(&self.root).and_then(|()| {
            tempfile::Builder::new().make_in(&self.root, |path| File::create_new(path))
        });
        let file = file.map_err(|error| self.failure(&error))?;
        Ok(BufWriter::new(Summing(file, Xxh64::new(0))))
    }

    /// Keeps `draft` as a download, and gives its path and its size.
    pub(super) fn keep(
        &mut self,
        draft: Draft,
        stem: &str,
        extension: &str,
    ) -> Result<(String, u64), Diagnostic> {
        self.place(draft, |mark| format!("{FILES}/{stem}.{mark}.{extension}"))
    }

    /// Gives `draft` its name in one step, so that no file is left half written.
    fn place(
        &mut self,
        draft: Draft,
        name: impl FnOnce(String) -> String,
    ) -> Result<(String, u64), Diagnostic> {
        let file = draft
            .into_inner()
            .map_err(|error| self.failure(error.error()))?;
        let name = name(file.mark());
        self.check(&name)?;
        let path = self.root.join(&name);
        let placed = fs::create_dir_all(path.parent().unwrap_or(&self.root))
            .and_then(|()| file.0.persist(&path)?.metadata());
        let bytes = placed.map_err(|error| self.failure(&error))?.len();
        self.written.insert(name.clone());
        Ok((name, bytes))
    }

    /// Writes `pages`, and removes what earlier runs wrote besides, whose verdicts may be stale.
    pub(super) fn finish(mut self, pages: &[Page]) -> Result<(), Diagnostic> {
        pages.iter().try_for_each(|page| self.check(&page.path))?;
        for page in pages {
            let mut draft = self.draft()?;
            let written = draft.write_all(page.html.as_bytes());
            written.map_err(|error| self.failure(&error))?;
            self.place(draft, |_| page.path.clone())?;
        }
        let mut prefixes = [String::new(), format!("{CLAIMS}/"), format!("{FILES}/")].into_iter();
        let cleared = prefixes.try_for_each(|prefix| self.clear(&prefix));
        cleared.map_err(|error| self.failure(&error))
    }

    fn clear(&self, prefix: &str) -> io::Result<()> {
        let folder = self.root.join(prefix);
        for entry in folder
            .is_dir()
            .then(|| fs::read_dir(folder))
            .transpose()?
            .into_iter()
            .flatten()
        {
            let name = format!("{prefix}{}", entry?.file_name().to_string_lossy());
            if !self.written.contains(&name) && self.owns(&name) {
                fs::remove_file(self.root.join(name))?;
            }
        }
        Ok(())
    }

    pub(super) fn failure(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::new(format!("cannot write in {}: {error}", self.root.display()))
    }
}

fn in_the_way(path: &Path, problem: &str) -> Diagnostic {
    Diagnostic::new(format!("{} {problem}", path.display()))
        .with_hint("move it away, or give another `--out`")
}
