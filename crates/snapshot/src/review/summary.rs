//! A review as Markdown, which stays short however much has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use super::finding::{Kind, clipped};
use super::{Change, Review};
use modnim_text::markdown::{code, text};
use modnim_text::verdict::counted;

/// In each section: the snapshots that are described, and those that are only named after them.
const DESCRIBED: usize = 15;
const NAMED: usize = 30;
/// The findings that are shown for one snapshot.
const FINDINGS: usize = 8;

impl Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        changes.sort_by_key(|change| (change.gravest(), &change.name));
        let (alarming, rest) =
            changes.split_at(changes.partition_point(|change| change.gravest().is_alarming()));
        let (added, minor) =
            rest.split_at(rest.partition_point(|change| change.gravest() != Kind::Minor));
        let headline = match (alarming.len(), rest.len(), self.unchanged) {
            (0, 0, 0) => "No snapshots on either side".to_owned(),
            (0, 0, _) => "No snapshot changed".to_owned(),
            (0, changed, _) => format!(
                "{} changed, and nothing is lost",
                counted(changed as u64, "snapshot")
            ),
            (1, ..) => "⚠ 1 snapshot needs a close look".to_owned(),
            (count, ..) => format!("⚠ {count} snapshots need a close look"),
        };
        writeln!(f, "## {headline}")?;
        section(f, "Look at these first", alarming)?;
        section(f, "Only added", added)?;
        section(f, "Other edits", minor)?;
        match self.unchanged {
            0 => Ok(()),
            count => writeln!(f, "\n{} unchanged.", counted(count, "snapshot")),
        }
    }
}

fn section(f: &mut Formatter<'_>, heading: &str, changes: &[&Change]) -> fmt::Result {
    if changes.is_empty() {
        return Ok(());
    }
    writeln!(f, "\n### {heading}\n")?;
    let (described, rest) = changes.split_at(changes.len().min(DESCRIBED));
    described
        .iter()
        .try_for_each(|change| describe(f, change))?;
    if rest.is_empty() {
        return Ok(());
    }
    // Every kind of alarm is counted, so that none can hide behind many others.
    let mut by_kind: BTreeMap<Kind, Vec<&str>> = BTreeMap::new();
    for change in rest {
        let kinds: BTreeSet<Kind> = change.findings.iter().map(|finding| finding.kind).collect();
        for kind in kinds
            .into_iter()
            .filter(|&kind| kind.is_alarming() || kind == change.gravest())
        {
            by_kind.entry(kind).or_default().push(&change.name);
        }
    }
    writeln!(f, "- And {} more:", rest.len())?;
    let share = NAMED / by_kind.len();
    for (kind, names) in by_kind {
        let shown: Vec<String> = names
            .iter()
            .take(share)
            .map(|name| code(&clipped(name, 0)))
            .collect();
        let dots = if names.len() > share { ", …" } else { "" };
        writeln!(
            f,
            "  - {} ({}): {}{dots}",
            kind.label(),
            names.len(),
            shown.join(", ")
        )?;
    }
    Ok(())
}

fn describe(f: &mut Formatter<'_>, change: &Change) -> fmt::Result {
    write!(f, "- {}", code(&clipped(&change.name, 0)))?;
    match change.title.as_deref() {
        None | Some("") => writeln!(f)?,
        Some(title) => writeln!(f, ": {}", text(&clipped(title, 0)))?,
    }
    let (shown, rest) = change
        .findings
        .split_at(change.findings.len().min(FINDINGS));
    for finding in shown {
        writeln!(f, "  - {}", finding.sentence)?;
        for detail in &finding.details {
            writeln!(f, "    - {detail}")?;
        }
    }
    if !rest.is_empty() {
        let mut labels: Vec<&str> = rest.iter().map(|finding| finding.kind.label()).collect();
        labels.dedup();
        writeln!(f, "  - And {} more: {}.", rest.len(), labels.join(", "))?;
    }
    Ok(())
}
