//! What `verify` prints: a verdict for each file, then a summary.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use modnim_conjecture::{Conjecture, Datum, Diagnostic, Expect, Verdict};
use modnim_report::json;
use modnim_report::verdict::{counted, details, extent, quoted};
use serde_json::Value;

use super::lock::Lock;
use super::{Checked, accept_command};
use crate::commands::replay;
use crate::exit::Status;
use crate::run::Format;
use crate::{annotation, files, terminal};

/// The width of the column of verdicts.
const MARGIN: usize = 10;
const MOST_DIFF_LINES: usize = 200;

pub struct Printer {
    format: Format,
    verdicts: BTreeMap<String, u64>,
    /// The files and snapshots that need attention, each with its status.
    troubles: Vec<(Status, String)>,
}

fn style(status: Status) -> Style {
    match status {
        Status::Success => AnsiColor::Green,
        Status::Undecided => AnsiColor::Yellow,
        Status::Unexpected | Status::BadInput => AnsiColor::Red,
    }
    .on_default()
}

fn heading(word: &str, status: Status, file: &str) -> String {
    let style = style(status).bold();
    format!("{style}{word:MARGIN$}{style:#}{file}")
}

/// Adds a point to the list that `--all` prints.
pub fn list_point(list: &mut String, format: Format, conjecture: &Conjecture, point: &[Datum]) {
    let comma = if list.is_empty() { "" } else { "," };
    list.push_str(&match format {
        Format::Text => format!("\n{:MARGIN$}  {}", "", conjecture.describe(point)),
        Format::Json => format!("{comma}{}", Value::from(json::point(conjecture, point))),
    });
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Printer {
            format,
            verdicts: BTreeMap::new(),
            troubles: Vec::new(),
        }
    }

    /// Prints words: as the result, or beside it when the result is JSON.
    fn tell(&self, text: &str) -> io::Result<()> {
        match self.format {
            Format::Text => terminal::say(text),
            Format::Json => {
                terminal::note(text);
                Ok(())
            }
        }
    }

    fn count(&mut self, verdict: String, status: Status, file: &str) {
        *self.verdicts.entry(verdict).or_default() += 1;
        if status != Status::Success {
            self.troubles.push((status, file.to_owned()));
        }
    }

    fn annotate(
        &self,
        file: &str,
        line: Option<usize>,
        title: Option<&str>,
        message: &str,
    ) -> io::Result<()> {
        annotation::for_github(file, line, title, message)
            .map_or(Ok(()), |command| self.tell(&command))
    }

    pub fn checked(
        &mut self,
        path: &Path,
        conjecture: &Conjecture,
        checked: &Checked,
    ) -> io::Result<()> {
        let (file, status, report) = (
            path.display().to_string(),
            checked.status(conjecture),
            &checked.report,
        );
        let verdict = report.verdict.to_string();
        let mut lines = vec![extent(conjecture, report)];
        lines.extend(details(conjecture, report));
        lines.extend(replay::advice(path, conjecture, report));
        lines.extend(about_the_snapshot(
            path,
            &checked.lock,
            report.counterexample.is_some(),
        ));

        if self.format == Format::Json {
            let mut object = json::report(&file, conjecture, report);
            object["snapshot"] = checked.lock.name().into();
            let object = object.to_string();
            match checked
                .counterexamples
                .as_ref()
                .zip(object.strip_suffix('}'))
            {
                Some((points, fields)) => {
                    terminal::say(format_args!("{fields},\"counterexamples\":[{points}]}}"))?
                }
                None => terminal::say(object)?,
            }
        }
        if self.format == Format::Text || status != Status::Success {
            let indented: String = lines
                .iter()
                .map(|line| format!("\n{:MARGIN$}{line}", ""))
                .collect();
            self.tell(&(heading(&verdict, status, &file) + &indented))?;
        }
        if let (Format::Text, Some(points)) = (self.format, &checked.counterexamples)
            && !points.is_empty()
        {
            terminal::say(format_args!(
                "{:MARGIN$}every counterexample in the table:{points}",
                ""
            ))?;
        }
        if status != Status::Success {
            let message = anstream::adapter::strip_str(&format!("{verdict}: {}", lines.join("\n")))
                .to_string();
            self.annotate(
                &file,
                conjecture.line(),
                conjecture.statement().title.as_deref(),
                &message,
            )?;
        }
        let is_refuted =
            report.verdict == Verdict::Fails && conjecture.statement().expect == Expect::Fails;
        self.count(
            if is_refuted {
                "fails as expected".to_owned()
            } else {
                verdict
            },
            status,
            &file,
        );
        Ok(())
    }

    pub fn error(&mut self, path: &Path, error: &Diagnostic) -> io::Result<()> {
        let file = path.display().to_string();
        match self.format {
            Format::Text => terminal::say(heading("error", Status::BadInput, &file))?,
            Format::Json => terminal::say(json::error(&file, error))?,
        }
        terminal::error(error);
        let message: Vec<&str> = [error.message()].into_iter().chain(error.hint()).collect();
        self.annotate(&file, error.line(), None, &message.join("\n"))?;
        self.count("error".to_owned(), Status::BadInput, &file);
        Ok(())
    }

    pub fn orphan(&mut self, snapshot: &Path) -> io::Result<()> {
        let file = files::shown(snapshot);
        let message = format!(
            "this snapshot has lost its conjecture file: put that back, or run `rm {}`",
            quoted(&file)
        );
        self.tell(&format!(
            "{}\n{:MARGIN$}{message}",
            heading("orphan", Status::Unexpected, &file),
            ""
        ))?;
        self.annotate(&file, None, None, &message)?;
        self.troubles.push((Status::Unexpected, file));
        Ok(())
    }

    pub fn finish(self, slow: &[PathBuf]) -> io::Result<Status> {
        if !slow.is_empty() {
            let names: String = slow
                .iter()
                .map(|file| format!("\n  {}", file.display()))
                .collect();
            self.tell(&format!(
                "\nLeft out as slow (name them, or add --slow):{names}"
            ))?;
        }
        let status = self
            .troubles
            .iter()
            .map(|(status, _)| *status)
            .max()
            .unwrap_or(Status::Success);
        let total: u64 = self.verdicts.values().sum();
        if self.format == Format::Text && (total != 1 || !slow.is_empty()) {
            let counts: String = self
                .verdicts
                .iter()
                .map(|(verdict, count)| format!(", {verdict}: {count}"))
                .collect();
            let troubles: String = self
                .troubles
                .iter()
                .map(|(_, file)| format!("\n  {file}"))
                .collect();
            let (style, ending) = (
                style(status),
                if !troubles.is_empty() {
                    "These need attention:"
                } else if self.verdicts.contains_key(&Verdict::Partial.to_string()) {
                    "For the verdicts, merge the shards' stores and run without --shard."
                } else {
                    "All as expected."
                },
            );
            terminal::say(format_args!(
                "\n{} ({}). {style}{ending}{style:#}{troubles}",
                counted(total, "file"),
                counts.trim_start_matches(", ")
            ))?;
        }
        Ok(status)
    }
}

fn about_the_snapshot(file: &Path, lock: &Lock, has_counterexample: bool) -> Vec<String> {
    let (path, diff, pending) = match lock {
        Lock::Unused | Lock::Matches => return Vec::new(),
        Lock::Written(path) => return vec![format!("wrote {}", files::shown(path))],
        Lock::Broken {
            path,
            diff,
            pending,
        } => (files::shown(path), diff, pending),
    };
    let mut lines = vec![format!(
        "the snapshot {path} {}",
        if diff.is_some() {
            "differs:"
        } else {
            "is missing"
        }
    )];
    let mut diff = diff.iter().flat_map(|diff| diff.lines());
    lines.extend(diff.by_ref().take(MOST_DIFF_LINES).map(|line| {
        let style = match line.chars().next() {
            Some('+') => style(Status::Success),
            Some('-') => style(Status::Unexpected),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}")
    }));
    if let rest @ 1.. = diff.count() {
        lines.push(format!("… and {rest} more lines"));
    }
    lines.push(match pending {
        Some(pending) => format!(
            "read {}, then accept it: {}",
            files::shown(pending),
            accept_command(file)
        ),
        None if has_counterexample => {
            "it cannot be accepted: mend the claim, or keep it on record with `expect = \"fails\"`"
                .to_owned()
        }
        None => "it cannot be accepted while the verdict is not the expected one".to_owned(),
    });
    lines
}
