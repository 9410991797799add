//! One short formula for a whole table, in all its parameters.
//!
//! It is sought on the smaller two thirds of the points. The verifier then tests it on the rest.

mod conditions;
mod numbers;
mod terms;

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Counterexample, Datum, Diagnostic, Entry, Session};

use crate::formula::Formula;
use crate::rows::MOST_POINTS;
use terms::Term;

/// The most points that a formula is fitted on, the least that a table needs, and the most numbers
/// in a point.
const MOST_FITTED: usize = 6_000;
const LEAST_POINTS: usize = 18;
const MOST_COORDINATES: usize = 7;

/// The points that a law is fitted on.
pub(crate) struct Sample {
    /// Each parameter, and whether it is a list.
    parameters: Vec<(String, bool)>,
    subject: &'static str,
    rows: Vec<(Vec<Vec<i64>>, Formula)>,
    /// How many points of the table are among them, and how many are not.
    pub(crate) fitted: usize,
    pub(crate) tested: usize,
}

/// The numbers of the fitted points, a column for each.
struct Columns {
    /// Every number that varies.
    coordinates: Vec<Term>,
    /// Each parameter that is a list, with its items.
    lists: Vec<(String, Vec<Term>)>,
}

fn numbers(point: &[Datum]) -> Option<Vec<Vec<i64>>> {
    let numbers = |datum: &Datum| match datum.items() {
        Some(items) => items.map(|item| item.integer()).collect(),
        None => datum.integer().map(|only| vec![only]),
    };
    let numbers: Vec<Vec<i64>> = point.iter().map(numbers).collect::<Option<_>>()?;
    // Products of two such numbers fit.
    let is_small = numbers
        .iter()
        .flatten()
        .all(|number| number.unsigned_abs() < 1 << 28);
    is_small.then_some(numbers)
}

impl Sample {
    /// The smaller points of `table`, if all of it is decided. The `subject` is `P`, `grundy` or `value`.
    pub(crate) fn read(
        session: &mut Session,
        table: &Conjecture,
        subject: &'static str,
    ) -> Result<Option<Sample>, Diagnostic> {
        let (mut rows, mut is_list) = (Vec::new(), Vec::new());
        let report = session.tabulate(table, |row| {
            is_list = Vec::from_iter(row.point.iter().map(|datum| datum.items().is_some()));
            let shown = Formula::of(row.entry, subject == "P");
            match numbers(row.point)
                .zip(shown)
                .filter(|_| rows.len() < MOST_POINTS)
            {
                Some(row) => rows.push(row),
                None => return ControlFlow::Break(()),
            }
            ControlFlow::Continue(())
        })?;
        let shape = |numbers: &[Vec<i64>]| Vec::from_iter(numbers.iter().map(Vec::len));
        if report.obstacle.is_some()
            || rows.len() < LEAST_POINTS
            || rows
                .iter()
                .any(|(numbers, _)| shape(numbers) != shape(&rows[0].0))
        {
            return Ok(None);
        }

        // A point is as large as its largest number, each taken as a share of its column's range.
        let flat = |numbers: &[Vec<i64>]| numbers.concat();
        let widen = |ends: Vec<(i64, i64)>, (numbers, _): &(Vec<Vec<i64>>, _)| {
            let both = ends.into_iter().zip(flat(numbers));
            both.map(|((low, high), x)| (low.min(x), high.max(x)))
                .collect()
        };
        let ends = Vec::from_iter(flat(&rows[0].0).into_iter().map(|x| (x, x)));
        let ends: Vec<(i64, i64)> = rows.iter().fold(ends, widen);
        rows.sort_by_cached_key(|(numbers, _)| {
            let both = flat(numbers).into_iter().zip(&ends);
            let shares = both.map(|(x, (low, high))| ((x - low) << 20) / (high - low).max(1));
            shares.fold((0, 0), |(most, sum), share| (most.max(share), sum + share))
        });
        let points = rows.len();
        rows.truncate((points * 2 / 3).min(MOST_FITTED));

        Ok(Some(Sample {
            parameters: table.parameters().iter().cloned().zip(is_list).collect(),
            subject,
            fitted: rows.len(),
            tested: points - rows.len(),
            rows,
        }))
    }

    /// Adds a point at which a proof has refuted a law. False if what the game gives there is not known.
    pub(crate) fn add(&mut self, counterexample: &Counterexample) -> bool {
        let shown = counterexample
            .answer
            .and_then(|it| Formula::of(&Entry::Answer(it), self.subject == "P"));
        let row = numbers(&counterexample.point).zip(shown);
        row.map(|row| self.rows.push(row)).is_some()
    }

    /// The cheapest claim that these points meet, if there is a short one.
    pub(crate) fn law(&self) -> Option<String> {
        let (rows, subject) = (&self.rows, self.subject);
        let mut columns = Columns {
            coordinates: Vec::new(),
            lists: Vec::new(),
        };
        for (place, (name, is_list)) in self.parameters.iter().enumerate() {
            let column = |item: usize| {
                let text = match is_list {
                    true => format!("{name}[{}]", item + 1),
                    false => name.clone(),
                };
                Term::new(
                    text,
                    1 + u32::from(*is_list),
                    rows.iter().map(|(numbers, _)| numbers[place][item]),
                )
            };
            let items = Vec::from_iter((0..rows[0].0[place].len()).map(column));
            (columns.coordinates).extend(items.iter().filter(|item| item.varies()).cloned());
            columns.lists.extend(is_list.then(|| (name.clone(), items)));
        }
        if columns.coordinates.len() > MOST_COORDINATES {
            return None;
        }
        let shown = || rows.iter().map(|(_, shown)| shown);
        let truths = shown().map(|shown| match shown {
            Formula::Truth(truth) => Some(*truth),
            _ => None,
        });
        match truths.collect::<Option<Vec<bool>>>() {
            Some(truths) => conditions::claim(subject, &columns, &truths),
            None => (shown().map(Formula::line).collect::<Option<Vec<_>>>())
                .and_then(|values| numbers::formula(&columns, &values))
                .map(|formula| format!("{subject} == {formula}")),
        }
    }
}
