//! A table cut into rows along its last range, and what is found for each.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Datum, Diagnostic, Obstacle, Session};

use crate::fit::Fit;
use crate::formula::{Formula, Sample};
use crate::pattern::Proved;

pub(crate) const MOST_POINTS: usize = 100_000;
const MOST_ROWS: usize = 500;

/// The points that differ only in the parameter along which a pattern is sought.
pub(crate) struct Row {
    /// The first of them.
    pub(crate) point: Vec<Datum>,
    /// Those before the first undecided one. There is at least one.
    pub(crate) samples: Vec<Sample>,
    pub(crate) basis: Option<Basis>,
}

/// Where a row's claim comes from.
pub(crate) enum Basis {
    Theorem(Proved),
    Fit(Fit),
}

/// A table with at least one range.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub(crate) conjecture: &'a Conjecture,
    /// The place among the parameters of the last range that is more than one number.
    pub(crate) axis: usize,
}

impl<'a> Table<'a> {
    pub(crate) fn new(conjecture: &'a Conjecture) -> Result<Self, Diagnostic> {
        let mut ranges = conjecture.statement().ranges.iter();
        match ranges.rposition(|(_, range)| range.parse::<i64>().is_err()) {
            Some(axis) => Ok(Table { conjecture, axis }),
            None => Err(Diagnostic::new("a pattern needs a parameter to run along")
                .with_hint("add a range, such as `--range n=1..100`")),
        }
    }

    /// What a claim calls the entries: `P`, `grundy` or `value`.
    pub(crate) fn subject(&self) -> &'static str {
        match self.conjecture.statement().game {
            Some(_) if self.conjecture.has_grundy_values() => "grundy",
            Some(_) => "P",
            None => "value",
        }
    }

    pub(crate) fn name(&self) -> &'a str {
        &self.conjecture.parameters()[self.axis]
    }

    /// The other parameters, with their values in `row`.
    pub(crate) fn others<'r>(&self, row: &'r Row) -> Vec<(&'a str, &'r Datum)> {
        let names = self.conjecture.parameters().iter().map(String::as_str);
        let mut others: Vec<_> = names.zip(&row.point).collect();
        others.remove(self.axis);
        others
    }

    /// `a=2: `, or nothing if there is one parameter.
    pub(crate) fn label(&self, row: &Row) -> String {
        let pairs = self
            .others(row)
            .into_iter()
            .map(|(name, value)| format!("{name}={value}"));
        match Vec::from_iter(pairs).join(" ") {
            pairs if pairs.is_empty() => pairs,
            pairs => pairs + ": ",
        }
    }

    /// `n = 4..60`, from the first of `samples` to the last.
    pub(crate) fn span(&self, samples: &[Sample]) -> String {
        format!(
            "{} = {}..{}",
            self.name(),
            samples[0].0,
            samples[samples.len() - 1].0
        )
    }

    /// The rows that start with a decided point, and the first thing that was left undecided.
    pub(crate) fn rows(
        &self,
        session: &mut Session,
    ) -> Result<(Vec<Row>, Option<Obstacle>), Diagnostic> {
        // Each row with whether an undecided point has ended it.
        #[expect(
            clippy::mutable_key_type,
            reason = "a datum is ordered by its value alone"
        )]
        let mut rows: BTreeMap<Vec<Datum>, (Row, bool)> = BTreeMap::new();
        let (mut points, mut refusal) = (0, None);
        let report = session.tabulate(self.conjecture, |found| {
            let mut others = found.point.to_vec();
            let value = others.remove(self.axis);
            let (row, has_ended) = rows.entry(others).or_insert_with(|| {
                let point = found.point.to_vec();
                (
                    Row {
                        point,
                        samples: Vec::new(),
                        basis: None,
                    },
                    false,
                )
            });
            match value
                .integer()
                .zip(Formula::of(found.entry, self.subject() == "P"))
                .filter(|_| !*has_ended)
            {
                Some((t, shown)) => row.samples.push((t.into(), shown)),
                None => *has_ended = true,
            }
            points += usize::from(!*has_ended);
            refusal = self.refusal(&value, points, rows.len());
            match refusal {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        })?;
        let rows = rows
            .into_values()
            .map(|(row, _)| row)
            .filter(|row| !row.samples.is_empty());
        refusal.map_or(Ok((rows.collect(), report.obstacle)), Err)
    }

    fn refusal(&self, value: &Datum, points: usize, rows: usize) -> Option<Diagnostic> {
        let name = self.name();
        let (message, hint) = if value.integer().is_none() {
            (
                format!(
                    "a pattern runs along the last range, and {name}={value} is not an integer"
                ),
                "put a range of integers last",
            )
        } else if points > MOST_POINTS {
            (
                format!("a guess reads at most {MOST_POINTS} points"),
                "guess on a shorter range, then check a longer one with `verify --range`",
            )
        } else if rows > MOST_ROWS {
            (
                format!("a guess has at most {MOST_ROWS} rows"),
                "shorten the ranges before the last: each of their points makes a row",
            )
        } else {
            return None;
        };
        Some(Diagnostic::new(message).with_hint(hint))
    }
}
