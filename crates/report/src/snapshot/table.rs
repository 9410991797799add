//! The table of a snapshot, in the fullest of three layouts that stays readable.

use std::fmt::Write;

use modnim_conjecture::{Conjecture, Datum, Entry, Row};
use modnim_solver::{Answer, Outcome};
use xxhash_rust::xxh64::Xxh64;

/// The most points of a game's table that are all listed.
const EVERY_POINT: usize = 2_000;
/// The most P-positions that get a line each.
const EACH_P: usize = 5_000;
/// Beyond that, a line has the P-positions among so many values of the last parameter.
const BLOCK: i64 = 40;
/// The most lines, and about the most bytes, in any layout. A checksum locks in the rest.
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
        if self.count <= MOST_LINES && self.text.len() < MOST_BYTES {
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

/// The line of the most compact layout that is being written.
struct Block {
    outer: Vec<Datum>,
    number: i64,
    line: String,
}

/// All three layouts grow together, and each is dropped when it gets too long.
pub(super) struct Table<'a> {
    conjecture: &'a Conjecture,
    every_point: Option<Lines>,
    each_p: Option<Lines>,
    blocks: Lines,
    block: Option<Block>,
}

impl<'a> Table<'a> {
    pub(super) fn new(conjecture: &'a Conjecture) -> Self {
        Table {
            conjecture,
            every_point: Some(Lines::default()),
            each_p: Some(Lines::default()),
            blocks: Lines::default(),
            block: None,
        }
    }

    pub(super) fn push(&mut self, row: Row) {
        let conjecture = self.conjecture;
        let line = |entry: &dyn std::fmt::Display| match row.point {
            [] => entry.to_string(),
            point => format!("{}: {entry}", conjecture.describe(point)),
        };
        let answer = match (row.entry, &mut self.every_point) {
            (Entry::Answer(answer), _) => *answer,
            (Entry::Value(value), Some(lines)) => return lines.push(&line(value)),
            _ => return,
        };

        self.every_point
            .take_if(|lines| row.on_heaps || lines.count == EVERY_POINT);
        if let Some(lines) = &mut self.every_point {
            lines.push(&match answer {
                Answer::Outcome(outcome) => line(&outcome),
                Answer::Grundy(value) => {
                    line(&format_args!("{}, grundy {value}", answer.outcome()))
                }
            });
        }
        if answer.outcome() == Outcome::N {
            return;
        }
        self.each_p.take_if(|lines| lines.count == EACH_P);
        if let Some(lines) = &mut self.each_p {
            lines.push(&line(&Outcome::P));
        }
        match row
            .point
            .split_last()
            .and_then(|(last, outer)| Some((last.integer()?, outer)))
        {
            Some((last, outer)) => self.add_to_block(outer, last),
            None => {
                self.end_block();
                self.blocks.push(&line(&Outcome::P));
            }
        }
    }

    fn add_to_block(&mut self, outer: &[Datum], last: i64) {
        let number = last.saturating_sub(1).div_euclid(BLOCK);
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
        let line = match outer {
            [] => format!("P at {name}={last}"),
            _ => format!("{}: P at {name}={last}", self.conjecture.describe(outer)),
        };
        self.block = Some(Block {
            outer: outer.to_vec(),
            number,
            line,
        });
    }

    fn end_block(&mut self) {
        if let Some(block) = self.block.take() {
            self.blocks.push(&block.line);
        }
    }

    pub(super) fn finish(mut self) -> String {
        self.end_block();
        let (layout, lines) = match (self.every_point, self.each_p) {
            (Some(lines), _) if lines.count == 0 => return String::new(),
            (Some(lines), _) => ("every point", lines),
            (None, lines) => ("only the points that are P", lines.unwrap_or(self.blocks)),
        };
        format!("\ntable:   {layout}\n{}", lines.finish())
    }
}
