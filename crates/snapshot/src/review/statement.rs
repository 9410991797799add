//! Compares what two snapshots state and conclude.

use std::collections::{BTreeMap, BTreeSet};

use modnim_conjecture::{Session, Statement, Verdict};

use super::finding::{Finding, Kind};
use super::proof;
use crate::snapshot::{Snapshot, fields};
use modnim_text::markdown::code;

pub(super) fn differences(old: &Snapshot, new: &Snapshot, session: &mut Session) -> Vec<Finding> {
    use Verdict::{Holds, Proved, Table};
    let is_stronger = matches!(
        (old.verdict, new.verdict),
        (Table, Holds | Proved) | (Holds, Proved)
    );
    let mut findings = Vec::new();
    if old.verdict != new.verdict {
        let kind = if is_stronger {
            Kind::Upgraded
        } else {
            Kind::Verdict
        };
        let sentence = format!("Verdict: {} → {}.", old.verdict, new.verdict);
        findings.push(Finding {
            details: vec![format!("now {}", proof::verdict(new))],
            ..Finding::new(kind, sentence)
        });
    }
    let [was, now] = [old, new].map(|side| side.counterexample.as_deref());
    findings.extend(Finding::edit(Kind::Verdict, "Counterexample", was, now));
    let [was, now] = [old, new].map(|side| side.best.as_deref());
    findings.extend(Finding::edit(
        Kind::Caveat,
        "The part left to `best`",
        was,
        now,
    ));
    findings.extend(edits(&old.statement, &new.statement, is_stronger));
    findings.extend(cautions(Some(old), new));
    for remark in old
        .remarks
        .iter()
        .filter(|remark| !new.remarks.contains(remark))
    {
        findings.extend(Finding::edit(Kind::Minor, "Remark", Some(remark), None));
    }
    if (old.verdict, new.verdict) == (Proved, Proved) {
        findings.extend(proof::differences(&old.statement, &new.statement, session));
    }
    findings
}

/// What there is to beware of in `new` that was not in `old`.
pub(super) fn cautions(old: Option<&Snapshot>, new: &Snapshot) -> Vec<Finding> {
    let mut findings = Vec::new();
    let statement = &new.statement;
    findings.extend((new.impossible_verdict()).map(|why| Finding::new(Kind::Verdict, why)));
    if statement.slow && !old.is_some_and(|old| old.statement.slow) {
        let sentence = "Newly slow: a plain `verify` does not check it.";
        findings.push(Finding::new(Kind::Slow, sentence));
    }
    let is_new = |remark: &&String| !old.is_some_and(|old| old.remarks.contains(remark));
    for remark in new.remarks.iter().filter(is_new) {
        findings.extend(Finding::edit(Kind::Caveat, "Remark", None, Some(remark)));
    }
    findings
}

/// The lines of the statement that differ.
pub(super) fn edits(old: &Statement, new: &Statement, is_stronger: bool) -> Vec<Finding> {
    let [before, after] = [old, new].map(|statement| {
        let mut lines: BTreeMap<(&str, String), Vec<String>> = BTreeMap::new();
        let mut place = ("", String::new());
        for (field, text) in fields(statement) {
            let name = text.split(['(', '=']).next().unwrap_or_default().trim();
            match field {
                // It belongs to the rule above it.
                "option" => {}
                "rule" | "define" | "range" => place = (field, name.to_owned()),
                _ => place = (field, String::new()),
            }
            lines.entry(place.clone()).or_default().push(text);
        }
        lines
    });
    let mut findings = Vec::new();
    for place in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let [was, now] =
            [&before, &after].map(|lines| lines.get(place).map(|texts| texts.join("; ")));
        let added = if is_stronger && was.is_none() {
            Kind::Strengthened
        } else {
            Kind::Reworded
        };
        let (kind, what) = match place.0 {
            "slow" if now.is_some() => continue,
            "slow" => (Kind::Strengthened, "`slow`"),
            "title" => (Kind::Minor, "Title"),
            "source" => (Kind::Minor, "Source"),
            // Its effect is found point by point.
            "range" => (Kind::Minor, "Range"),
            "claim" => (added, "Claim"),
            "prove" => (added, "`prove`"),
            "game" => (Kind::Reworded, "Game"),
            "value" => (Kind::Reworded, "Value"),
            "status" => (Kind::Reworded, "Status"),
            "where" => (Kind::Reworded, "Hypothesis"),
            // Even a new one can change a claim, by hiding a built-in name.
            "define" => (Kind::Reworded, "Definition"),
            "rule" => (Kind::Reworded, "Rule"),
            "player" | "play" => (Kind::Reworded, "Strategy"),
            field => (Kind::Reworded, &*code(field)),
        };
        findings.extend(Finding::edit(kind, what, was.as_deref(), now.as_deref()));
    }
    let [was, now] = [old, new].map(|statement| {
        let names: Vec<&str> = statement.ranges.iter().map(|(name, _)| &**name).collect();
        names.join(", ")
    });
    findings.extend(Finding::edit(
        Kind::Reworded,
        "Parameters",
        Some(&was),
        Some(&now),
    ));
    findings
}
