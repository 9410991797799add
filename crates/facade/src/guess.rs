//! From a table to the conjecture file that fits it.

use std::path::Path;
use std::time::Duration;

use modnim_conjecture::{Conjecture, Diagnostic, Engine, Rules, Session};
use modnim_guess::{Automaton, File, Guess, Patience};
use modnim_report::json;
use modnim_report::sheet::is_file;
use modnim_report::verdict::{extent, hindrance};
use serde_json::{Value, json};

use crate::{Status, files};

/// A guess as it is asked for.
pub struct Request {
    /// A game or a value, or else the path of a conjecture file.
    pub expression: String,
    /// Each parameter with its range. A periodic pattern runs along the last.
    pub ranges: Vec<(String, String)>,
    /// The points at which this is false are left out.
    pub hypothesis: Option<String>,
    /// Whether to describe the Grundy values, and not the outcomes.
    pub grundy: bool,
    /// How long to try for one proof.
    pub proof_time: Duration,
    /// The games and definitions that the expression may use. A file has its own.
    pub rules: Rules,
}

/// What a guess found.
pub struct Guessed {
    /// The conjecture, verified, if there is a pattern.
    pub file: Option<File>,
    /// If no file is proved for the whole table: an automaton that is, where one was found.
    pub automaton: Option<Automaton>,
    /// A line on what the file is worth, and one on each thing that it leaves out.
    pub notes: Vec<String>,
    /// Whether the file covers the whole table.
    pub status: Status,
}

impl Guessed {
    fn new(guess: Guess, notes: Vec<String>) -> Guessed {
        let is_whole = guess.file.is_some() && guess.misses.is_empty() && guess.obstacle.is_none();
        Guessed {
            notes,
            file: guess.file,
            automaton: guess.automaton,
            status: if is_whole {
                Status::Success
            } else {
                Status::Undecided
            },
        }
    }

    /// The fields of `verify --format json` for the file.
    pub fn json(&self) -> Value {
        let mut object = match &self.file {
            Some(file) => json::report("", &file.conjecture, &file.report),
            None => json!({ "verdict": "undecided" }),
        };
        object["file"] = Value::Null;
        object
    }
}

impl Request {
    fn table(&self) -> Result<Conjecture, Diagnostic> {
        let (expression, hypothesis) = (&*self.expression, self.hypothesis.as_deref());
        let table = match is_file(expression) {
            true => {
                let path = files::locate(Path::new(expression));
                Conjecture::table_of_file(&path, &self.ranges, hypothesis)?
            }
            false => self.rules.table(expression, &self.ranges, hypothesis)?,
        };
        match self.grundy {
            true => table.with_grundy_values(),
            false => Ok(table),
        }
    }

    /// Looks for a pattern. `engine` and `timeout` are those of the session.
    pub fn guess(
        &self,
        session: &mut Session,
        engine: Engine,
        timeout: Option<Duration>,
    ) -> Result<Guessed, Diagnostic> {
        let table = self.table()?;
        let guess = modnim_guess::guess(session, &table, self.patience(engine, timeout))?;
        let notes = notes(&table, &guess);
        Ok(Guessed::new(guess, notes))
    }

    /// Looks for a short rule that wins the game at every point. The arguments are those of
    /// [`guess`](Self::guess).
    pub fn strategy(
        &self,
        session: &mut Session,
        engine: Engine,
        timeout: Option<Duration>,
    ) -> Result<Guessed, Diagnostic> {
        if self.grundy {
            let error = Diagnostic::new("a strategy is about winning, and not about Grundy values");
            return Err(error.with_hint("ask for one of the two"));
        }
        let guess =
            modnim_guess::strategy(session, &self.table()?, self.patience(engine, timeout))?;
        let mut notes = Vec::from_iter(guess.file.iter().map(worth));
        let remarks = guess.unfinished.iter().chain(&guess.misses);
        notes.extend(remarks.flat_map(|remark| remark.lines()).map(str::to_owned));
        Ok(Guessed::new(guess, notes))
    }

    fn patience(&self, engine: Engine, timeout: Option<Duration>) -> Patience {
        let mut patience = Patience::default();
        patience.proof = match engine {
            Engine::Auto => self.proof_time,
            _ => Duration::ZERO,
        };
        // The rest of the time is for verifying the file.
        if let Some(timeout) = timeout {
            (patience.table, patience.proofs) = (timeout / 2, timeout / 4);
        }
        patience
    }
}

/// The verdict of `file`, with what it covers.
fn worth(file: &File) -> String {
    let extent = extent(&file.conjecture, &file.report);
    let joint = if extent.starts_with("for all") {
        ""
    } else {
        "for "
    };
    format!("{} {joint}{extent}", file.report.verdict)
}

fn notes(table: &Conjecture, guess: &Guess) -> Vec<String> {
    let mut notes = Vec::from_iter(guess.file.iter().map(worth));
    let unfinished = guess.unfinished.iter();
    notes.extend(unfinished.map(|line| format!("{line}; `--proof-time` allows more time")));
    notes.extend(guess.obstacle.iter().map(|obstacle| {
        let hindrance = hindrance(table, obstacle);
        format!("{hindrance}; a row is read up to its first undecided point")
    }));
    notes.extend_from_slice(&guess.misses);
    if let Some(automaton) = &guess.automaton {
        notes.push(format!(
            "{automaton}, for all sizes; `--draw FILE` draws it"
        ));
    } else if guess.file.is_none() && guess.obstacle.is_none() {
        let advice = "a pattern must fill more than half of the range, with three periods or more: \
                      a longer range may show one";
        notes.push(advice.to_owned());
    }
    notes
}
