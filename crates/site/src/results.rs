//! What a corpus proves, checks and refutes, as a page of Markdown or a LaTeX document.

use std::collections::HashMap;
use std::fmt::Write;

use modnim_conjecture::{Conjecture, Status, Verdict};
use modnim_snapshot::snapshot::Snapshot;
use modnim_text::markdown::{code, text};
use modnim_text::theorem::{self, Conclusion, Math, Piece, Theorem};

use crate::accepted::Accepted;

/// Each verdict with its heading and its meaning.
const SECTIONS: [(Verdict, &str, &str); 4] = [
    (
        Verdict::Proved,
        "Proved",
        "true for all the values that it names, by a checked certificate",
    ),
    (
        Verdict::Holds,
        "Checked",
        "true at every point of a finite range, and not proved here beyond it",
    ),
    (
        Verdict::Fails,
        "Refuted",
        "false, and kept with the first counterexample",
    ),
    (
        Verdict::Table,
        "Tabled",
        "a table that is locked in, with no claim",
    ),
];

const INTRODUCTION: &str = "\
# Results

<!-- `modnim results` writes this page from the snapshots. -->

Each title links to its conjecture file, which has notes on it. A statement is *published* as a theorem or a
conjecture, or *computed*: then it is our own, and a source only says where the question comes from. Variables between
bounds are integers, and the games and symbols are explained [at the end](#notation).
";

/// The results that a folder of snapshots holds.
#[derive(Debug, Default)]
pub struct Results {
    theorems: Vec<Theorem>,
    unsettled: Vec<(String, String)>,
    accepted: Accepted,
    /// For the proved files that Lean has accepted: the theorem, and whether the kernel sufficed.
    in_lean: HashMap<String, (String, bool)>,
}

/// What a snapshot says of its statement.
pub(crate) fn conclusion(snapshot: &Snapshot) -> Conclusion {
    let mut conclusion = Conclusion::new(snapshot.verdict, snapshot.checked);
    conclusion.counterexample = snapshot.counterexample.clone();
    conclusion.remarks = snapshot
        .best
        .iter()
        .chain(&snapshot.remarks)
        .cloned()
        .collect();
    conclusion
}

/// The page for `snapshots`, each with its name, such as `kotzig/steps-1-3`. Its links lead from a
/// folder beside `conjectures/`. It takes each snapshot's word for what its file says.
pub fn page(snapshots: &[(String, Snapshot)]) -> String {
    let mut results = Results::default();
    for (name, snapshot) in snapshots {
        results.add(
            name,
            snapshot,
            Conjecture::new(snapshot.statement.clone()).ok().as_ref(),
        );
    }
    results.markdown()
}

impl Results {
    /// No results yet. The page will name the theorems that Lean has `accepted`.
    pub fn with_lean(accepted: Accepted) -> Self {
        Results {
            accepted,
            ..Results::default()
        }
    }

    /// Adds a snapshot, with its conjecture `file` if that can be read. Its verdict counts only if
    /// the file still has its statement.
    pub fn add(&mut self, name: &str, snapshot: &Snapshot, file: Option<&Conjecture>) {
        let why = match file {
            Some(file) if snapshot.is_behind(file.statement()).is_none() => {
                if let Some((theorem, by_kernel)) = self.accepted.theorem(name, file.statement())
                    && snapshot.verdict == Verdict::Proved
                {
                    self.in_lean
                        .insert(name.into(), (theorem.into(), by_kernel));
                }
                return self
                    .theorems
                    .push(Theorem::new(name, file, Some(&conclusion(snapshot))));
            }
            Some(_) => "its snapshot does not match it",
            None => "its file is missing or has an error",
        };
        self.unsettled.push((name.to_owned(), why.to_owned()));
    }

    /// The names of the snapshots whose verdicts do not count, each with the reason.
    pub fn unsettled(&self) -> &[(String, String)] {
        &self.unsettled
    }

    fn with(&self, verdict: Verdict) -> Vec<&Theorem> {
        let all = self.theorems.iter();
        let mut members = Vec::from_iter(all.filter(|theorem| theorem.verdict == Some(verdict)));
        members.sort_by_key(|&theorem| (folder(theorem), &theorem.name));
        members
    }

    /// The paragraph on how many of the proved files Lean has accepted.
    fn on_lean(&self) -> String {
        let (all, theorems) = (self.in_lean.len(), self.in_lean.values());
        let kernel = theorems.filter(|(_, by_kernel)| *by_kernel).count();
        match all {
            0 => String::new(),
            _ => format!(
                "\nLean has accepted {all} of these as theorems. By `#print axioms`, {kernel} rest on its kernel \
                 alone, and {} also on its\ncompiler, through `native_decide`. `modnim lean` writes them.\n",
                all - kernel
            ),
        }
    }

    /// A document for pdfLaTeX, with what is proved first.
    pub fn latex(&self) -> String {
        let sections = SECTIONS
            .iter()
            .flat_map(|&(verdict, ..)| self.with(verdict));
        theorem::document(&Vec::from_iter(sections.cloned()))
    }

    /// A page whose links lead from a folder beside `conjectures/`.
    pub fn markdown(&self) -> String {
        let (mut contents, mut body) = (String::new(), String::new());
        let mut section = |heading: &str, count: usize, meaning: &str, entries: String| {
            if count > 0 {
                let anchor = heading.to_lowercase();
                let _ = writeln!(contents, "| [{heading}](#{anchor}) | {count} | {meaning} |");
                let _ = write!(body, "\n## {heading}\n{entries}");
            }
        };
        for (verdict, heading, meaning) in SECTIONS {
            let members = self.with(verdict);
            let groups = members.chunk_by(|a, b| folder(a) == folder(b));
            let mut entries = match verdict {
                Verdict::Proved => self.on_lean(),
                _ => String::new(),
            };
            entries.extend(groups.map(|members| group(members, &self.in_lean)));
            section(heading, members.len(), meaning, entries);
        }
        let unsettled = self.unsettled.iter();
        let unsettled = unsettled.map(|(name, why)| format!("- {}: {why}.\n", link(name, name)));
        section(
            "Unsettled",
            self.unsettled.len(),
            "no verdict is known until `modnim verify --accept` has run on it",
            format!("\n{}", String::from_iter(unsettled)),
        );
        body += "\n## Notation\n\n";
        for notation in theorem::notation(&self.theorems) {
            let _ = writeln!(body, "- {}", markdown(&notation.meaning));
        }
        format!(
            "{INTRODUCTION}\n| verdict | files | meaning |\n| --- | ---: | --- |\n{contents}{body}"
        )
    }
}

fn folder(theorem: &Theorem) -> &str {
    theorem
        .name
        .rsplit_once('/')
        .map_or("", |(folder, _)| folder)
}

/// The statements of one folder, under their source if they share one.
fn group(members: &[&Theorem], in_lean: &HashMap<String, (String, bool)>) -> String {
    let mut group = match folder(members[0]) {
        "" => "\n".to_owned(),
        folder => format!("\n### {}\n\n", text(folder)),
    };
    let is_shared = members.iter().all(|it| it.source == members[0].source);
    if let Some(source) = members[0].source.as_ref().filter(|_| is_shared) {
        let _ = writeln!(group, "Source: {}.\n", text(source));
    }
    for theorem in members {
        let status = theorem.status.map(|status| match status {
            Status::Computed => status.to_string(),
            _ => format!("published {status}"),
        });
        let source = theorem.source.as_deref().filter(|_| !is_shared);
        let about = match Vec::from_iter(status.into_iter().chain(source.map(text))).join("; ") {
            about if about.is_empty() => about,
            about => format!(" ({about})"),
        };
        let title = link(
            theorem.title.as_ref().unwrap_or(&theorem.name),
            &theorem.name,
        );
        // The heading says "proved" for all of its section.
        let finding = (theorem.verdict != Some(Verdict::Proved)).then_some(&theorem.finding);
        let verdict = Math::joined(finding.into_iter().chain(&theorem.remarks).cloned(), " ");
        let setting = Math::joined(theorem.setting.iter().cloned(), " ");
        let definitions = theorem.defining_sentence().unwrap_or_default();
        let _ = write!(group, "- **{title}**{about}");
        for line in [&setting, &theorem.claim, &definitions, &verdict] {
            if !line.0.is_empty() {
                let _ = write!(group, "\\\n  {}", markdown(line));
            }
        }
        if let Some((name, by_kernel)) = in_lean.get(&theorem.name) {
            let trust = if *by_kernel {
                "the kernel alone"
            } else {
                "`native_decide`"
            };
            let _ = write!(group, "\\\n  In Lean: {}, by {trust}.", code(name));
        }
        group.push('\n');
    }
    group
}

/// A link to a conjecture file. Every byte of its name that could end the link is written `%XX`.
fn link(title: &str, name: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let path = String::from_iter(name.bytes().map(byte));
    format!("[{}](../conjectures/{path}.toml)", text(title))
}

/// `math` as Markdown, in Unicode wherever that has the signs.
fn markdown(math: &Math) -> String {
    let is_text = |piece: &Piece| match piece {
        Piece::Above(script) | Piece::Below(script) => script.in_small_digits(true).is_some(),
        _ => !matches!(piece, Piece::Typed(_)),
    };
    let run = |run: &[Piece]| match run {
        [Piece::Above(script)] if !is_text(&run[0]) => format!("<sup>{}</sup>", markdown(script)),
        [Piece::Below(script)] if !is_text(&run[0]) => format!("<sub>{}</sub>", markdown(script)),
        [Piece::Typed(typed)] => code(typed),
        _ => {
            let plain = Math(run.to_vec()).to_string();
            let gap = |has: bool| if has { " " } else { "" };
            let (before, after) = (
                plain.starts_with(' '),
                plain.len() > 1 && plain.ends_with(' '),
            );
            format!("{}{}{}", gap(before), text(&plain), gap(after))
        }
    };
    math.0
        .chunk_by(|a, b| is_text(a) && is_text(b))
        .map(run)
        .collect()
}
