//! The folder of `--certificates`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use modnim_conjecture::{Diagnostic, Report};
use modnim_facade::verify::Gathered;

use crate::files;

pub struct Certificates<'a>(&'a Path);

impl<'a> Certificates<'a> {
    /// Refuses two files that would write the same certificate, before either is solved.
    pub fn new(folder: &'a Path, gathered: &Gathered) -> Result<Self, Diagnostic> {
        let mut owners = HashMap::new();
        for (file, loaded) in &gathered.files {
            if loaded
                .as_ref()
                .is_ok_and(|it| it.statement().prove.is_some())
                && let Some(other) = owners.insert(name(file), file)
            {
                let [one, other] = [other, file].map(|path| files::printable(path));
                let error = Diagnostic::new(format!("{one} and {other} would share a certificate"));
                return Err(error.with_hint("give each a run, with a folder of its own"));
            }
        }
        Ok(Certificates(folder))
    }

    /// Writes the certificate of `file`, if it is proved.
    pub fn write(&self, file: &Path, report: &Report) -> Result<(), Diagnostic> {
        let write = |text: String| files::write(&self.0.join(name(file)), &text);
        report.certificate().map_or(Ok(()), write)
    }
}

fn name(file: &Path) -> PathBuf {
    files::short_name(file).with_extension("jsonl")
}
