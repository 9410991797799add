//! Compares what two verdicts cover. A proof can shrink while its table keeps every point.

use foldhash::HashSet;
use modnim_conjecture::{Phrase, Session, Statement, Verdict};
use modnim_text::markdown::{code, text};

use super::finding::{Finding, Kind, Tally, clipped};
use super::points::{key, points};
use crate::snapshot::Snapshot;

/// The most phrases of a scope that are shown.
const PHRASES: usize = 40;

/// The verdict with its scope, as Markdown.
pub(super) fn verdict(snapshot: &Snapshot) -> String {
    let scope = snapshot.statement.scope(snapshot.verdict, snapshot.checked);
    let joint = if scope.proved().is_empty() { "," } else { "" };
    format!("{}{joint} {}", snapshot.verdict, markdown(&scope.phrases()))
}

fn markdown(phrases: &[Phrase]) -> String {
    let shown = phrases.iter().take(PHRASES).map(|phrase| match phrase {
        Phrase::Formula(formula) => code(&clipped(formula, 0)),
        words => words.to_string(),
    });
    String::from_iter(shown) + if phrases.len() > PHRASES { " …" } else { "" }
}

/// How the proofs of two proved statements differ.
pub(super) fn differences(old: &Statement, new: &Statement, session: &mut Session) -> Vec<Finding> {
    let scopes = [old, new].map(|statement| statement.scope(Verdict::Proved, 0));
    let [was, now] = [&scopes[0], &scopes[1]].map(|scope| scope.proved());
    if was == now {
        return Vec::new();
    }
    let kind = match was.len() == now.len() && (0..was.len()).all(|at| keeps(was, now, at)) {
        true => Kind::Strengthened,
        false => Kind::Removed,
    };
    // The opening words, and the end that both have, come in the whole sentence below.
    let ends = was.iter().rev().zip(now.iter().rev());
    let same = ends.take_while(|(was, now)| was == now).count();
    let [before, after] = [was, now].map(|phrases| {
        let differing = phrases[..phrases.len() - same].iter().skip(1);
        String::from_iter(differing.map(Phrase::to_string))
    });
    let mut changed = Finding::edit(kind, "What is proved", Some(&before), Some(&after));
    if let Some(changed) = &mut changed {
        changed
            .details
            .push(format!("in full, it is proved {}", markdown(now)));
    }
    changed
        .into_iter()
        .chain(lost_proofs(old, new, session))
        .collect()
}

/// Whether the phrase at `at` gives up no value of an unbounded parameter.
fn keeps(was: &[Phrase], now: &[Phrase], at: usize) -> bool {
    let (Phrase::Formula(old), Phrase::Formula(new)) = (&was[at], &now[at]) else {
        return was[at] == now[at];
    };
    let has_stride = was
        .get(at + 1)
        .is_some_and(|next| next.to_string().trim() == "by");
    match [old, new].map(|formula| Vec::from_iter(formula.splitn(3, ' '))) {
        _ if old == new => true,
        [old, new] => match (&old[..], &new[..]) {
            ([name, "≥", old], [same, "≥", new]) if name == same && !has_stride => {
                matches!((old.parse::<i64>(), new.parse()), (Ok(old), Ok(new)) if old >= new)
            }
            // The range of another parameter, whose values `lost_proofs` compares.
            ([name, "=", _], [same, "=", _]) => name == same,
            _ => false,
        },
    }
}

/// There is a proof for each value of the other parameters, even one with no row.
fn lost_proofs(old: &Statement, new: &Statement, session: &mut Session) -> Option<Finding> {
    let is_unbounded = |name: &str| {
        let names = old.prove.iter().flat_map(|names| names.split(','));
        names.map(str::trim).any(|unbounded| unbounded == name)
    };
    let [before, after] = [old, new].map(|statement| {
        let mut others = statement.clone();
        (others.hypothesis, others.prove) = (None, None);
        for (_, range) in others
            .ranges
            .iter_mut()
            .filter(|(name, _)| is_unbounded(name))
        {
            // One value of the same kind, since the range itself may be empty.
            let is_of_lists = range.starts_with("heaps") || range.starts_with("tuples");
            if is_of_lists { "[[0]]" } else { "0" }.clone_into(range);
        }
        others
    });
    if before.ranges == after.ranges {
        return None;
    }
    match (points(&before, session), points(&after, session)) {
        (Ok(before), Ok(after)) => {
            let kept: HashSet<String> = after.iter().map(|point| key(point)).collect();
            let is_shown = |pair: &&str| !is_unbounded(pair.split('=').next().unwrap_or(pair));
            let mut lost = Tally::default();
            for point in before.iter().filter(|point| !kept.contains(&key(point))) {
                lost.add(|| Vec::from_iter(point.split(' ').filter(is_shown)).join(" "));
            }
            lost.finding(Kind::Removed, "proof", "removed")
        }
        (Err(why), _) | (_, Err(why)) => {
            let why = text(&clipped(&why, 0));
            let sentence = format!("Not understood: the proofs cannot be compared: {why}.");
            Some(Finding::new(Kind::NotUnderstood, sentence))
        }
    }
}
