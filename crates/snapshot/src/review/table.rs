//! Compares two tables point by point, whatever their layouts.

use foldhash::{HashMap, HashSet};
use modnim_conjecture::Session;
use modnim_solver::{Answer, Outcome};

use super::finding::{Finding, Kind, Tally};
use super::points::{key, points};
use crate::snapshot::{Cell, Snapshot, Table};
use modnim_text::markdown::text;
use modnim_text::verdict::counted;

const N: Cell = Cell::Answer(Answer::Outcome(Outcome::N));

/// The rows of one snapshot.
struct Rows<'a> {
    snapshot: &'a Snapshot,
    /// The listed points in order, and their cells by [`key`].
    listed: Vec<String>,
    cells: HashMap<String, Cell<'a>>,
}

impl<'a> Rows<'a> {
    fn new(snapshot: &'a Snapshot) -> Self {
        let rows = snapshot.table.iter().flat_map(Table::rows);
        let (listed, cells) = rows
            .map(|row| (row.place(), (key(&row.place()), row.cell)))
            .unzip();
        Rows {
            snapshot,
            listed,
            cells,
        }
    }

    /// The cell at a point of the range, if there is a table.
    fn at(&self, key: &str) -> Option<Cell<'a>> {
        let table = self.snapshot.table.as_ref();
        table.map(|_| self.cells.get(key).copied().unwrap_or(N))
    }

    /// Whether a point that is not listed is N or out of range, or else why not.
    fn check_whole(&self) -> Result<(), String> {
        if self
            .snapshot
            .table
            .as_ref()
            .is_some_and(|table| table.rest.is_some())
        {
            Err("a checksum stands for the end of the table".to_owned())
        } else if self.listed.len() != self.cells.len() {
            Err("a point is listed twice".to_owned())
        } else {
            Ok(())
        }
    }

    /// Every point of the range, listed or not.
    fn points(&self, session: &mut Session) -> Result<Vec<String>, String> {
        let points = points(&self.snapshot.statement, session)?;
        let (found, checked) = (points.len() as u64, self.snapshot.checked);
        let listed = points
            .iter()
            .filter(|point| self.cells.contains_key(&key(point)));
        if found != checked {
            Err(format!(
                "the ranges have {}, and the snapshot says {checked}",
                counted(found, "point")
            ))
        } else if listed.count() != self.cells.len() {
            Err("a point outside the ranges is listed".to_owned())
        } else {
            Ok(points)
        }
    }
}

/// What has changed at the points that both sides have.
#[derive(Default)]
struct Changes {
    outcomes: Tally,
    values: Tally,
    lost: Tally,
    gained: u64,
}

impl Changes {
    fn compare(&mut self, point: &str, old: Option<Cell>, new: Option<Cell>) {
        let outcome = |cell| match cell {
            Cell::Answer(answer) => Some(answer.outcome()),
            Cell::Value(_) => None,
        };
        let is_bare = |cell| matches!(cell, Cell::Answer(Answer::Outcome(_)));
        match (old, new) {
            _ if old == new => {}
            (None, _) => self.gained += 1,
            (Some(_), None) => self.lost.add(|| point.to_owned()),
            (Some(old), Some(new)) => {
                let example = || format!("{point}: {old} → {new}");
                match outcome(old).zip(outcome(new)) {
                    Some((old, new)) if old != new => self.outcomes.add(example),
                    Some(_) if is_bare(old) => self.gained += 1,
                    Some(_) if is_bare(new) => self.lost.add(example),
                    _ => self.values.add(example),
                }
            }
        }
    }

    fn findings(self) -> impl Iterator<Item = Finding> {
        let gained = format!("The table says more at {}.", counted(self.gained, "point"));
        let findings = [
            self.outcomes.finding(Kind::Flipped, "outcome", "flipped"),
            self.values.finding(Kind::Flipped, "value", "changed"),
            self.lost
                .finding(Kind::Removed, "point", "with less in the table"),
            (self.gained > 0).then(|| Finding::new(Kind::Strengthened, gained)),
        ];
        findings.into_iter().flatten()
    }
}

pub(super) fn differences(old: &Snapshot, new: &Snapshot, session: &mut Session) -> Vec<Finding> {
    let grounds = |snapshot: &Snapshot| {
        let statement = snapshot.statement.clone();
        let points = (
            statement.ranges,
            statement.hypothesis,
            statement.definitions,
            statement.rules,
        );
        (snapshot.checked, statement.game, statement.value, points)
    };
    if grounds(old) == grounds(new) && old.table == new.table {
        return Vec::new();
    }
    let (old, new) = (Rows::new(old), Rows::new(new));
    by_points(&old, &new, session).unwrap_or_else(|why| by_rows(&old, &new, &why))
}

/// The exact differences, or why they cannot be told.
fn by_points(old: &Rows, new: &Rows, session: &mut Session) -> Result<Vec<Finding>, String> {
    let mut points = |side, rows: &Rows| {
        let points = rows.check_whole().and_then(|()| rows.points(session));
        points.map_err(|why| format!("in the {side} snapshot, {why}"))
    };
    let before = points("old", old)?;
    let mut unseen: HashSet<String> = points("new", new)?.iter().map(|point| key(point)).collect();
    let (mut changes, mut removed) = (Changes::default(), Tally::default());
    for point in before {
        let key = key(&point);
        match unseen.remove(&key) {
            true => changes.compare(&point, old.at(&key), new.at(&key)),
            false => removed.add(|| point),
        }
    }
    let mut findings: Vec<_> = changes.findings().collect();
    findings.extend(removed.finding(Kind::Removed, "point", "removed"));
    if !unseen.is_empty() {
        let added = counted(unseen.len() as u64, "point");
        let sentence = format!("{added} added, making {}.", new.snapshot.checked);
        findings.push(Finding::new(Kind::Extended, sentence));
    }
    Ok(findings)
}

/// What the rows show by themselves, after an alarm that says `why` there is no more.
fn by_rows(old: &Rows, new: &Rows, why: &str) -> Vec<Finding> {
    let sentence = format!(
        "Not understood: the points cannot all be compared, because {}. There were {}, and there are {}.",
        text(&super::clipped(why, 0)),
        old.snapshot.checked,
        new.snapshot.checked
    );
    let (mut changes, mut gone, mut come) =
        (Changes::default(), Tally::default(), Tally::default());
    for point in &old.listed {
        let key = key(point);
        match (old.cells[&key], new.cells.get(&key)) {
            (was, Some(&now)) => changes.compare(point, Some(was), Some(now)),
            (was, None) => gone.add(|| format!("{point}: {was}")),
        }
    }
    for point in new
        .listed
        .iter()
        .filter(|point| !old.cells.contains_key(&key(point)))
    {
        come.add(|| format!("{point}: {}", new.cells[&key(point)]));
    }
    let mut findings = vec![Finding::new(Kind::NotUnderstood, sentence)];
    findings.extend(changes.findings());
    findings.extend(gone.finding(Kind::NotUnderstood, "row", "no longer listed"));
    findings.extend(come.finding(Kind::NotUnderstood, "row", "newly listed"));
    findings
}
