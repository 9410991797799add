//! The conjecture file that states what was found.

use std::fmt::Write;

use modnim_conjecture::{Statement, Strategy};
use modnim_solver::strategy::Player;

use crate::claim::{among, claim, joined};
use crate::fit::stride;
use crate::formula::Formula;
use crate::pattern::Pattern;
use crate::rows::{Basis, Row, Table};
use crate::wrap;

/// What a guess adds to the statement of its table, or changes in it.
pub(crate) struct Contents<'a> {
    pub(crate) notes: Vec<String>,
    pub(crate) hypothesis: Option<String>,
    /// Each starts a line.
    pub(crate) claims: Vec<String>,
    pub(crate) prove: Vec<&'a str>,
    pub(crate) ranges: Vec<(String, String)>,
    pub(crate) strategy: Option<&'a Strategy>,
}

impl Contents<'_> {
    pub(crate) fn text(&self, table: &Statement) -> String {
        let notes = multiline(&self.notes);
        let mut text =
            format!("#:schema ./schema.json\n\nstatus = \"computed\"\nnotes  = {notes}\n\n");
        let claim = Vec::from_iter(self.claims.iter().flat_map(|claim| wrap::lines(claim)));
        let prove = match self.prove[..] {
            [] => None,
            [only] => Some(quoted(only)),
            _ => Some(format!(
                "[{}]",
                joined(self.prove.iter().map(|name| quoted(name)))
            )),
        };
        let lines = [
            ("game", table.game.as_deref().map(quoted)),
            ("value", table.value.as_deref().map(quoted)),
            ("where", self.hypothesis.as_deref().map(quoted)),
            ("claim", Some(multiline(&claim))),
            ("prove", prove),
        ];
        for (key, value) in lines
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
        {
            let _ = writeln!(text, "{key:6} = {value}");
        }
        let options = |options: &[String]| {
            let lines = options
                .iter()
                .map(|option| format!("  {},\n", quoted(option)));
            format!("[\n{}]", lines.collect::<String>())
        };
        text += &section("rules", &table.rules, |all| options(all));
        text += &section("define", &table.definitions, |body| quoted(body));
        if let Some(Strategy { player, play, .. }) = self.strategy {
            let player = match player {
                Player::First => "first",
                Player::Second => "second",
                Player::Winner => "winner",
            };
            let play = multiline(&wrap::lines(play));
            let _ = writeln!(text, "\n[strategy]\nplayer = \"{player}\"\nplay   = {play}");
        }
        text + &section("range", &self.ranges, |range| quoted(range))
    }
}

/// One way to write the file for the patterns of some rows.
#[derive(Clone, Copy)]
pub(crate) struct Draft<'a> {
    pub(crate) table: Table<'a>,
    pub(crate) rows: &'a [Row],
    /// Whether the table has undecided points, which the file must leave out.
    pub(crate) is_cut: bool,
    /// Whether it asks for a proof.
    pub(crate) proves: bool,
    /// Whether a theorem is stated for every value, even if the row has only some.
    pub(crate) ignores_stride: bool,
}

impl Draft<'_> {
    /// The text of the file, if there is anything to claim.
    pub(crate) fn text(&self) -> Option<String> {
        let (table, statement) = (self.table, self.table.conjecture.statement());
        let subject = table.subject();
        let (mut notes, mut kept) = (Vec::new(), Vec::new());
        let mut claims: Vec<(String, Vec<&Row>)> = Vec::new();
        for row in self.rows {
            let label = table.label(row);
            let Some((pattern, grounds)) = self.pattern(row) else {
                notes.push(format!(
                    "{label}No pattern in {}, so it is left out.",
                    table.span(&row.samples)
                ));
                continue;
            };
            notes.push(label.clone() + &shape(table.name(), &pattern));
            notes.push(" ".repeat(label.chars().count()) + &grounds);
            kept.push(row);
            let claim = claim(subject, table.name(), &pattern);
            match claims.iter_mut().find(|(known, _)| *known == claim) {
                Some((_, rows)) => rows.push(row),
                None => claims.push((claim, vec![row])),
            }
        }
        let claims = match &claims[..] {
            [] => return None,
            [(only, _)] => vec![only.clone()],
            _ => (claims.iter().enumerate())
                .map(|(index, (claim, rows))| {
                    let claim = if claim.contains(' ') {
                        format!("({claim})")
                    } else {
                        claim.clone()
                    };
                    format!(
                        "{}({} => {claim})",
                        if index == 0 { "" } else { "and " },
                        self.selection(rows)
                    )
                })
                .collect(),
        };

        let mut ranges = statement.ranges.clone();
        let limit = self.limit(&kept, &mut ranges[table.axis].1);
        let hypothesis = match (statement.hypothesis.clone(), limit) {
            (Some(own), Some(limit)) => Some(format!("({limit}) and ({own})")),
            (own, limit) => own.or(limit),
        };
        let contents = Contents {
            notes,
            hypothesis,
            claims,
            prove: Vec::from_iter(self.proves.then(|| table.name())),
            ranges,
            strategy: None,
        };
        Some(contents.text(statement))
    }

    /// The pattern of `row`, and a sentence on what it rests on.
    fn pattern(&self, row: &Row) -> Option<(Pattern, String)> {
        let (table, samples) = (self.table, &row.samples);
        Some(match row.basis.as_ref()? {
            Basis::Theorem(theorem) => {
                let stride = if self.ignores_stride {
                    1
                } else {
                    stride(samples)
                };
                let grounds = match self.proves {
                    true => "The statement is the prover's.",
                    false => {
                        "The statement is the prover's, but this file only checks it on its range."
                    }
                };
                (Pattern::proved(theorem, stride)?, grounds.to_owned())
            }
            Basis::Fit(fit) => {
                let (fitted, tested) = samples.split_at(fit.fitted);
                let (fitted, tested, periods) =
                    (table.span(fitted), table.span(tested), fit.periods);
                let proof = if self.proves {
                    "then proved"
                } else {
                    "no proof"
                };
                let grounds = format!(
                    "Fitted on {fitted} and tested on {tested}: {periods} periods seen, and {proof}."
                );
                (fit.pattern.clone(), grounds)
            }
        })
    }

    /// A condition for exactly these rows.
    fn selection(&self, rows: &[&Row]) -> String {
        let others: Vec<_> = rows.iter().map(|row| self.table.others(row)).collect();
        if let [(name, _)] = others[0][..] {
            return among(name, &Vec::from_iter(others.iter().map(|pairs| pairs[0].1)));
        }
        let each = others.iter().map(|pairs| {
            Vec::from_iter(pairs.iter().map(|(name, value)| among(name, &[value]))).join(" and ")
        });
        Vec::from_iter(each).join(" or ")
    }

    /// Keeps the file to the decided points of the `kept` rows, by shortening the last `range` if
    /// that will do, or else by the condition that is returned.
    fn limit(&self, kept: &[&Row], range: &mut String) -> Option<String> {
        if !self.is_cut {
            return (kept.len() < self.rows.len()).then(|| self.selection(kept));
        }
        let last = |row: &Row| row.samples[row.samples.len() - 1].0;
        let bound = |row: &Row| format!("{} <= {}", self.table.name(), last(row));
        let row = kept[0];
        if row.point.len() > 1 {
            let each = kept
                .iter()
                .map(|row| format!("{} and {}", self.selection(&[row]), bound(row)));
            return Some(Vec::from_iter(each).join(" or "));
        }
        let (first, last, stride) = (row.samples[0].0, last(row), stride(&row.samples));
        *range = match stride {
            _ if (last - first) / stride + 1 != row.samples.len() as i128 => {
                return Some(bound(row));
            }
            1 => format!("{first}..{last}"),
            _ => format!("{first}..{last} by {stride}"),
        };
        None
    }
}

/// A sentence on the period of `pattern`.
fn shape(name: &str, pattern: &Pattern) -> String {
    let exceptions = match pattern.exceptions().count() {
        0 => "with no exception".to_owned(),
        1 => "after 1 exception".to_owned(),
        count => format!("after {count} exceptions"),
    };
    let is_constant = pattern.classes.values().all(Formula::is_constant);
    let shape = if is_constant {
        "Period"
    } else {
        "Linear with period"
    };
    format!(
        "{shape} {} from {name} = {}, {exceptions}.",
        pattern.modulus, pattern.start
    )
}

/// A table of the file, unless it is empty.
fn section<T>(header: &str, entries: &[(String, T)], written: impl Fn(&T) -> String) -> String {
    let mut text = String::new();
    for (name, meaning) in entries {
        if text.is_empty() {
            let _ = writeln!(text, "\n[{header}]");
        }
        let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let key = if is_bare { name.clone() } else { quoted(name) };
        let _ = writeln!(text, "{key} = {}", written(meaning));
    }
    text
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A TOML string of these lines.
fn multiline(lines: &[String]) -> String {
    let text = lines.join("\n").replace('\\', "\\\\").replace('"', "\\\"");
    match lines {
        [_] => format!("\"{text}\""),
        _ => format!("\"\"\"\n{text}\"\"\""),
    }
}
