//! Writes the table of a snapshot.
//!
//! Whether a point gets a line depends on that point alone, never on the size of the table, so
//! that a wider range only adds lines.

use std::fmt::Write;

use modnim_conjecture::{Conjecture, Datum, Entry, Row};
use modnim_solver::{Answer, Outcome};
use xxhash_rust::xxh64::Xxh64;

use super::rows::{BLOCK, Cell, Listing, RUN};

/// A table over one parameter lists its N-positions up to this value.
const LAST_N: u64 = 1_000;
/// The most lines before the P-positions of Kotzig's Nim are packed, a block to a line.
const MOST_UNPACKED: usize = 20_000;
/// The most lines, and about the most bytes. A checksum locks in the rest.
const MOST_LINES: usize = 100_000;
const MOST_BYTES: usize = 8 << 20;
/// The most lines of Grundy sequences, which are quick to compute and may be very long.
const MOST_RUNS: usize = 2_000;
/// The longest point that may begin a run, since a reader repeats it for each value.
const LONGEST_POINT: usize = 200;

/// Lines of text, in bounded memory.
#[derive(Default)]
struct Lines {
    text: String,
    count: usize,
    /// How many lines were not kept, and their checksum.
    rest: Option<(u64, Xxh64)>,
}

impl Lines {
    fn push(&mut self, line: &str, most: usize) {
        self.count += 1;
        if self.rest.is_none() && self.count <= most && self.text.len() + line.len() < MOST_BYTES {
            let _ = writeln!(self.text, "{line}");
            return;
        }
        let (count, checksum) = self.rest.get_or_insert_with(|| (0, Xxh64::new(0)));
        *count += 1;
        checksum.update(line.as_bytes());
        checksum.update(b"\n");
    }

    fn finish(mut self) -> String {
        if let Some((count, checksum)) = self.rest {
            let _ = writeln!(
                self.text,
                "and {count} more lines, with the checksum {:016x}",
                checksum.digest()
            );
        }
        self.text
    }
}

/// The packed line that is being written.
struct Block {
    outer: Vec<Datum>,
    number: i64,
    line: String,
}

/// The Grundy values at consecutive points, which will share a line.
struct Run {
    first: Vec<Datum>,
    /// The first point as text.
    place: String,
    values: Vec<u32>,
}

impl Run {
    /// The value of the last parameter at the end of the run, if that is an integer.
    fn end(&self) -> Option<i64> {
        Some(self.first.last()?.integer()? + (self.values.len() as i64 - 1))
    }

    /// Runs break at multiples of their length, so that a wider range moves no value.
    fn goes_on_at(&self, point: &[Datum]) -> bool {
        let (Some((last, outer)), Some(end)) = (point.split_last(), self.end()) else {
            return false;
        };
        let is_next = |last: i64| end.checked_add(1) == Some(last) && last % RUN as i64 != 0;
        self.place.len() <= LONGEST_POINT
            && self.first.starts_with(outer)
            && last.integer().is_some_and(is_next)
    }

    fn line(&self) -> String {
        let (place, cell) = (&self.place, Cell::Answer(Answer::Grundy(self.values[0])));
        match self.end().filter(|_| self.values.len() > 1) {
            Some(end) => {
                let values = Vec::from_iter(self.values.iter().map(u32::to_string));
                format!("{place}..{end}: grundy {}", values.join(" "))
            }
            None if place.is_empty() => cell.to_string(),
            None => format!("{place}: {cell}"),
        }
    }
}

/// The plain and the packed layout grow together, until the plain one gets too long.
pub(super) struct Tabulator<'a> {
    conjecture: &'a Conjecture,
    listing: Option<Listing>,
    plain: Option<Lines>,
    packed: Lines,
    block: Option<Block>,
    run: Option<Run>,
    has_runs: bool,
}

impl<'a> Tabulator<'a> {
    pub(super) fn new(conjecture: &'a Conjecture) -> Self {
        Tabulator {
            conjecture,
            listing: None,
            plain: Some(Lines::default()),
            packed: Lines::default(),
            block: None,
            run: None,
            has_runs: false,
        }
    }

    pub(super) fn push(&mut self, row: Row) {
        let Some(listing) = listing(row) else {
            return;
        };
        self.listing = match self.listing {
            Some(earlier) if earlier != listing => Some(Listing::Mixed),
            _ => Some(listing),
        };
        if let Some(value) = in_sequence(row) {
            return self.add_to_run(row.point, value);
        }
        self.end_run();
        let entry = match (row.entry, listing) {
            (Entry::Value(value), _) => value.to_string(),
            (Entry::Answer(answer @ Answer::Grundy(value)), Listing::EveryPoint) => {
                format!("{}, grundy {value}", answer.outcome())
            }
            (Entry::Answer(answer), Listing::EveryPoint) => answer.outcome().to_string(),
            (Entry::Answer(answer), _) if answer.outcome() == Outcome::P => "P".to_owned(),
            _ => return,
        };
        let line = match row.point {
            [] => entry,
            point => format!("{}: {entry}", self.conjecture.describe(point)),
        };
        self.push_plain(&line, MOST_LINES);
        // Packing gains nothing on heaps, where at most one size of the last heap is P.
        let packs = listing == Listing::OnlyP && !row.on_heaps && row.point.len() > 1;
        let split = row.point.split_last().filter(|_| packs);
        match split.and_then(|(last, outer)| Some((last.integer()?, outer))) {
            Some((last, outer)) => self.add_to_block(outer, last),
            None => {
                self.end_block();
                self.packed.push(&line, MOST_LINES);
            }
        }
    }

    fn push_plain(&mut self, line: &str, most: usize) {
        self.plain.take_if(|lines| lines.count == MOST_UNPACKED);
        if let Some(lines) = &mut self.plain {
            lines.push(line, most);
        }
    }

    fn add_to_run(&mut self, point: &[Datum], value: u32) {
        if let Some(run) = self.run.as_mut().filter(|run| run.goes_on_at(point)) {
            return run.values.push(value);
        }
        self.end_block();
        self.end_run();
        self.run = Some(Run {
            first: point.to_vec(),
            place: self.conjecture.describe(point),
            values: vec![value],
        });
    }

    fn end_run(&mut self) {
        if let Some(run) = self.run.take() {
            self.has_runs |= run.values.len() > 1;
            let line = run.line();
            self.push_plain(&line, MOST_RUNS);
            self.packed.push(&line, MOST_RUNS);
        }
    }

    fn add_to_block(&mut self, outer: &[Datum], last: i64) {
        let number = last.saturating_sub(1).div_euclid(BLOCK as i64);
        if let Some(block) = self
            .block
            .as_mut()
            .filter(|block| block.number == number && block.outer == outer)
        {
            let _ = write!(block.line, ",{last}");
            return;
        }
        self.end_block();
        let name = &self.conjecture.parameters()[outer.len()];
        self.block = Some(Block {
            outer: outer.to_vec(),
            number,
            line: format!("{}: P at {name}={last}", self.conjecture.describe(outer)),
        });
    }

    fn end_block(&mut self) {
        if let Some(block) = self.block.take() {
            self.packed.push(&block.line, MOST_LINES);
        }
    }

    /// The table, and whether it has a run.
    pub(super) fn finish(mut self) -> (String, bool) {
        self.end_block();
        self.end_run();
        let lines = self.plain.unwrap_or(self.packed).finish();
        let table = (self.listing).map(|listing| format!("\ntable:   {listing}\n{lines}"));
        (table.unwrap_or_default(), self.has_runs)
    }
}

/// The row's term of a Grundy sequence. The games that format 1 knew keep their layouts.
fn in_sequence(row: Row) -> Option<u32> {
    match row.entry {
        Entry::Answer(answer) if row.in_sequence => answer.grundy(),
        _ => None,
    }
}

/// Which points like this one are listed, if it has an entry at all.
fn listing(row: Row) -> Option<Listing> {
    let is_early = |value: &Datum| value.integer().is_some_and(|n| n.unsigned_abs() <= LAST_N);
    Some(match (row.entry, row.point) {
        (Entry::Value(_), _) => Listing::EveryPoint,
        _ if in_sequence(row).is_some() => Listing::EveryPoint,
        (Entry::Answer(_), _) if row.on_heaps => Listing::OnlyP,
        (Entry::Answer(Answer::Grundy(_)), _) | (Entry::Answer(_), []) => Listing::EveryPoint,
        (Entry::Answer(_), [value]) if is_early(value) => Listing::EveryPoint,
        (Entry::Answer(_), _) => Listing::OnlyP,
        _ => return None,
    })
}
