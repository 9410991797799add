//! What a corpus proves, checks and refutes, as a page of Markdown.

use std::fmt::Write;

use modnim_conjecture::{Conjecture, Status, Verdict};

use modnim_snapshot::snapshot::Snapshot;
use modnim_text::markdown::{code, text};
use modnim_text::verdict::counted;

/// Each verdict with its heading and its meaning.
const SECTIONS: [(Verdict, &str, &str); 4] = [
    (
        Verdict::Proved,
        "Proved",
        "true for every value of one parameter, by a checked certificate",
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

P means that the second player wins, and N the first. A range `lo..hi` includes both ends. Each title links to its
conjecture file, which has notes on it. A statement is *published* as a theorem or a conjecture, or
*computed*: then it is our own, and a source only says where the question comes from.
";

/// The page for `snapshots`, each with its name, such as `kotzig/steps-1-3`. Its links lead from a
/// folder beside `conjectures/`.
pub fn page(snapshots: &[(String, Snapshot)]) -> String {
    let (mut contents, mut body) = (String::new(), String::new());
    for (verdict, heading, meaning) in SECTIONS {
        let mut members: Vec<_> = snapshots
            .iter()
            .filter(|(_, snapshot)| snapshot.verdict == verdict)
            .collect();
        if members.is_empty() {
            continue;
        }
        members.sort_by_key(|(name, _)| (folder(name), name));
        let anchor = heading.to_lowercase();
        let _ = writeln!(
            contents,
            "| [{heading}](#{anchor}) | {} | {meaning} |",
            members.len()
        );
        let _ = writeln!(body, "\n## {heading}");
        for group in members.chunk_by(|a, b| folder(&a.0) == folder(&b.0)) {
            body += &self::group(group);
        }
    }
    format!("{INTRODUCTION}\n| verdict | files | meaning |\n| --- | ---: | --- |\n{contents}{body}")
}

fn folder(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The snapshots of one folder, under their source if they share one.
fn group(members: &[&(String, Snapshot)]) -> String {
    let mut group = match folder(&members[0].0) {
        "" => "\n".to_owned(),
        folder => format!("\n### {}\n\n", text(folder)),
    };
    let sources = || {
        members
            .iter()
            .map(|(_, snapshot)| snapshot.statement.source.as_deref())
    };
    let shared = sources()
        .next()
        .flatten()
        .filter(|&first| sources().all(|source| source == Some(first)));
    if let Some(source) = shared {
        let _ = writeln!(group, "Source: {}.\n", text(source));
    }
    for (name, snapshot) in members {
        let statement = &snapshot.statement;
        let title = statement.title.as_deref().filter(|title| !title.is_empty());
        let status = statement.status.map(|status| match status {
            Status::Computed => status.to_string(),
            _ => format!("published {status}"),
        });
        let source = statement.source.as_deref().filter(|_| shared.is_none());
        let about: Vec<String> = status.into_iter().chain(source.map(text)).collect();
        let about = match about.join("; ") {
            about if about.is_empty() => about,
            about => format!(" ({about})"),
        };
        let _ = writeln!(
            group,
            "- **[{}](../conjectures/{}.toml)**{about}\\\n  {}\\\n  {}",
            text(title.unwrap_or(name)),
            in_a_link(name),
            claim(snapshot),
            extent(snapshot)
        );
    }
    group
}

/// `path` with every byte that could end a link, or mean something in one, as `%XX`.
fn in_a_link(path: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(byte).collect()
}

fn claim(snapshot: &Snapshot) -> String {
    let statement = &snapshot.statement;
    let mut line = match (&statement.game, &statement.value) {
        (Some(game), _) => code(game),
        (_, Some(value)) => format!("With {}", code(&format!("value = {value}"))),
        _ => "Everywhere".to_owned(),
    };
    if let Some(hypothesis) = &statement.hypothesis {
        let _ = write!(line, " where {}", code(hypothesis));
    }
    let mut lines = match (&statement.claim, &statement.strategy) {
        (Some(claim), Some(strategy)) => {
            format!("{line}: {}, playing {}", code(claim), code(&strategy.play))
        }
        (Some(claim), None) => format!("{line}: {}", code(claim)),
        (None, _) => line.trim_start_matches("With ").to_owned(),
    };
    for (index, (name, meaning)) in statement.definitions.iter().enumerate() {
        let word = if index == 0 { "with" } else { "and" };
        let _ = write!(
            lines,
            "\\\n  {word} {}",
            code(&format!("{name} = {meaning}"))
        );
    }
    lines
}

/// Where the verdict is known to be true, and any caveat.
fn extent(snapshot: &Snapshot) -> String {
    let statement = &snapshot.statement;
    let ranges = statement.ranges.iter();
    let ranges = ranges.filter(|(name, _)| {
        snapshot.verdict != Verdict::Proved || statement.prove.as_ref() != Some(name)
    });
    let ranges: Vec<String> = ranges
        .map(|(name, range)| code(&format!("{name} = {range}")))
        .collect();
    let ranges = |word| match ranges.join(", ") {
        ranges if ranges.is_empty() => ranges,
        ranges => format!(" {word} {ranges}"),
    };
    let points = counted(snapshot.checked, "point");
    let mut line = match (snapshot.verdict, snapshot.counterexample.as_deref()) {
        (Verdict::Proved, _) => {
            let values = Conjecture::new(statement.clone())
                .ok()
                .and_then(|it| it.proved_values());
            let values = values.or(statement.prove.clone()).unwrap_or_default();
            format!("Proved for all {}{}.", text(&values), ranges("and each of"))
        }
        (_, Some("")) => "False.".to_owned(),
        (_, Some(point)) => format!("False at {}.", code(point)),
        (Verdict::Holds, _) => format!("Holds at {points}{}.", ranges("in")),
        _ => format!("{points}{}.", ranges("in")),
    };
    // These sentences are modnim's own, and quote expressions in backticks.
    let sentence = |sentence: &str| {
        let parts = sentence.split('`').enumerate();
        let parts = parts.map(|(index, part)| match index % 2 {
            0 => {
                let gap = |has: bool| if has { " " } else { "" };
                format!(
                    "{}{}{}",
                    gap(part.starts_with(' ')),
                    text(part),
                    gap(part.ends_with(' '))
                )
            }
            _ => code(part),
        });
        parts.collect::<String>()
    };
    if let Some(best) = &snapshot.best {
        let _ = write!(line, " {}", sentence(best));
    }
    for remark in &snapshot.remarks {
        let _ = write!(line, " Note: {}.", sentence(remark));
    }
    line
}
