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
        let (upgraded, rest) =
            rest.split_at(rest.partition_point(|change| change.gravest() == Kind::Upgraded));
        let (added, minor) =
            rest.split_at(rest.partition_point(|change| change.gravest() != Kind::Minor));
        let stale = Vec::from_iter(&self.stale);
        let suspects = alarming.iter().chain(&stale).map(|change| &change.name);
        let is_paired = self.unlocked.is_empty() && self.orphans.is_empty();
        let headline = match (
            BTreeSet::from_iter(suspects).len(),
            changes.len(),
            self.unchanged,
        ) {
            (0, ..) if !is_paired => {
                "⚠ The snapshots and the conjecture files do not match".to_owned()
            }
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
        section(f, "Stale, so `verify` fails", &stale)?;
        section(f, "Look at these first", alarming)?;
        section(
            f,
            "Stronger verdicts, which only `verify` can confirm",
            upgraded,
        )?;
        section(f, "Only added", added)?;
        section(f, "Other edits", minor)?;
        for (what, names) in [
            ("Conjecture files with no snapshot", &self.unlocked),
            ("Snapshots with no conjecture file", &self.orphans),
        ] {
            if !names.is_empty() {
                writeln!(f, "\n⚠ {what} {}", listed(names, DESCRIBED))?;
            }
        }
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
        writeln!(f, "  - {} {}", kind.label(), listed(&names, share))?;
    }
    Ok(())
}

/// How many names there are, and the first few.
fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let shown = names.iter().take(most);
    let shown = Vec::from_iter(shown.map(|name| code(&clipped(name.as_ref(), 0))));
    let dots = if names.len() > most { ", …" } else { "" };
    format!("({}): {}{dots}", names.len(), shown.join(", "))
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
