//! Snapshots: the statement, the verdict and the table, written for a reviewer.
//!
//! `docs/snapshots.md` defines the format. The text must not depend on the machine, the number of
//! threads or the engine, so it holds nothing about how a point was decided.

mod read;
mod rows;
mod table;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use modnim_conjecture::{Conjecture, Expect, Report, Row, Statement};
use modnim_solver::strategy::Player;
use similar::TextDiff;

use modnim_text::strategy::left_to_best;
use modnim_text::verdict::one_line;
pub use read::{ReadError, Snapshot};
pub use rows::{Cell, Listed, Listing, Rest, Table};
use table::Tabulator;

/// The first line of a snapshot's body is this and the least version that can hold the rest.
const FORMAT: &str = "modnim snapshot";
/// The latest version.
const VERSION: u32 = 2;
/// What insta writes above the body for the test in `snapshots/`.
const HEADER: &str = "---\nsource: snapshots/corpus.rs\n---\n";

const PLAYERS: [(Player, &str); 3] = [
    (Player::First, "first"),
    (Player::Second, "second"),
    (Player::Winner, "winner"),
];

/// A snapshot in the making. Give it every row, then the report.
pub struct Recorder<'a> {
    conjecture: &'a Conjecture,
    table: Tabulator<'a>,
}

impl<'a> Recorder<'a> {
    /// Starts with an empty table.
    pub fn new(conjecture: &'a Conjecture) -> Self {
        Recorder {
            conjecture,
            table: Tabulator::new(conjecture),
        }
    }

    /// Adds the next row.
    pub fn push(&mut self, row: Row) {
        self.table.push(row);
    }

    /// The body of the snapshot.
    pub fn finish(self, report: &Report) -> String {
        let statement = self.conjecture.statement();
        let (table, has_runs) = self.table.finish();
        format!(
            "{FORMAT} {}\n\n{}\n{}{table}",
            least_version(statement, has_runs),
            lines(fields(statement)),
            lines(result(self.conjecture, report))
        )
    }
}

/// The first version of the format that has all that a snapshot needs.
fn least_version(statement: &Statement, has_runs: bool) -> u32 {
    let proves_for_several = statement.prove.iter().any(|names| names.contains(','));
    match has_runs || proves_for_several || !statement.rules.is_empty() {
        true => 2,
        false => 1,
    }
}

fn lines(fields: Vec<(&str, String)>) -> String {
    let mut lines = String::new();
    for (key, text) in fields {
        let line = format!("{:8} {}", format!("{key}:"), one_line(&text));
        let _ = writeln!(lines, "{}", line.trim_end());
    }
    lines
}

/// Everything that the verdict rests on. Notes are left out, so that they can be edited freely.
pub(crate) fn fields(statement: &Statement) -> Vec<(&'static str, String)> {
    let strategy = statement.strategy.as_ref();
    let player = PLAYERS
        .into_iter()
        .find(|&(player, _)| strategy.is_some_and(|strategy| strategy.player == player));
    let single = [
        ("title", statement.title.clone()),
        ("source", statement.source.clone()),
        ("status", statement.status.map(|status| status.to_string())),
        ("game", statement.game.clone()),
        ("value", statement.value.clone()),
        ("where", statement.hypothesis.clone()),
        ("claim", statement.claim.clone()),
        (
            "expect",
            (statement.expect == Expect::Fails).then(|| "fails".to_owned()),
        ),
        ("prove", statement.prove.clone()),
        ("slow", statement.slow.then(|| "true".to_owned())),
        ("player", player.map(|(_, name)| name.to_owned())),
        ("play", strategy.map(|strategy| strategy.play.clone())),
    ];
    let mut fields: Vec<_> = single
        .into_iter()
        .filter_map(|(key, text)| Some((key, text?)))
        .collect();
    // Sorted, so that moving a rule or a definition changes nothing.
    let mut rules = statement.rules.clone();
    rules.sort_by_cached_key(|(signature, _)| one_line(signature));
    for (signature, options) in rules {
        fields.push(("rule", signature));
        fields.extend(options.into_iter().map(|option| ("option", option)));
    }
    let mut definitions = statement.definitions.clone();
    definitions.sort_by_cached_key(|(name, _)| one_line(name));
    for (key, entries) in [("define", &definitions), ("range", &statement.ranges)] {
        fields.extend(
            entries
                .iter()
                .map(|(name, text)| (key, format!("{name} = {text}"))),
        );
    }
    let fields = fields.into_iter();
    fields.map(|(key, text)| (key, one_line(&text))).collect()
}

fn result(conjecture: &Conjecture, report: &Report) -> Vec<(&'static str, String)> {
    let mut fields = vec![
        ("verdict", report.verdict.to_string()),
        ("checked", report.checked.to_string()),
    ];
    if let Some(counterexample) = &report.counterexample {
        fields.push(("counterexample", conjecture.describe(&counterexample.point)));
    }
    if !report.victories.is_empty() {
        fields.push(("best", left_to_best(&report.victories)));
    }
    fields.extend(
        report
            .remarks
            .iter()
            .map(|remark| ("remark", remark.clone())),
    );
    fields
}

/// The contents of the `.snap` file that holds `body`.
pub fn file(body: &str) -> String {
    format!("{HEADER}{body}")
}

/// The body of a `.snap` file, whatever insta put in its header and git did to its line ends.
pub fn body(file: &str) -> String {
    let (_, body) = below_header(file);
    format!("{}\n", body.replace("\r\n", "\n").trim_end())
}

/// The number of lines in insta's header, and what follows them.
fn below_header(file: &str) -> (usize, &str) {
    let text = file.trim_start_matches('\u{feff}');
    let mut length = 0;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        length += line.len();
        match (index, line.trim_end() == "---") {
            (0, false) => break,
            (1.., true) => return (index + 1, &text[length..]),
            _ => {}
        }
    }
    (0, text)
}

/// The lines that differ between two bodies, as a unified diff.
pub fn diff(old: &str, new: &str) -> String {
    let patience = std::time::Duration::from_secs(2);
    let diff = TextDiff::configure().timeout(patience).diff_lines(old, new);
    diff.unified_diff().context_radius(1).to_string()
}
