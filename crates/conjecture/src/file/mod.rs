//! From the text of a conjecture file to a [`Statement`], with the place of each of its parts.

mod format;
mod mistakes;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};
use toml::{Spanned, Value};

pub use format::schema;

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::statement::{Slot, Statement, Strategy};
use format::{Entries, File, texts};

/// The largest conjecture file, in bytes.
pub(crate) const MOST_BYTES: usize = 1 << 20;

/// The file that a statement came from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) name: String,
    pub(crate) text: Arc<str>,
    pub(crate) places: HashMap<Slot, Range<usize>>,
}

impl Origin {
    pub(crate) fn excerpt(&self, bytes: Range<usize>) -> Excerpt {
        Excerpt {
            file: Some(self.name.clone()),
            text: self.text.clone(),
            bytes,
        }
    }

    fn error(
        &self,
        bytes: Range<usize>,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(message.into())
            .with_hint(hint)
            .at(self.excerpt(bytes))
    }

    fn placed<T>(&mut self, slot: Slot, spanned: Spanned<T>) -> T {
        self.places.insert(slot, spanned.span());
        spanned.into_inner()
    }

    fn expression(&mut self, slot: Slot, value: Spanned<Value>) -> Result<String, Diagnostic> {
        let bytes = value.span();
        written(&self.placed(slot, value)).map_err(|other| {
            let message = format!(
                "expected an expression in quotes, an integer or an array, found a {}",
                other.type_str()
            );
            self.error(
                bytes,
                message,
                "write it like \"1..20\", \"3/2\", 7 or [3, 5, 8]",
            )
        })
    }

    /// The entries of `[range]` or `[define]`, in the order in which they are written.
    fn entries(
        &mut self,
        entries: Entries,
        key_slot: fn(usize) -> Slot,
        value_slot: fn(usize) -> Slot,
    ) -> Result<Vec<(String, String)>, Diagnostic> {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(key, _)| key.span().start);
        let entry = |(index, (key, value))| {
            Ok((
                self.placed(key_slot(index), key),
                self.expression(value_slot(index), value)?,
            ))
        };
        entries.into_iter().enumerate().map(entry).collect()
    }
}

/// A TOML value as an expression, or the part of it that is none.
fn written(value: &Value) -> Result<String, &Value> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(integer) => Ok(integer.to_string()),
        Value::Boolean(truth) => Ok(truth.to_string()),
        Value::Array(items) => {
            // Brackets keep "1, 2" one item.
            let item = |item| {
                written(item).map(|text| {
                    if item.is_str() {
                        format!("({text})")
                    } else {
                        text
                    }
                })
            };
            let items: Vec<String> = items.iter().map(item).collect::<Result<_, _>>()?;
            Ok(format!("[{}]", items.join(", ")))
        }
        other => Err(other),
    }
}

/// Makes every kind of line end and of space the plain one.
fn tidy(text: &str) -> String {
    let plain = |c: char| match c {
        '\r' => '\n',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.chars().map(plain).collect()
}

pub(crate) fn too_large(name: &str) -> Diagnostic {
    Diagnostic::new(format!("{name} is too large")).with_hint("a conjecture file has at most 1 MiB")
}

pub(crate) fn read(name: &str, text: &str) -> Result<(Statement, Origin), Diagnostic> {
    if text.len() > MOST_BYTES {
        return Err(too_large(name));
    }
    let text: Arc<str> = tidy(text).into();
    let mut origin = Origin {
        name: name.to_owned(),
        text: text.clone(),
        places: HashMap::default(),
    };
    let table = DeTable::parse(&text).map_err(|error| mistakes::syntax(&origin, &error))?;
    mistakes::check(&origin, table.get_ref())?;
    let file = File::deserialize(Deserializer::from(table)).map_err(|error| {
        let hint = "texts go in quotes, and fixed words in lower case; `modnim new NAME` writes an example";
        origin.error(error.span().unwrap_or(0..0), error.message(), hint)
    })?;

    let mut text = |slot, text: Option<Spanned<String>>| text.map(|text| origin.placed(slot, text));
    let mut statement = Statement {
        title: file.title,
        source: file.source,
        notes: file.notes,
        status: file.status,
        game: text(Slot::Game, file.game),
        value: text(Slot::Value, file.value),
        hypothesis: text(Slot::Hypothesis, file.r#where),
        claim: text(Slot::Claim, file.claim),
        prove: text(
            Slot::Prove,
            file.prove.map(|names| {
                let place = names.span();
                let names: Vec<_> = texts(names).into_iter().map(Spanned::into_inner).collect();
                Spanned::new(place, names.join(", "))
            }),
        ),
        slow: file.slow,
        ..Statement::default()
    };
    statement.expect = file
        .expect
        .map(|expect| origin.placed(Slot::Expect, expect))
        .unwrap_or_default();
    statement.ranges = origin.entries(file.range, Slot::Parameter, Slot::Range)?;
    statement.definitions = origin.entries(file.define, Slot::Signature, Slot::Definition)?;
    let mut rules = Vec::from_iter(file.rules);
    rules.sort_by_key(|(signature, _)| signature.span().start);
    for (rule, (signature, options)) in rules.into_iter().enumerate() {
        let signature = origin.placed(Slot::Rule(rule), signature);
        let options = (texts(options).into_iter().enumerate())
            .map(|(index, option)| origin.placed(Slot::Option(rule, index), option));
        statement.rules.push((signature, options.collect()));
    }
    if let Some(strategy) = file.strategy {
        statement.strategy = Some(Strategy {
            player: strategy.player.into(),
            play: origin.expression(Slot::Play, strategy.play)?,
        });
    }
    Ok((statement, origin))
}
