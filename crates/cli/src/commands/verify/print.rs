//! What `verify` prints: a verdict for each file, then a summary.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use modnim_conjecture::{Conjecture, Datum, Diagnostic, Expect, Verdict};
use modnim_facade::verify::{Checked, Lock};
use modnim_report::json;
use modnim_report::theorem::{Theorem, document};
use modnim_report::verdict::{counted, details, extent, quoted};
use serde_json::{Value, json};

use super::{Format, accept_command};
use crate::commands::replay;
use crate::exit::Status;
use crate::{files, github, terminal};

/// The width of the column of verdicts.
const MARGIN: usize = 10;
const MOST_DIFF_LINES: usize = 200;

pub struct Printer {
    format: Format,
    verdicts: BTreeMap<String, u64>,
    /// The files and snapshots that need attention, each with its status.
    troubles: Vec<(Status, String)>,
    /// For LaTeX, which is written at the end.
    theorems: Vec<Theorem>,
}

fn style(status: Status) -> Style {
    match status {
        Status::Success => AnsiColor::Green,
        Status::Undecided => AnsiColor::Yellow,
        Status::Unexpected | Status::BadInput => AnsiColor::Red,
    }
    .on_default()
}

/// `word` and the file, and `lines` below the file.
fn entry(word: &str, status: Status, file: &Path, lines: &[String]) -> String {
    let style = style(status).bold();
    let below = lines.iter().map(|line| format!("\n{:MARGIN$}{line}", ""));
    let (file, below) = (files::printable(file), String::from_iter(below));
    format!("{style}{word:MARGIN$}{style:#}{file}{below}")
}

/// Adds a point to the list that `--all` prints.
pub(super) fn list_point(
    list: &mut String,
    format: Format,
    conjecture: &Conjecture,
    point: &[Datum],
) {
    let comma = if list.is_empty() { "" } else { "," };
    list.push_str(&match format {
        Format::Text | Format::Latex => format!("\n{:MARGIN$}  {}", "", conjecture.describe(point)),
        Format::Json => format!("{comma}{}", Value::from(json::point(conjecture, point))),
    });
}

impl Printer {
    pub(super) fn new(format: Format) -> Self {
        Printer {
            format,
            verdicts: BTreeMap::new(),
            troubles: Vec::new(),
            theorems: Vec::new(),
        }
    }

    /// Prints words: as the result, or beside it when that is JSON or LaTeX.
    fn tell(&self, text: &dyn Display) -> io::Result<()> {
        match self.format {
            Format::Text => terminal::say(text),
            _ => {
                terminal::note(text);
                Ok(())
            }
        }
    }

    fn count(&mut self, verdict: String, status: Status, file: &Path) {
        *self.verdicts.entry(verdict).or_default() += 1;
        if status != Status::Success {
            self.troubles.push((status, files::printable(file)));
        }
    }

    fn annotate(
        &self,
        file: &Path,
        line: Option<usize>,
        title: Option<&str>,
        message: &str,
    ) -> io::Result<()> {
        if github::is_listening() {
            let command = github::annotation(file, line, title, message);
            match self.format {
                Format::Text => terminal::say_as_it_is(&command)?,
                _ => terminal::note_as_it_is(&command),
            }
        }
        Ok(())
    }

    pub fn checked(
        &mut self,
        path: &Path,
        conjecture: &Conjecture,
        checked: &Checked,
        counterexamples: Option<&str>,
    ) -> io::Result<()> {
        let (file, status, report) = (path.display().to_string(), checked.status, &checked.report);
        let verdict = report.verdict.to_string();
        let mut lines = vec![extent(conjecture, report)];
        lines.extend(details(conjecture, report));
        lines.extend(replay::advice(path, conjecture, report));
        lines.extend(about_the_snapshot(&checked.lock));
        lines.extend(how_to_accept(path, checked));

        if self.format == Format::Latex {
            self.theorems.push(checked.theorem(path, conjecture));
        } else if self.format == Format::Json {
            let object = checked.json(&file, conjecture).to_string();
            match counterexamples.zip(object.strip_suffix('}')) {
                Some((points, fields)) => {
                    terminal::say(format_args!("{fields},\"counterexamples\":[{points}]}}"))?
                }
                None => terminal::say(object)?,
            }
        }
        let is_outside = matches!(checked.lock, Lock::Outside);
        if self.format == Format::Text || status != Status::Success || is_outside {
            self.tell(&entry(&verdict, status, path, &lines))?;
        }
        if let (Format::Text | Format::Latex, Some(points)) = (self.format, counterexamples)
            && !points.is_empty()
        {
            self.tell(&format_args!(
                "{:MARGIN$}every counterexample in the table:{points}",
                ""
            ))?;
        }
        if status != Status::Success {
            let message = format!("{verdict}: {}", lines.join("\n"));
            self.annotate(
                path,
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
            path,
        );
        Ok(())
    }

    pub fn error(&mut self, path: &Path, error: &Diagnostic) -> io::Result<()> {
        let file = path.display().to_string();
        match self.format {
            Format::Json => terminal::say(json::error(&file, error))?,
            _ => self.tell(&entry("error", Status::BadInput, path, &[]))?,
        }
        terminal::error(error);
        let message: Vec<&str> = [error.message()].into_iter().chain(error.hint()).collect();
        self.annotate(path, error.line(), None, &message.join("\n"))?;
        self.count("error".to_owned(), Status::BadInput, path);
        Ok(())
    }

    /// A slow file that was left out, and whose snapshot is not of its statement.
    pub fn stale(&mut self, path: &Path, conjecture: &Conjecture, lock: &Lock) -> io::Result<()> {
        let reason = "this slow file was not run, and no snapshot vouches for its statement";
        let mut lines = vec![reason.to_owned()];
        lines.extend(about_the_snapshot(lock));
        lines.push(format!(
            "run it, and accept the result: {}",
            accept_command(path)
        ));
        if self.format == Format::Json {
            terminal::say(json!({
                "file": path.display().to_string(),
                "verdict": Verdict::Undecided.to_string(),
                "checked": 0,
                "counterexample": null,
                "reason": reason,
                "snapshot": lock.name(),
            }))?;
        }
        self.tell(&entry("stale", Status::Unexpected, path, &lines))?;
        let title = conjecture.statement().title.as_deref();
        self.annotate(path, conjecture.line(), title, &lines.join("\n"))?;
        self.count("stale".to_owned(), Status::Unexpected, path);
        Ok(())
    }

    pub fn orphan(&mut self, snapshot: &Path) -> io::Result<()> {
        let file = files::shown(snapshot);
        let message = format!(
            "this snapshot has lost its conjecture file: put that back, or run `rm {}`",
            quoted(&file)
        );
        let lines = [message];
        self.tell(&entry(
            "orphan",
            Status::Unexpected,
            Path::new(&file),
            &lines,
        ))?;
        self.annotate(snapshot, None, None, &lines[0])?;
        self.troubles.push((Status::Unexpected, file));
        Ok(())
    }

    pub fn finish(self, slow: &[PathBuf]) -> io::Result<Status> {
        if !self.theorems.is_empty() {
            terminal::say(document(&self.theorems).trim_end())?;
        }
        if !slow.is_empty() {
            let names: String = slow
                .iter()
                .map(|file| format!("\n  {}", files::printable(file)))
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

fn about_the_snapshot(lock: &Lock) -> Vec<String> {
    let mut lines = Vec::from_iter(lock.sentence());
    let Lock::Broken {
        diff: Some(diff), ..
    } = lock
    else {
        return lines;
    };
    lines[0].push(':');
    let mut diff = diff.lines();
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
    lines
}

fn how_to_accept(file: &Path, checked: &Checked) -> Option<String> {
    let Lock::Broken { pending, .. } = &checked.lock else {
        return None;
    };
    Some(match pending {
        Some(pending) => format!(
            "read {}, then accept it: {}",
            files::shown(pending),
            accept_command(file)
        ),
        None if checked.report.counterexample.is_some() => {
            "it cannot be accepted: mend the claim, or keep it on record with `expect = \"fails\"`"
                .to_owned()
        }
        None => "it cannot be accepted while the verdict is not the expected one".to_owned(),
    })
}
