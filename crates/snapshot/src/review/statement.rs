//! Compares what two snapshots state and conclude.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use modnim_conjecture::{Conjecture, Session, Statement, Verdict};

use super::finding::{Finding, Kind, Tally, clipped};
use super::points::{key, points};
use crate::snapshot::{Snapshot, fields};
use modnim_text::markdown::{code, text};

pub(super) fn differences(old: &Snapshot, new: &Snapshot, session: &mut Session) -> Vec<Finding> {
    use Verdict::{Holds, Proved, Table};
    let is_stronger = matches!(
        (old.verdict, new.verdict),
        (Table, Holds | Proved) | (Holds, Proved)
    );
    let mut findings = Vec::new();
    if old.verdict != new.verdict {
        let kind = if is_stronger {
            Kind::Strengthened
        } else {
            Kind::Verdict
        };
        let sentence = format!("Verdict: {} → {}.", old.verdict, new.verdict);
        findings.push(Finding::new(kind, sentence));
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
    if (old.verdict, new.verdict) == (Proved, Proved)
        && old.statement.ranges != new.statement.ranges
    {
        findings.extend(narrower_proof(&old.statement, &new.statement, session));
    }
    findings
}

/// What there is to beware of in `new` that was not in `old`.
pub(super) fn cautions(old: Option<&Snapshot>, new: &Snapshot) -> Vec<Finding> {
    let mut findings = Vec::new();
    let statement = &new.statement;
    let is_proved = new.verdict == Verdict::Proved;
    if new.verdict.contradicts(statement.expect) || (is_proved && statement.prove.is_none()) {
        let sentence = format!(
            "This statement cannot lock in the verdict `{}`.",
            new.verdict
        );
        findings.push(Finding::new(Kind::Verdict, sentence));
    }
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
fn edits(old: &Statement, new: &Statement, is_stronger: bool) -> Vec<Finding> {
    let [before, after] = [old, new].map(|statement| {
        let mut lines: BTreeMap<(&str, String), Vec<String>> = BTreeMap::new();
        for (field, text) in fields(statement) {
            let name = match (field, text.split_once(" = ")) {
                ("define" | "range", Some((name, _))) => name.split('(').next().unwrap_or(name),
                _ => "",
            };
            lines
                .entry((field, name.to_owned()))
                .or_default()
                .push(text);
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

/// A proof covers more than its table, so it can shrink while the table keeps every point.
fn narrower_proof(old: &Statement, new: &Statement, session: &mut Session) -> Vec<Finding> {
    let [was, now] =
        [old, new].map(|statement| Conjecture::new(statement.clone()).ok()?.proved_values());
    let least = |values: &Option<String>| values.as_ref()?.split_once(" ≥ ")?.1.parse::<i64>().ok();
    let kind = match least(&was).zip(least(&now)) {
        Some((was, now)) if now <= was => Kind::Strengthened,
        _ => Kind::Removed,
    };
    let mut findings = Vec::from_iter(Finding::edit(
        kind,
        "What is proved",
        was.as_deref(),
        now.as_deref(),
    ));

    // There is a proof for each value of the other parameters, even one with no row.
    let [before, after] = [old, new].map(|statement| {
        let mut others = statement.clone();
        others.hypothesis = None;
        for (name, range) in &mut others.ranges {
            if statement.prove.as_ref() == Some(name) {
                "0".clone_into(range);
            }
        }
        others
    });
    if before.ranges == after.ranges {
        return findings;
    }
    findings.extend(match (points(&before, session), points(&after, session)) {
        (Ok(before), Ok(after)) => {
            let kept: HashSet<String> = after.iter().map(|point| key(point)).collect();
            let fixed = format!("{}=0", old.prove.as_deref().unwrap_or_default());
            let mut lost = Tally::default();
            for point in before.iter().filter(|point| !kept.contains(&key(point))) {
                lost.add(|| {
                    Vec::from_iter(point.split(' ').filter(|pair| *pair != fixed)).join(" ")
                });
            }
            lost.finding(Kind::Removed, "proof", "removed")
        }
        (Err(why), _) | (_, Err(why)) => {
            let why = text(&clipped(&why, 0));
            let sentence = format!("Not understood: the proofs cannot be compared: {why}.");
            Some(Finding::new(Kind::NotUnderstood, sentence))
        }
    });
    findings
}
