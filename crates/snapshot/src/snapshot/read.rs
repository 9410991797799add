//! Reads a `.snap` file back.

use std::io::{self, Read};
use std::iter::Peekable;

use modnim_conjecture::{Expect, Statement, Status, Strategy, Verdict};
use modnim_solver::strategy::Player;

use super::rows::{Cell, Listing, Rest, Table, expand_run, parse_line, parse_point};
use super::{FORMAT, PLAYERS, VERSION, below_header, diff, fields, least_version, lines};

/// Twice what the longest table and the longest statement come to.
const MOST_BYTES: usize = 20 << 20;
/// More lines above the table than a conjecture file has room for.
const MOST_FIELDS: usize = 1 << 18;

/// What a snapshot says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The statement without its notes. Each text is on one line, and the rules and
    /// definitions are sorted.
    pub statement: Statement,
    /// `Holds`, `Proved`, `Fails` or `Table`: nothing else is locked in.
    pub verdict: Verdict,
    /// The number of points that met the hypothesis.
    pub checked: u64,
    /// The first point at which the claim is false: `a=2 n=23`. It is empty with no parameters.
    pub counterexample: Option<String>,
    /// A sentence on how much a strategy leaves to perfect play.
    pub best: Option<String>,
    /// Sentences on why the claim says less than it seems to.
    pub remarks: Vec<String>,
    /// The table, if the statement has a game or a value.
    pub table: Option<Table>,
}

/// Why a file is not a snapshot that can be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It could not be read at all.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is larger than any that modnim writes.
    #[error("it is larger than a snapshot can be ({} MiB)", MOST_BYTES >> 20)]
    TooLarge,
    /// It is some other kind of file.
    #[error("it is not a modnim snapshot: it lacks the line `{FORMAT} 1`")]
    Foreign,
    /// It has this later format.
    #[error("it has format {0}, and this modnim reads up to format {VERSION}: install a newer one")]
    Newer(u32),
    /// It starts like a snapshot, and goes wrong.
    #[error("line {line}: {reason}")]
    Damaged {
        /// The line of the file, from 1.
        line: usize,
        /// What is wrong there.
        reason: String,
    },
}

type Result<T> = std::result::Result<T, ReadError>;

fn damaged(line: usize, reason: impl Into<String>) -> ReadError {
    let reason = reason.into();
    ReadError::Damaged { line, reason }
}

impl Snapshot {
    /// Reads a `.snap` file, and no more than 20 MiB of it.
    pub fn read(file: impl Read) -> Result<Snapshot> {
        let mut bytes = Vec::new();
        file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MOST_BYTES {
            return Err(ReadError::TooLarge);
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            let lines = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n');
            damaged(lines.count(), "the text is not UTF-8")
        })?;
        Snapshot::parse(text)
    }

    /// Reads the text of a `.snap` file, or only its body.
    pub fn parse(text: &str) -> Result<Snapshot> {
        if text.len() > MOST_BYTES {
            return Err(ReadError::TooLarge);
        }
        if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            return Err(damaged(index + 1, "a merge conflict was left here"));
        }
        let (header, body) = below_header(text);
        let mut reader = Reader {
            lines: (header + 1..)
                .zip(body.lines().map(str::trim_end))
                .filter(|(_, line)| !line.is_empty())
                .peekable(),
            at: header,
            fields: 0,
            has_runs: false,
        };
        let version = reader.version()?;
        let first_line = reader.at;
        let statement = reader.statement()?;
        let snapshot = Snapshot {
            verdict: reader.verdict(&statement)?,
            checked: reader.required("checked", |text| text.parse().ok())?,
            counterexample: reader.optional("counterexample", |text| {
                parse_point(text).map(|_| text.to_owned())
            })?,
            best: reader.text("best")?,
            remarks: reader.repeated("remark", |text| Some(text.to_owned()))?,
            table: None,
            statement,
        };
        if snapshot.counterexample.is_some() != (snapshot.verdict == Verdict::Fails) {
            let reason = "the verdict `fails` has a counterexample, and no other has";
            return Err(damaged(reader.at, reason));
        }
        let table = reader.table(&snapshot, version)?;
        if version < least_version(&snapshot.statement, reader.has_runs) {
            let reason = format!("what follows is more than format {version} holds");
            return Err(damaged(first_line, reason));
        }
        match reader.lines.next() {
            Some((line, _)) => Err(damaged(line, "expected the end of the snapshot")),
            None => Ok(Snapshot { table, ..snapshot }),
        }
    }

    /// Whether it was made from `statement`, apart from notes and spacing.
    pub fn states(&self, statement: &Statement) -> bool {
        fields(&self.statement) == fields(statement)
    }

    /// Why it cannot vouch for `statement`, if it cannot: the lines that differ, as a unified diff,
    /// or a sentence on its verdict.
    pub fn is_behind(&self, statement: &Statement) -> Option<String> {
        match self.states(statement) {
            true => self.impossible_verdict(),
            false => Some(diff(
                &lines(fields(&self.statement)),
                &lines(fields(statement)),
            )),
        }
    }

    /// A sentence on the verdict, if no run of the statement would have been accepted with it.
    pub(crate) fn impossible_verdict(&self) -> Option<String> {
        let Statement { expect, prove, .. } = &self.statement;
        let is_possible = match self.verdict {
            verdict if verdict.contradicts(*expect) => false,
            Verdict::Proved => prove.is_some(),
            Verdict::Holds => prove.is_none(),
            _ => true,
        };
        (!is_possible).then(|| {
            format!(
                "This statement cannot lock in the verdict `{}`.",
                self.verdict
            )
        })
    }
}

/// The choice that is written `text`.
fn named<T: ToString>(choices: impl IntoIterator<Item = T>, text: &str) -> Option<T> {
    choices.into_iter().find(|name| name.to_string() == text)
}

/// Takes the lines in the order in which they are written.
struct Reader<I: Iterator> {
    /// Those that are not blank, with their numbers.
    lines: Peekable<I>,
    /// The number of the last one taken.
    at: usize,
    fields: usize,
    has_runs: bool,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Reader<I> {
    fn version(&mut self) -> Result<u32> {
        let (at, line) = self.lines.next().ok_or(ReadError::Foreign)?;
        self.at = at;
        let version = line.strip_prefix(FORMAT).ok_or(ReadError::Foreign)?;
        match version.trim().parse() {
            Ok(version @ 1..=VERSION) => Ok(version),
            Ok(version) if version > VERSION => Err(ReadError::Newer(version)),
            _ => Err(damaged(at, "this is no version of the format")),
        }
    }

    fn optional<T>(&mut self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let Some((at, text)) = self.lines.next_if_map(|(at, line)| {
            let text = line
                .strip_prefix(key)
                .and_then(|rest| rest.strip_prefix(':'));
            text.map(|text| (at, text.trim_start())).ok_or((at, line))
        }) else {
            return Ok(None);
        };
        (self.at, self.fields) = (at, self.fields + 1);
        if self.fields > MOST_FIELDS {
            return Err(ReadError::TooLarge);
        }
        match parse(text).filter(|_| !text.contains(char::is_control)) {
            None => Err(damaged(at, format!("`{key}` cannot have this value"))),
            value => Ok(value),
        }
    }

    fn required<T>(&mut self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        self.optional(key, parse)?
            .ok_or_else(|| match self.lines.peek() {
                Some(&(at, _)) => damaged(at, format!("expected `{key}:`")),
                None => damaged(self.at, format!("the file ends before `{key}:`")),
            })
    }

    fn repeated<T>(&mut self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>> {
        std::iter::from_fn(|| self.optional(key, &parse).transpose()).collect()
    }

    fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.optional(key, |text| Some(text.to_owned()))
    }

    fn flag(&mut self, key: &str, set: &str) -> Result<bool> {
        let found = self.optional(key, |text| (text == set).then_some(()))?;
        Ok(found.is_some())
    }

    fn statement(&mut self) -> Result<Statement> {
        let statuses = [Status::Theorem, Status::Conjecture, Status::Computed];
        let pair = |text: &str| {
            let (name, meaning) = text.split_once(" = ")?;
            Some((name.to_owned(), meaning.to_owned()))
        };
        let player = |text: &str| -> Option<Player> {
            let known = PLAYERS.into_iter().find(|&(_, name)| name == text);
            known.map(|(player, _)| player)
        };
        let mut statement = Statement::default();
        statement.title = self.text("title")?;
        statement.source = self.text("source")?;
        statement.status = self.optional("status", |text| named(statuses, text))?;
        statement.game = self.text("game")?;
        statement.value = self.text("value")?;
        statement.hypothesis = self.text("where")?;
        statement.claim = self.text("claim")?;
        if self.flag("expect", "fails")? {
            statement.expect = Expect::Fails;
        }
        statement.prove = self.text("prove")?;
        statement.slow = self.flag("slow", "true")?;
        if let Some(player) = self.optional("player", player)? {
            let play = self.required("play", |text| Some(text.to_owned()))?;
            statement.strategy = Some(Strategy::new(player, play));
        }
        while let Some(signature) = self.text("rule")? {
            let options = self.repeated("option", |text| Some(text.to_owned()))?;
            statement.rules.push((signature, options));
        }
        statement.definitions = self.repeated("define", pair)?;
        statement.ranges = self.repeated("range", pair)?;
        Ok(statement)
    }

    fn verdict(&mut self, statement: &Statement) -> Result<Verdict> {
        use Verdict::{Fails, Holds, Proved, Table};
        self.required("verdict", |text| named([Holds, Proved, Fails, Table], text))
            .and_then(|verdict| match (verdict, &statement.claim) {
                (Table, None) | (Holds | Proved | Fails, Some(_)) => Ok(verdict),
                _ => Err(damaged(
                    self.at,
                    "the verdict is `table` just when there is no claim",
                )),
            })
    }

    fn table(&mut self, above: &Snapshot, version: u32) -> Result<Option<Table>> {
        let statement = &above.statement;
        if statement.game.is_none() && statement.value.is_none() {
            return Ok(None);
        }
        let mut table = Table {
            listing: self.required("table", |text| named(Listing::ALL, text))?,
            rest: None,
            text: String::new(),
        };
        let (mut listed, mut parameters) = (0u64, None);
        for (at, line) in self.lines.by_ref() {
            self.at = at;
            table.rest = Rest::parse(line);
            if table.rest.is_some() {
                break;
            }
            let run = expand_run(line);
            self.has_runs |= run.is_some();
            let line = run.as_deref().unwrap_or(line);
            let rows: Option<Vec<_>> = line.lines().map(parse_line).collect();
            let rows = rows
                .ok_or_else(|| damaged(at, "expected a row of the table"))?
                .concat();
            for row in &rows {
                let names = row.point.iter().map(|&(name, _)| name);
                let first: &Vec<_> =
                    parameters.get_or_insert_with(|| names.clone().map(str::to_owned).collect());
                if !names.eq(first.iter().map(String::as_str))
                    || first.len() < statement.ranges.len()
                {
                    return Err(damaged(at, "this row has the wrong parameters"));
                }
                if matches!(row.cell, Cell::Value(_)) != statement.value.is_some() {
                    return Err(damaged(at, "a game has outcomes, and a value has none"));
                }
            }
            listed += rows.len() as u64;
            table.text.extend([line, "\n"]);
            if table.text.len() > 2 * MOST_BYTES {
                return Err(ReadError::TooLarge);
            }
        }
        let listed = listed.saturating_add(table.rest.map_or(0, |rest| rest.lines));
        let checked = above.checked;
        // A line that is not written out may be a run of several points.
        let is_exact =
            table.listing == Listing::EveryPoint && (version == 1 || table.rest.is_none());
        if listed > checked || (listed < checked && is_exact) {
            let reason = format!("the table has {listed} points, and `checked` says {checked}");
            return Err(damaged(self.at, reason));
        }
        Ok(Some(table))
    }
}
