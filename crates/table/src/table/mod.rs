//! Tables that are held whole, so that they can be laid out. `docs/exports.md` shows each format.

mod bfile;
mod grid;
mod latex;
mod markdown;
pub mod svg;
mod text;

use modnim_conjecture::{Conjecture, Datum, Diagnostic, Entry, Outline, Row};
use modnim_solver::{Answer, Outcome};

use crate::rows::columns;
use modnim_text::verdict::one_line;

/// The most points that a [`Table`] holds.
pub const MOST_POINTS: usize = 250_000;
/// The most points of a table in a document: hundreds of pages, as a list.
const MOST_IN_A_DOCUMENT: usize = 20_000;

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

    fn most_points(self) -> usize {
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
            conjecture,
            cells: cells.collect(),
            on_heaps: outline.on_heaps,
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

    /// Adds the next row, unless it has [`MOST_POINTS`].
    pub fn push(&mut self, row: Row) {
        if self.cells.len() < MOST_POINTS {
            self.on_heaps |= row.on_heaps;
            self.cells.push(Cell {
                point: row.point.to_vec(),
                entry: row.entry.clone(),
                fails: row.fails,
            });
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
        self.cells.extend(rest);
    }

    /// Refuses a table whose size or shape does not suit `export`.
    pub fn check(&self, export: Export) -> Result<(), Diagnostic> {
        match export {
            _ if self.cells.len() > export.most_points() => Err(export.too_large()),
            Export::BFile => bfile::check(self),
            Export::Svg => svg::check(self),
            _ => Ok(()),
        }
    }

    /// The table, written out.
    pub fn export(&self, export: Export) -> Result<String, Diagnostic> {
        self.check(export)?;
        Ok(match export {
            Export::Text { width } => text::write(self, width),
            Export::Markdown => markdown::write(self),
            Export::Latex => latex::write(self),
            Export::BFile => bfile::write(self),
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
        let expression = statement.game.as_ref().or(statement.value.as_ref());
        let ranges = statement.ranges.iter();
        let ranges: Vec<String> = ranges
            .map(|(name, range)| format!("{name} = {range}"))
            .collect();
        let parts = [
            expression.cloned(),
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
        if self.has_only_outcomes() {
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
        let header: Vec<String> =
            (columns(self.conjecture).into_iter().map(String::from)).collect();
        let line = |cell: &Cell| {
            let mut line: Vec<String> = cell.point.iter().map(Datum::to_string).collect();
            line.extend(cell.outcome().map(|outcome| outcome.to_string()));
            line.extend(cell.number().map(|number| number.to_string()));
            line.resize(header.len(), "?".to_owned());
            line
        };
        let mut list = vec![header.clone()];
        list.extend(self.cells.iter().map(line));
        list
    }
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
