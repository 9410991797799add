//! Writes the table of a snapshot.
//!
//! Whether a point gets a line depends on that point alone, never on the size of the table, so
//! that a wider range only adds lines.

use std::fmt::Write;

use modnim_conjecture::{Conjecture, Datum, Entry, Row};
use modnim_solver::{Answer, Outcome};
use xxhash_rust::xxh64::Xxh64;

use super::rows::{BLOCK, Listing};

/// A table over one parameter lists its N-positions up to this value.
const LAST_N: u64 = 1_000;
/// The most lines before the P-positions of Kotzig's Nim are packed, a block to a line.
const MOST_UNPACKED: usize = 20_000;
/// The most lines, and about the most bytes. A checksum locks in the rest.
const MOST_LINES: usize = 100_000;
const MOST_BYTES: usize = 8 << 20;

/// Lines of text, in bounded memory.
#[derive(Default)]
struct Lines {
    text: String,
    count: usize,
    /// How many lines were not kept, and their checksum.
    rest: Option<(u64, Xxh64)>,
}

impl Lines {
    fn push(&mut self, line: &str) {
        self.count += 1;
        if self.rest.is_none()
            && self.count <= MOST_LINES
            && self.text.len() + line.len() < MOST_BYTES
        {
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

/// The plain and the packed layout grow together, until the plain one gets too long.
pub(super) struct Tabulator<'a> {
    conjecture: &'a Conjecture,
    listing: Option<Listing>,
    plain: Option<Lines>,
    packed: Lines,
    block: Option<Block>,
}

impl<'a> Tabulator<'a> {
    pub(super) fn new(conjecture: &'a Conjecture) -> Self {
        Tabulator {
            conjecture,
            listing: None,
            plain: Some(Lines::default()),
            packed: Lines::default(),
            block: None,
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
        self.plain.take_if(|lines| lines.count == MOST_UNPACKED);
        if let Some(lines) = &mut self.plain {
            lines.push(&line);
        }
        // Packing gains nothing on heaps, where at most one size of the last heap is P.
        let packs = listing == Listing::OnlyP && !row.on_heaps && row.point.len() > 1;
        let split = row.point.split_last().filter(|_| packs);
        match split.and_then(|(last, outer)| Some((last.integer()?, outer))) {
            Some((last, outer)) => self.add_to_block(outer, last),
            None => {
                self.end_block();
                self.packed.push(&line);
            }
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
            self.packed.push(&block.line);
        }
    }

    pub(super) fn finish(mut self) -> String {
        self.end_block();
        let lines = self.plain.unwrap_or(self.packed).finish();
        self.listing
            .map(|listing| format!("\ntable:   {listing}\n{lines}"))
            .unwrap_or_default()
    }
}

/// Which points like this one are listed, if it has an entry at all.
fn listing(row: Row) -> Option<Listing> {
    let is_early = |value: &Datum| value.integer().is_some_and(|n| n.unsigned_abs() <= LAST_N);
    Some(match (row.entry, row.point) {
        (Entry::Value(_), _) => Listing::EveryPoint,
        (Entry::Answer(_), _) if row.on_heaps => Listing::OnlyP,
        (Entry::Answer(Answer::Grundy(_)), _) | (Entry::Answer(_), []) => Listing::EveryPoint,
        (Entry::Answer(_), [value]) if is_early(value) => Listing::EveryPoint,
        (Entry::Answer(_), _) => Listing::OnlyP,
        _ => return None,
    })
}
