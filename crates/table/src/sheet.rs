//! From what a user asks for to a table that is written out, within a run's limits.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use modnim_conjecture::{Conjecture, Datum, Diagnostic, Entry, Report, Rules, Session, Statement};
use modnim_solver::{Budget, Undecided};
use modnim_text::json;
use modnim_text::verdict::one_line;
use serde_json::Value;

use crate::columns::{Column, Item, items, names};
use crate::rows::Rows;
use crate::table::{BYTES_PER_POINT, Export, MOST_POINTS, Table};

/// A table as it is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// A game or a value for each column, or else the path of one conjecture file.
    pub expressions: Vec<String>,
    /// Each parameter with its range. Of a file's ranges they replace those of the same name.
    pub ranges: Vec<(String, String)>,
    /// The points at which this is false are left out.
    pub hypothesis: Option<String>,
    /// Whether games get their Grundy values.
    pub grundy: bool,
    /// A title, in place of a file's.
    pub title: Option<String>,
    /// The games and definitions that the expressions may use. A file has its own.
    pub rules: Rules,
}

/// A table that is ready to be filled in.
#[derive(Debug)]
pub struct Sheet {
    conjecture: Conjecture,
    /// Empty unless there are several.
    columns: Vec<Column>,
}

/// What became of a table that has to be held whole.
#[derive(Debug)]
pub enum Layout {
    /// It is written out, with `?` at any point that the report leaves undecided.
    Written(String, Box<Report>),
    /// It has more points than the format takes.
    TooLarge,
    /// The run's limits leave no room to list its points, or to hold them.
    Undecided(Undecided),
}

/// Whether `expression` names a conjecture file.
pub fn is_file(expression: &str) -> bool {
    let extension = Path::new(expression).extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

impl Request {
    /// Reads and checks it. A file's claim is no part of its table.
    pub fn compile(&self) -> Result<Sheet, Diagnostic> {
        let (mut statement, grundy, columns) = match &self.expressions[..] {
            [] => return Err(Diagnostic::new("there is nothing to table")),
            [only] => {
                let table = self.alone(only)?;
                let grundy = self.grundy || table.has_grundy_values();
                (table.statement().clone(), grundy, Vec::new())
            }
            _ => {
                let (statement, columns) = self.side_by_side()?;
                (statement, false, columns)
            }
        };
        statement.title = self.title.clone().or(statement.title);
        let mut conjecture = match is_file(&self.expressions[0]) {
            true => Conjecture::new(statement)?,
            false => self.rules.conjecture(statement)?,
        };
        if grundy {
            conjecture = conjecture.with_grundy_values()?;
        }
        let names = names(&conjecture, &columns);
        if let Some(place) = (1..names.len()).find(|&place| names[..place].contains(&names[place]))
        {
            let error = Diagnostic::new(format!(
                "`{}` is the name of a column already",
                names[place]
            ));
            return Err(error.with_hint(match columns.is_empty() {
                true => "give the parameter another name",
                false => "leave it out: each parameter and each expression has one column",
            }));
        }
        Ok(Sheet {
            conjecture,
            columns,
        })
    }

    fn alone(&self, expression: &str) -> Result<Conjecture, Diagnostic> {
        let hypothesis = self.hypothesis.as_deref();
        match is_file(expression) {
            true => Conjecture::table_of_file(Path::new(expression), &self.ranges, hypothesis),
            false => self.rules.table(expression, &self.ranges, hypothesis),
        }
    }

    /// The statement whose value is the list of the columns.
    fn side_by_side(&self) -> Result<(Statement, Vec<Column>), Diagnostic> {
        let (mut statement, mut columns, mut items) =
            (Statement::default(), Vec::new(), Vec::new());
        for expression in &self.expressions {
            if is_file(expression) {
                let error = Diagnostic::new(format!("{expression} is a table of its own"));
                return Err(error.with_hint("name one file; `--rules FILE` lends its games and definitions to several columns"));
            }
            let alone = self.alone(expression)?;
            if alone.parameters().len() > self.ranges.len() {
                let error = Diagnostic::new("`±` cannot stand in one of several columns");
                return Err(error.with_hint("give each sign a column"));
            }
            statement = alone.statement().clone();
            let (is_game, typed) = (statement.game.take().is_some(), one_line(expression));
            let name = match typed {
                game if is_game && self.grundy => format!("grundy({game})"),
                // A spreadsheet would run it as a formula.
                typed if typed.starts_with(['+', '-']) => format!("({typed})"),
                typed => typed,
            };
            let is_outcome = is_game && !self.grundy;
            items.push(match is_outcome {
                true => format!("if P({name}) then 0 else 1"),
                false => name.clone(),
            });
            columns.push(Column { name, is_outcome });
        }
        statement.value = Some(format!("[({})]", items.join("), (")));
        Ok((statement, columns))
    }
}

impl Sheet {
    /// What is tabled. With several columns, its value is the list of them.
    pub fn conjecture(&self) -> &Conjecture {
        &self.conjecture
    }

    /// The names of its columns, with the parameters first.
    pub fn columns(&self) -> Vec<&str> {
        names(&self.conjecture, &self.columns)
    }

    /// Solves the table and writes it a row at a time, with one of the constructors of [`Rows`].
    // Not generic, so that the loop is compiled here, optimised, and not in the caller's crate.
    pub fn stream<'a>(
        &'a self,
        session: &mut Session,
        rows: fn(&'a Conjecture, &'a mut dyn Write) -> Rows<'a, &'a mut dyn Write>,
        out: &'a mut dyn Write,
    ) -> io::Result<Result<Report, Diagnostic>> {
        let mut rows = rows(&self.conjecture, out).with_columns(&self.columns);
        let mut written = Ok(());
        let report = session.tabulate(&self.conjecture, |row| {
            written = rows.push(row);
            if written.is_ok() && row.ends_a_batch {
                written = rows.flush();
            }
            go_on(written.is_ok())
        });
        written?;
        if report.is_ok() {
            rows.start()?;
        }
        rows.flush()?;
        Ok(report)
    }

    /// Solves the table and lays it out. One that does not suit `export` is refused before it is
    /// solved. `budget` is the session's.
    pub fn lay_out(
        &self,
        session: &mut Session,
        budget: &Budget,
        export: Export,
    ) -> Result<Layout, Diagnostic> {
        let unsolved = match self.unsolved(session, budget, export.most_points())? {
            Ok(unsolved) => unsolved,
            Err(Some(why)) => return Ok(Layout::Undecided(why)),
            Err(None) => return Ok(Layout::TooLarge),
        };
        let (mut table, mut fits) = (Table::for_rows_of(&unsolved, budget), Ok(()));
        if table.is_cut() {
            return Ok(Layout::Undecided(Undecided::Memory));
        }
        unsolved.check(export)?;
        let is_a_sequence = matches!(export, Export::BFile | Export::RenumberedBFile);
        let report = session.tabulate(&self.conjecture, |row| {
            table.push(row);
            // Only the terms can show that a b-file is not one of integers.
            if row.ends_a_batch && is_a_sequence {
                fits = table.check(export);
            }
            go_on(fits.is_ok() && !table.is_cut())
        })?;
        fits?;
        // A picture of nothing is not worth overrunning the limit for.
        if let (Export::Svg, 0, Err(why)) = (export, report.checked, budget.check()) {
            return Ok(Layout::Undecided(why));
        }
        match report.obstacle {
            Some(_) => table.pad(unsolved),
            None => drop(unsolved),
        }
        Ok(match table.is_cut() {
            true => Layout::Undecided(Undecided::Memory),
            false => Layout::Written(table.export(export)?, Box::new(report)),
        })
    }

    /// Solves the table, to be exported later. Each point goes to `on_row` with a value for each of
    /// the [`columns`](Self::columns), null where it is undecided. The table itself is `None` if it
    /// is too large to hold.
    pub fn fill(
        &self,
        session: &mut Session,
        budget: &Budget,
        on_row: &mut dyn FnMut(Vec<Value>),
    ) -> Result<(Option<Table<'_>>, Report), Diagnostic> {
        let unsolved = self.unsolved(session, budget, MOST_POINTS)?.ok();
        let mut table = unsolved
            .as_ref()
            .map(|unsolved| Table::for_rows_of(unsolved, budget));
        let width = self.columns().len();
        let mut send = |point: &[Datum], entry: &Entry| {
            let mut values = Vec::from_iter(point.iter().map(json::datum));
            values.extend(items(entry, &self.columns).iter().map(Item::json));
            values.resize(width, Value::Null);
            on_row(values);
        };
        let report = session.tabulate(&self.conjecture, |row| {
            table.iter_mut().for_each(|table| table.push(row));
            send(row.point, row.entry);
            ControlFlow::Continue(())
        })?;
        let mut table = table.filter(|table| !table.is_cut());
        if let (Some(table), Some(unsolved), Some(_)) = (&mut table, unsolved, &report.obstacle) {
            let reached = table.points();
            table.pad(unsolved);
            for cell in &table.cells[reached..] {
                send(&cell.point, &Entry::Undecided);
            }
        }
        Ok((table.filter(|table| !table.is_cut()), report))
    }

    /// The table with every point undecided. It is refused for the limit that stands in the way, or
    /// with no reason if it has more than `most` points.
    fn unsolved(
        &self,
        session: &mut Session,
        budget: &Budget,
        most: usize,
    ) -> Result<Result<Table<'_>, Option<Undecided>>, Diagnostic> {
        let room = budget.memory_left() / BYTES_PER_POINT;
        let outline = session.outline(&self.conjecture, room.min(most))?;
        Ok(match (outline, budget.check()) {
            // The outline may lack points, which would show as not in the table.
            (_, Err(why)) => Err(Some(why)),
            (None, _) => Err((room < most).then_some(Undecided::Memory)),
            (Some(outline), _) => {
                let mut table = Table::unsolved(&self.conjecture, outline);
                table.columns = &self.columns;
                Ok(table)
            }
        })
    }
}

fn go_on(is_well: bool) -> ControlFlow<()> {
    match is_well {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    }
}
