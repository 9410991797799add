//! The table of a snapshot that has been read.

use std::fmt;

use modnim_solver::{Answer, Outcome};

/// A packed line has the P-positions among so many values of the last parameter.
pub(super) const BLOCK: usize = 24;
/// A run has the Grundy values at up to so many consecutive values of the last parameter.
pub(super) const RUN: usize = 20;
/// The most parameters of a point, so that a row takes little more memory than its line.
const MOST_PARAMETERS: usize = 1 << 16;

/// Which points of the range a table lists. Every other point is an N-position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// All of them.
    EveryPoint,
    /// The P-positions.
    OnlyP,
    /// The P-positions, and some of the others.
    Mixed,
}

impl Listing {
    pub(super) const ALL: [Listing; 3] = [Listing::EveryPoint, Listing::OnlyP, Listing::Mixed];
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Listing::EveryPoint => "every point",
            Listing::OnlyP => "only the points that are P",
            Listing::Mixed => "all the points that are P, and some others",
        })
    }
}

/// What a table shows at one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// The outcome or Grundy value of the game.
    Answer(Answer),
    /// The value, as it is written: `7`, `3/2`, `true`, `[1,8]`.
    Value(&'a str),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Answer(Answer::Outcome(outcome)) => outcome.fmt(f),
            Cell::Answer(answer @ Answer::Grundy(value)) => {
                write!(f, "{}, grundy {value}", answer.outcome())
            }
            Cell::Value(value) => f.write_str(value),
        }
    }
}

/// One listed point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed<'a> {
    /// Each parameter with its value, as they are written: `("n", "23")`, `("h", "[1,8]")`.
    pub point: Vec<(&'a str, &'a str)>,
    /// What the table shows there.
    pub cell: Cell<'a>,
}

impl Listed<'_> {
    /// The point as text: `a=2 n=23`.
    pub fn place(&self) -> String {
        let pairs = self
            .point
            .iter()
            .map(|&(name, value)| [name, value].join("="));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

/// The lines of a very long table that are not written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rest {
    /// How many there are.
    pub lines: u64,
    /// Their XXH64.
    pub checksum: u64,
}

impl Rest {
    pub(super) fn parse(line: &str) -> Option<Rest> {
        let (lines, checksum) = line
            .strip_prefix("and ")?
            .split_once(" more lines, with the checksum ")?;
        Some(Rest {
            lines: lines.parse().ok()?,
            checksum: u64::from_str_radix(checksum, 16).ok()?,
        })
    }
}

/// A snapshot's table. It keeps its text, and parses a row when it is asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// Which points it lists.
    pub listing: Listing,
    /// What follows the rows, if the table is too long to be written out.
    pub rest: Option<Rest>,
    /// Lines that [`parse_line`] accepts.
    pub(super) text: String,
}

impl Table {
    /// The listed points, in the table's order.
    pub fn rows(&self) -> impl Iterator<Item = Listed<'_>> {
        self.text.lines().filter_map(parse_line).flatten()
    }
}

/// The points on one line of a table.
pub(super) fn parse_line(line: &str) -> Option<Vec<Listed<'_>>> {
    let (point, entry) = match line.split_once(": ") {
        Some((point, entry)) => (parse_point(point)?, entry),
        None => (Vec::new(), line),
    };
    let Some(packed) = entry.strip_prefix("P at ") else {
        let cell = parse_cell(entry)?;
        return Some(vec![Listed { point, cell }]);
    };
    let (name, values) = parse_pair(packed)?;
    let rows = values.split(',').enumerate().map(|(index, value)| {
        (index < BLOCK && value.parse::<i64>().is_ok()).then(|| Listed {
            point: [&point[..], &[(name, value)]].concat(),
            cell: Cell::Answer(Answer::Outcome(Outcome::P)),
        })
    });
    rows.collect()
}

/// The run `a=2 n=7..9: grundy 3 0 1` with a line for each point, or `None` if `line` is no run.
pub(super) fn expand_run(line: &str) -> Option<String> {
    let (points, values) = line.split_once(": grundy ")?;
    let (before, ends) = points.rsplit_once('=')?;
    let (first, last) = ends.split_once("..")?;
    let (first, last) = (first.parse::<i64>().ok()?, last.parse::<i64>().ok()?);
    let count = values.split(' ').count();
    if count > RUN || last.checked_sub(first)? != count as i64 - 1 {
        return None;
    }
    let rows = (first..=last).zip(values.split(' ')).map(|(at, value)| {
        let cell = Cell::Answer(Answer::Grundy(value.parse().ok()?));
        Some(format!("{before}={at}: {cell}"))
    });
    Some(rows.collect::<Option<Vec<_>>>()?.join("\n"))
}

/// Reads `a=2 n=23`.
pub(super) fn parse_point(text: &str) -> Option<Vec<(&str, &str)>> {
    let pairs = text.split_terminator(' ').enumerate();
    pairs
        .map(|(index, pair)| parse_pair(pair).filter(|_| index < MOST_PARAMETERS))
        .collect()
}

fn parse_pair(text: &str) -> Option<(&str, &str)> {
    // A name is printed, so it must not be able to write on the reader's terminal.
    let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_control);
    text.split_once('=')
        .filter(|(name, value)| is_name(name) && is_value(value))
}

fn parse_cell(text: &str) -> Option<Cell<'_>> {
    let answer = match (text, text.split_once(", grundy ")) {
        ("P", _) => Answer::Outcome(Outcome::P),
        ("N", _) => Answer::Outcome(Outcome::N),
        (_, Some((_, value))) => Answer::Grundy(value.parse().ok()?),
        _ => return is_value(text).then_some(Cell::Value(text)),
    };
    Some(Cell::Answer(answer)).filter(|cell| cell.to_string() == text)
}

/// Whether `text` is made of numbers, truth values and brackets, as a datum is.
fn is_value(text: &str) -> bool {
    let is_atom = |atom: &str| {
        matches!(atom, "" | "true" | "false")
            || atom.splitn(2, '/').all(|part| part.parse::<i64>().is_ok())
    };
    !text.is_empty()
        && text.matches('[').count() == text.matches(']').count()
        && text.split(['[', ',', ']']).all(is_atom)
}
