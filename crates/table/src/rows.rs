//! Tables that are written a row at a time, so that they can be of any length.

use std::io::{self, Write};
use std::iter::zip;

use modnim_conjecture::{Conjecture, Datum, Entry, Row};
use serde_json::Value;

use modnim_text::json;

use crate::columns::{Column, Item, items, names};

/// The least width of a column of text.
pub(crate) const LEAST_WIDTH: usize = 4;

/// Writes rows. Those that are undecided show a `?` as text, and are left out of CSV and JSON.
pub struct Rows<'a, W: Write> {
    conjecture: &'a Conjecture,
    columns: Vec<&'a str>,
    several: &'a [Column],
    output: Output<W>,
    /// The header waits for the first row, so that an error in the input prints no empty table.
    started: bool,
}

enum Output<W: Write> {
    /// With the width of each column, which grows with what it has held.
    Text(W, Vec<usize>),
    Csv(Box<csv::Writer<W>>),
    Json(W),
}

/// The names of the columns: the parameters, then `outcome` (and `grundy`) or `value`.
pub fn columns(conjecture: &Conjecture) -> Vec<&str> {
    names(conjecture, &[])
}

impl<'a, W: Write> Rows<'a, W> {
    fn new(conjecture: &'a Conjecture, output: Output<W>) -> Self {
        Rows {
            conjecture,
            columns: columns(conjecture),
            several: &[],
            output,
            started: false,
        }
    }

    /// Columns of plain text.
    pub fn text(conjecture: &'a Conjecture, out: W) -> Self {
        Rows::new(
            conjecture,
            Output::Text(out, vec![LEAST_WIDTH; columns(conjecture).len()]),
        )
    }

    /// CSV with a header.
    pub fn csv(conjecture: &'a Conjecture, out: W) -> Self {
        Rows::new(
            conjecture,
            Output::Csv(Box::new(csv::Writer::from_writer(out))),
        )
    }

    /// A JSON object a line.
    pub fn json(conjecture: &'a Conjecture, out: W) -> Self {
        Rows::new(conjecture, Output::Json(out))
    }

    /// The same, for a value that is the list of `several` columns.
    pub(crate) fn with_columns(mut self, several: &'a [Column]) -> Self {
        (self.columns, self.several) = (names(self.conjecture, several), several);
        if let Output::Text(_, widths) = &mut self.output {
            widths.resize(self.columns.len(), LEAST_WIDTH);
        }
        self
    }

    /// Writes the header, unless it is written already. A table with no rows needs it too.
    pub fn start(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.started, true) {
            self.write_cells(&self.columns.clone())?;
        }
        Ok(())
    }

    /// Writes the next row.
    pub fn push(&mut self, row: Row) -> io::Result<()> {
        self.write(row.point, row.entry)
    }

    pub(crate) fn write(&mut self, point: &[Datum], entry: &Entry) -> io::Result<()> {
        self.start()?;
        let items = items(entry, self.several);
        if items.is_empty() && !matches!(self.output, Output::Text(..)) {
            return Ok(());
        }
        if let Output::Json(out) = &mut self.output {
            let mut object = json::point(self.conjecture, point);
            let names = self.columns[point.len()..].iter();
            let values = items.iter().map(Item::json);
            object.extend(names.map(|&name| name.to_owned()).zip(values));
            return writeln!(out, "{}", Value::Object(object));
        }
        let mut cells = Vec::from_iter(point.iter().map(ToString::to_string));
        cells.extend(items.iter().map(Item::to_string));
        cells.resize(self.columns.len(), "?".to_owned());
        self.write_cells(&cells)
    }

    fn write_cells(&mut self, cells: &[impl AsRef<str>]) -> io::Result<()> {
        match &mut self.output {
            Output::Json(_) => Ok(()),
            Output::Csv(out) => out
                .write_record(cells.iter().map(|cell| cell.as_ref()))
                .map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error,
                    other => io::Error::other(format!("{other:?}")),
                }),
            Output::Text(out, widths) => {
                for (width, cell) in zip(widths.iter_mut(), cells) {
                    *width = cell.as_ref().chars().count().max(*width);
                }
                writeln!(out, "{}", aligned(cells, widths))
            }
        }
    }

    /// Writes out what is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.output {
            Output::Text(out, _) | Output::Json(out) => out.flush(),
            Output::Csv(out) => out.flush(),
        }
    }
}

/// `text` at the right end of `width` characters. `format!` panics at a width past 65,535.
pub(crate) fn padded(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.chars().count())) + text
}

/// A line of a list, with each cell at the right of its column.
pub(crate) fn aligned(cells: &[impl AsRef<str>], widths: &[usize]) -> String {
    let cells = zip(cells, widths).map(|(cell, &width)| padded(cell.as_ref(), width));
    Vec::from_iter(cells).join("  ")
}
