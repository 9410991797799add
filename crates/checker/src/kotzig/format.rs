//! The file: a statement on the first line, and a game on each further line.

use std::str::Lines;

use serde::Deserialize;

use super::automaton::Automaton;
use crate::claim::Question;
use crate::error::{Result, refuse, require};
use crate::limits::Budget;
use crate::text::{length_fault, lines, read, version};

const VERSION: u64 = 1;

/// `[a, b]` is the linear form a·t + b.
pub type Pair = [i64; 2];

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

/// The statement, and the lines of the games.
pub fn read_statement<'a>(text: &'a str, budget: &mut Budget) -> Result<(Statement, Lines<'a>)> {
    let version = version(text, budget)?;
    let mut lines = lines(text);
    let line = lines.next().unwrap_or_default();
    require!(
        version == VERSION,
        Malformed,
        "this certificate has version {version}, and a single theorem has version {VERSION}"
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
