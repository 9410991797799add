//! Tables that are held whole, so that they can be laid out. `docs/exports.md` shows each format.

mod bfile;
mod grid;
mod latex;
mod markdown;
pub mod svg;
mod text;

use std::io;

use modnim_conjecture::{Conjecture, Datum, Diagnostic, Entry, Outline, Row};
use modnim_solver::{Answer, Budget, Outcome, Reservation};

use crate::columns::{Column, Item, items, names};
use crate::rows::Rows;
use modnim_text::verdict::one_line;

/// The most points that a [`Table`] holds.
pub const MOST_POINTS: usize = 250_000;
/// The most points of a table in a document: hundreds of pages, as a list.
const MOST_IN_A_DOCUMENT: usize = 20_000;
/// The memory that a point takes until it has been drawn, and what each number in it adds.
pub(crate) const BYTES_PER_POINT: usize = 400;
const BYTES_PER_NUMBER: usize = 80;

/// A way to write a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// Plain text.
    Text {
        /// The terminal's width, at which a grid is folded.
        width: usize,
    },
    /// A table as GitHub reads it.
    Markdown,
    /// A whole document for pdfLaTeX.
    Latex,
    /// The terms of a sequence, for the OEIS.
    BFile,
    /// A picture.
    Svg,
    /// A b-file with its terms numbered from 1, in the table's order.
    RenumberedBFile,
}

impl Export {
    /// The refusal of a table that has more points than this format takes.
    pub fn too_large(self) -> Diagnostic {
        Diagnostic::new(format!(
            "the ranges are too large for this format, which takes {} points",
            self.most_points()
        ))
        .with_hint("narrow a range, or use `--format csv`, which has no limit")
    }

    pub(crate) fn most_points(self) -> usize {
        match self {
            Export::Markdown | Export::Latex => MOST_IN_A_DOCUMENT,
            _ => MOST_POINTS,
        }
    }
}

/// The rows of one conjecture.
pub struct Table<'a> {
    pub(crate) conjecture: &'a Conjecture,
    pub(crate) cells: Vec<Cell>,
    on_heaps: bool,
    pub(crate) columns: &'a [Column],
    memory: Option<Memory>,
    is_cut: bool,
}

/// A table's share of a budget, in bytes.
struct Memory {
    reservation: Reservation,
    /// What it was given at the start.
    granted: usize,
    used: usize,
    most: usize,
}

/// One point of a table.
pub(crate) struct Cell {
    pub(crate) point: Vec<Datum>,
    entry: Entry,
    /// Whether the claim is false there.
    pub(crate) fails: bool,
}

impl Cell {
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        match self.entry {
            Entry::Answer(answer) => Some(answer.outcome()),
            _ => None,
        }
    }

    /// The memory that it takes until it has been drawn.
    fn bytes(&self) -> usize {
        let numbers: usize = self.point.iter().chain(&self.number()).map(size).sum();
        BYTES_PER_POINT + numbers * BYTES_PER_NUMBER
    }

    fn is_p(&self) -> bool {
        self.outcome() == Some(Outcome::P)
    }

    fn is_decided(&self) -> bool {
        matches!(self.entry, Entry::Answer(_) | Entry::Value(_))
    }

    /// The value, or the Grundy value.
    fn number(&self) -> Option<Datum> {
        match &self.entry {
            Entry::Answer(Answer::Grundy(value)) => Some(i64::from(*value).into()),
            Entry::Value(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// What a grid shows: a number, `P`, `N` or `?`.
    pub(crate) fn symbol(&self) -> String {
        match (self.number(), self.outcome()) {
            (Some(number), _) => number.to_string(),
            (None, Some(outcome)) => outcome.to_string(),
            (None, None) => "?".to_owned(),
        }
    }
}

impl<'a> Table<'a> {
    /// A table with no row yet.
    pub fn new(conjecture: &'a Conjecture) -> Self {
        Table {
            conjecture,
            cells: Vec::new(),
            on_heaps: false,
            columns: &[],
            memory: None,
            is_cut: false,
        }
    }

    /// A table that keeps the first rows, as many as a quarter of `budget` has room to draw.
    pub fn excerpt(conjecture: &'a Conjecture, budget: &Budget) -> Self {
        let most = (budget.memory_left() / 4).min(MOST_POINTS * 2 * BYTES_PER_POINT);
        Table::within(conjecture, budget, most, most)
    }

    /// A table for the rows of `unsolved`, as long as `budget` has room to draw them.
    pub(crate) fn for_rows_of(unsolved: &Table<'a>, budget: &Budget) -> Self {
        let bytes = unsolved
            .cells
            .iter()
            .map(|cell| cell.bytes() + BYTES_PER_NUMBER);
        Table {
            columns: unsolved.columns,
            ..Table::within(unsolved.conjecture, budget, bytes.sum(), usize::MAX)
        }
    }

    /// The memory is set aside before the solvers take what is left.
    fn within(conjecture: &'a Conjecture, budget: &Budget, granted: usize, most: usize) -> Self {
        let memory = budget.reserve(granted).ok().map(|reservation| Memory {
            reservation,
            granted,
            used: 0,
            most,
        });
        Table {
            is_cut: memory.is_none(),
            memory,
            ..Table::new(conjecture)
        }
    }

    /// The table as it is known before anything is solved: every point is undecided.
    pub fn unsolved(conjecture: &'a Conjecture, outline: Outline) -> Self {
        let cells = outline.points.into_iter().map(|point| Cell {
            point,
            entry: Entry::Undecided,
            fails: false,
        });
        Table {
            cells: cells.collect(),
            on_heaps: outline.on_heaps,
            ..Table::new(conjecture)
        }
    }

    /// What it is the table of.
    pub fn conjecture(&self) -> &'a Conjecture {
        self.conjecture
    }

    /// How many points it holds.
    pub fn points(&self) -> usize {
        self.cells.len()
    }

    /// Whether it has turned a row away.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Adds the next row, unless it has [`MOST_POINTS`] or its budget has no room.
    pub fn push(&mut self, row: Row) {
        self.on_heaps |= row.on_heaps;
        self.add(Cell {
            point: row.point.to_vec(),
            entry: row.entry.clone(),
            fails: row.fails,
        });
    }

    /// Adds the next row from a record, and not from a run.
    pub fn recall(&mut self, point: Vec<Datum>, entry: Entry, on_heaps: bool) {
        self.on_heaps |= on_heaps;
        let fails = false;
        self.add(Cell {
            point,
            entry,
            fails,
        });
    }

    /// The most points that it could still take.
    pub fn room(&self) -> usize {
        let bytes = self
            .memory
            .as_ref()
            .map(|it| it.most.saturating_sub(it.used));
        bytes.unwrap_or(usize::MAX) / BYTES_PER_POINT
    }

    /// Writes its decided points as CSV.
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut rows = Rows::csv(self.conjecture, out).with_columns(self.columns);
        for cell in &self.cells {
            rows.write(&cell.point, &cell.entry)?;
        }
        rows.flush()
    }

    fn add(&mut self, cell: Cell) {
        self.is_cut |= self.cells.len() >= MOST_POINTS;
        if let (Some(memory), false) = (&mut self.memory, self.is_cut) {
            memory.used += cell.bytes();
            self.is_cut = memory.used > memory.most
                || (memory.used > memory.granted
                    && memory.reservation.resize(memory.used).is_err());
        }
        if !self.is_cut {
            self.cells.push(cell);
        }
    }

    /// Adds the points of `unsolved` that a run which stopped early never came to.
    pub fn pad(&mut self, unsolved: Table) {
        let mut rows = self.cells.iter().peekable();
        let mut rest = unsolved.cells.into_iter();
        while rows.peek().is_some()
            && let Some(cell) = rest.next()
        {
            rows.next_if(|row| row.point == cell.point);
        }
        self.on_heaps |= unsolved.on_heaps;
        rest.for_each(|cell| self.add(cell));
    }

    /// Refuses a table whose size or shape does not suit `export`.
    pub fn check(&self, export: Export) -> Result<(), Diagnostic> {
        match export {
            _ if self.cells.len() > export.most_points() => Err(export.too_large()),
            Export::BFile | Export::RenumberedBFile | Export::Svg if !self.columns.is_empty() => {
                let error = Diagnostic::new("this format has room for one column");
                Err(error.with_hint("table one expression at a time"))
            }
            Export::BFile => bfile::check_indices(self).and_then(|()| bfile::check_terms(self)),
            Export::RenumberedBFile => bfile::check_terms(self),
            Export::Svg => svg::check(self),
            _ => Ok(()),
        }
    }

    /// The table, written out.
    pub fn export(&self, export: Export) -> Result<String, Diagnostic> {
        // Checking a picture is most of the work of drawing it, and drawing checks it too.
        if export != Export::Svg || !self.columns.is_empty() {
            self.check(export)?;
        }
        Ok(match export {
            Export::Text { width } => text::write(self, width),
            Export::Markdown => markdown::write(self),
            Export::Latex => latex::write(self),
            Export::BFile => bfile::write(self, false),
            Export::RenumberedBFile => bfile::write(self, true),
            Export::Svg => svg::write(self)?,
        })
    }

    fn title(&self) -> Option<String> {
        let title = self.conjecture.statement().title.as_deref();
        title.map(one_line).filter(|title| !title.is_empty())
    }

    /// What is tabled, as it was typed: `Γ(a,b;9) for a = 1..4, b = 1..8 where a < b`.
    fn subject(&self) -> String {
        let statement = self.conjecture.statement();
        let expression = match self.columns {
            [] => statement.game.clone().or(statement.value.clone()),
            several => Some(Vec::from_iter(several.iter().map(|it| &*it.name)).join(", ")),
        };
        let ranges = statement.ranges.iter();
        let ranges: Vec<String> = ranges
            .map(|(name, range)| format!("{name} = {range}"))
            .collect();
        let parts = [
            expression,
            (!ranges.is_empty()).then(|| format!("for {}", ranges.join(", "))),
            (statement.hypothesis.as_ref()).map(|hypothesis| format!("where {hypothesis}")),
        ];
        one_line(&Vec::from_iter(parts.into_iter().flatten()).join(" "))
    }

    /// Whether its cells are outcomes alone, with no numbers.
    pub(crate) fn has_only_outcomes(&self) -> bool {
        self.conjecture.statement().game.is_some() && !self.conjecture.has_grundy_values()
    }

    /// What the symbols mean, a sentence each, when `n` stands for an N-position.
    fn key(&self, n: &str, has_blanks: bool) -> Vec<String> {
        let mut key = Vec::new();
        if self.has_only_outcomes() || self.columns.iter().any(|column| column.is_outcome) {
            key.push("P: the second player wins.".to_owned());
            key.push(format!("{n}: the first player wins."));
        } else if self.conjecture.has_grundy_values() {
            key.push("Grundy values: the second player wins at 0.".to_owned());
        }
        if !self.cells.iter().all(Cell::is_decided) {
            key.push("?: undecided.".to_owned());
        }
        if has_blanks {
            key.push("Blank: not in the table.".to_owned());
        }
        key
    }

    /// The names of the columns, then a line for each point.
    fn list(&self) -> Vec<Vec<String>> {
        let header = names(self.conjecture, self.columns);
        let header = Vec::from_iter(header.into_iter().map(String::from));
        let line = |cell: &Cell| {
            let mut line: Vec<String> = cell.point.iter().map(Datum::to_string).collect();
            line.extend(items(&cell.entry, self.columns).iter().map(Item::to_string));
            line.resize(header.len(), "?".to_owned());
            line
        };
        let mut list = vec![header.clone()];
        list.extend(self.cells.iter().map(line));
        list
    }
}

/// How many numbers a datum holds, with one more for each list.
fn size(datum: &Datum) -> usize {
    1 + datum
        .items()
        .map_or(0, |items| items.map(|item| size(&item)).sum())
}

/// The length of the longest of `texts`, in characters.
fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> usize {
    let lengths = texts.into_iter().map(|text| text.as_ref().chars().count());
    lengths.max().unwrap_or(0)
}

/// The width of each column of `lines`.
fn widths(lines: &[Vec<String>]) -> Vec<usize> {
    let column = |index| widest(lines.iter().map(|line| &line[index]));
    (0..lines.first().map_or(0, Vec::len)).map(column).collect()
}
