//! The file: a statement on the first line, and a game on each further line.

use std::str::Lines;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::automaton::Automaton;
use crate::error::{Result, refuse, require};
use crate::limits::Budget;
use crate::mark::Question;

pub const FORMAT: &str = "modnim-certificate";
const VERSION: u64 = 1;

/// `[a, b]` is the linear form a·t + b.
pub type Pair = [i64; 2];

/// The two fields that every version has.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    pub parameter: String,
    pub from: i64,
    pub question: Asked,
    pub families: Vec<Family>,
    games: usize,
    pub classes: Vec<Class>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Asked {
    Normal,
    Misere,
    Grundy,
    Same,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub steps: Vec<Pair>,
    pub size: Pair,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Class {
    Open {},
    Game {
        game: usize,
        reduction: Reduction,
    },
    Renaming {
        divisors: [Pair; 2],
        multiplier: Pair,
        inverse: Pair,
    },
    Fixed {
        reductions: [Reduction; 2],
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reduction {
    pub divisor: Pair,
    pub multiplier: Pair,
    pub inverse: Pair,
    pub images: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameLine {
    pub question: Question,
    pub steps: Vec<i64>,
    pub proof: Proof,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Proof {
    None,
    Words(Automaton),
    Laps(Vec<Lap>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lap {
    pub guard: Automaton,
    pub starts: Vec<i64>,
    pub backward: Automaton,
    pub forward: Automaton,
}

pub fn lines(text: &str) -> Lines<'_> {
    text.trim_start_matches('\u{feff}').trim_end().lines()
}

pub fn version(text: &str, budget: &Budget) -> Result<u64> {
    let line = lines(text).next().unwrap_or_default();
    budget.afford(line.len().saturating_mul(4))?;
    match serde_json::from_str::<Header>(line) {
        Ok(header) if header.format == FORMAT => Ok(header.version),
        Err(error) if line.contains(FORMAT) => explain(&error),
        _ => refuse!(Malformed, "this is not a modnim certificate"),
    }
}

pub fn length_fault(present: usize, expected: usize) -> &'static str {
    if present < expected {
        "is cut short"
    } else {
        "is too long"
    }
}

/// The statement, and the lines of the games.
pub fn read_statement<'a>(text: &'a str, budget: &mut Budget) -> Result<(Statement, Lines<'a>)> {
    let version = version(text, budget)?;
    let mut lines = lines(text);
    let line = lines.next().unwrap_or_default();
    require!(
        version == VERSION,
        Malformed,
        "this certificate has version {version}, and this checker reads only version {VERSION}"
    );

    let statement: Statement = read(line, 100, 32, budget)?;
    let (expected, present) = (statement.games, lines.clone().count());
    if present != expected {
        let fault = length_fault(present, expected);
        refuse!(
            Malformed,
            "the file {fault}: `games` is {expected}, and {present} lines follow"
        );
    }
    Ok((statement, lines))
}

pub fn read_game(line: &str, budget: &mut Budget) -> Result<GameLine> {
    read(line, 16, 6, budget)
}

/// Nothing in a file is a count to allocate by, so memory grows only with the text: by at most
/// `peak` bytes for each of its bytes while it is parsed, and `kept` while it is in use.
pub fn read<T: DeserializeOwned>(
    line: &str,
    peak: usize,
    kept: usize,
    budget: &mut Budget,
) -> Result<T> {
    budget.afford(line.len().saturating_mul(peak))?;
    budget.take(line.len().saturating_mul(kept))?;
    serde_json::from_str(line).or_else(|error| explain(&error))
}

fn explain<T>(error: &serde_json::Error) -> Result<T> {
    let column = error.column();
    require!(
        !error.is_eof(),
        Malformed,
        "the line is cut short at column {column}"
    );
    let message = error.to_string();
    let message = message.trim_end_matches(&format!(" at line 1 column {column}"));
    // The message may quote the file, which must not be able to write on the reader's terminal.
    let plain = |c: char| {
        if c.is_ascii_graphic() || c == ' ' {
            c
        } else {
            '\u{fffd}'
        }
    };
    let message: String = message.chars().take(200).map(plain).collect();
    refuse!(Malformed, "column {column}: {message}")
}
