//! What changed between two sets of snapshots, for the person who reviews the change.
//!
//! A difference is harmless only where it has been shown to be. Everything else is an alarm.

mod finding;
mod points;
mod proof;
mod statement;
mod summary;
mod table;

use modnim_conjecture::{Conjecture, Diagnostic, Session};

use crate::snapshot::{ReadError, Snapshot};
use finding::{Finding, Kind, clipped};
use modnim_text::markdown::{code, text};

/// One side of a comparison: `None` if there is no such file.
pub type Side = Option<Result<Snapshot, ReadError>>;

/// The changes found so far. It displays as Markdown.
#[derive(Default)]
pub struct Review {
    changes: Vec<Change>,
    unchanged: u64,
    /// The new snapshots that do not state what their conjecture files do.
    stale: Vec<Change>,
    /// The new conjecture files that have no snapshot, and the reverse.
    unlocked: Vec<String>,
    orphans: Vec<String>,
}

/// What became of one snapshot.
struct Change {
    name: String,
    title: Option<String>,
    /// The gravest first. There is at least one.
    findings: Vec<Finding>,
    /// A snapshot that is on one side only, in case it has moved.
    lone: Option<Snapshot>,
}

impl Review {
    /// Counts a snapshot that is known to be the same on both sides.
    pub fn skip(&mut self) {
        self.unchanged += 1;
    }

    /// Holds the new snapshot `name` against its conjecture file, which is `None` if it is missing.
    pub fn hold_to_its_file(
        &mut self,
        name: &str,
        snapshot: &Side,
        file: Option<Result<Conjecture, Diagnostic>>,
    ) {
        let (sentence, edits) = match (snapshot, file) {
            (None, Some(_)) => return self.unlocked.push(name.to_owned()),
            (Some(_), None) => return self.orphans.push(name.to_owned()),
            (Some(Ok(_)), Some(Err(error))) => {
                let why = text(&clipped(error.message(), 0));
                (
                    format!("Its conjecture file cannot be read: {why}."),
                    Vec::new(),
                )
            }
            (Some(Ok(snapshot)), Some(Ok(file))) if !snapshot.states(file.statement()) => (
                "The snapshot is stale. From it to its conjecture file:".to_owned(),
                statement::edits(&snapshot.statement, file.statement(), false),
            ),
            _ => return,
        };
        let findings = [Finding::new(Kind::Stale, sentence)].into_iter();
        self.stale.push(Change {
            name: name.to_owned(),
            title: None,
            findings: findings.chain(edits).collect(),
            lone: None,
        });
    }

    /// Compares the two sides of the snapshot `name`. `session` lists the points of ranges.
    pub fn compare(&mut self, name: &str, old: Side, new: Side, session: &mut Session) {
        let unreadable = |side, error: ReadError| {
            let why = text(&error.to_string());
            let sentence = format!("The {side} snapshot cannot be read: {why}.");
            vec![Finding::new(Kind::NotUnderstood, sentence)]
        };
        let title = [&new, &old]
            .into_iter()
            .find_map(|side| side.as_ref()?.as_ref().ok()?.statement.title.clone());
        let (mut findings, lone) = match (old, new) {
            (None, None) => return,
            (Some(Err(_)), None) => (vec![Finding::new(Kind::Deleted, "Deleted.")], None),
            (_, Some(Err(error))) => (unreadable("new", error), None),
            (Some(Err(error)), _) => (unreadable("old", error), None),
            (Some(Ok(old)), Some(Ok(new))) if old == new => return self.skip(),
            (Some(Ok(old)), Some(Ok(new))) => (differences(&old, &new, session), None),
            (Some(Ok(old)), None) => {
                let sentence = format!("Deleted: {}.", gist(&old));
                (vec![Finding::new(Kind::Deleted, sentence)], Some(old))
            }
            (None, Some(Ok(new))) => {
                let mut findings = vec![Finding::new(Kind::New, format!("New: {}.", gist(&new)))];
                findings.extend(statement::cautions(None, &new));
                (findings, Some(new))
            }
        };
        findings.sort_by_key(|finding| finding.kind);
        let change = Change {
            name: name.to_owned(),
            title,
            findings,
            lone,
        };
        self.add(change);
    }

    /// Adds `change`, or joins it to its other half if a snapshot has only moved.
    fn add(&mut self, change: Change) {
        let is_other_half = |other: &Change| {
            change.lone.is_some()
                && other.is_deleted() != change.is_deleted()
                && other.lone == change.lone
        };
        let Some(index) = self.changes.iter().position(is_other_half) else {
            return self.changes.push(change);
        };
        let other = self.changes.remove(index);
        let (from, to) = match change.is_deleted() {
            true => (change, other),
            false => (other, change),
        };
        let sentence = format!("Moved from {}.", code(&from.name));
        self.changes.push(Change {
            findings: vec![Finding::new(Kind::Minor, sentence)],
            lone: None,
            ..to
        });
    }
}

impl Change {
    fn gravest(&self) -> Kind {
        self.findings[0].kind
    }

    fn is_deleted(&self) -> bool {
        self.gravest() == Kind::Deleted
    }
}

fn differences(old: &Snapshot, new: &Snapshot, session: &mut Session) -> Vec<Finding> {
    let mut findings = table::differences(old, new, session);
    findings.extend(statement::differences(old, new, session));
    if findings.is_empty() {
        findings.push(Finding::new(
            Kind::Minor,
            "The same table in another layout.",
        ));
    }
    findings
}

/// What a snapshot says, as part of a sentence.
fn gist(snapshot: &Snapshot) -> String {
    let statement = &snapshot.statement;
    let subject = statement.game.as_ref().or(statement.value.as_ref());
    let said = subject.into_iter().chain(&statement.claim);
    let mut parts = Vec::from_iter(said.map(|part| code(&clipped(part, 0))));
    parts.push(proof::verdict(snapshot));
    let point = snapshot.counterexample.iter().filter(|it| !it.is_empty());
    parts.extend(point.map(|point| format!("false at {}", code(&clipped(point, 0)))));
    parts.join("; ")
}
